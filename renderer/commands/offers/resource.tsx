import type { StateId } from "../../../shared/changes/change.ts";
import { formatTarget, type Target, targetId } from "../../../shared/state/target.ts";
import { MoveDialog } from "../../changes/move-dialog.tsx";
import { EditDialog } from "../../editor/edit-dialog.tsx";
import { engine } from "../../engine/connection.ts";
import { updatePane, usePanes } from "../../panes/store.ts";
import { RekeyDialog } from "../../refactor/bulk-dialogs.tsx";
import { copy } from "../../ui/copy.ts";
import { showDialog } from "../../ui/dialog.tsx";
import { type Offers, onSelection, otherState } from "./offer.ts";

const canMove = (targets: Target[]): boolean => targets.some(({ scope }) => scope !== "object");
const canTaint = (targets: Target[]): boolean =>
  targets.some((target) => target.scope === "module" || (target.scope !== "object" && target.mode === "managed"));

async function editInstance(state: StateId, target: Target): Promise<void> {
  const { text, basis } = await engine.json({ state, target, form: "editable" });
  showDialog(
    <EditDialog
      title={`Edit ${formatTarget(target)}`}
      action="Stage edit"
      text={text}
      onSubmit={(json) => engine.stageEdit({ state, target, json, basis })}
    />,
  );
}

export const RESOURCE_OFFERS: Offers<"Resource"> = {
  moveTo: onSelection(
    (selection) =>
      showDialog(<MoveDialog request={{ ...selection, toState: otherState(selection.state) ?? selection.state }} />),
    canMove,
  ),
  rename: onSelection(
    (selection) => showDialog(<MoveDialog request={{ ...selection, toState: selection.state }} isRename />),
    (targets) => targets.length === 1 && canMove(targets),
  ),
  rekey: onSelection(
    ({ state }, target) => target.scope !== "module" && showDialog(<RekeyDialog state={state} target={target} />),
    (targets) =>
      targets.length === 1 &&
      targets.every(
        (target) => target.scope === "resource" || (target.scope === "instance" && target.key !== undefined),
      ),
  ),
  withDependencies: onSelection(async (selection) => {
    const { active } = usePanes.getState();
    const more = await engine.withDependencies(selection);
    updatePane(active, {
      selection: new Map([...selection.targets, ...more].map((target) => [targetId(target), target])),
    });
  }),
  editJson: onSelection(
    ({ state }, target) => editInstance(state, target),
    (targets) => targets.length === 1 && targets.every(({ scope }) => scope === "instance" || scope === "object"),
  ),
  taint: onSelection((selection) => engine.stageTaint({ ...selection, tainted: true }), canTaint),
  untaint: onSelection((selection) => engine.stageTaint({ ...selection, tainted: false }), canTaint),
  copyAddress: onSelection(({ targets }) =>
    copy(targets.map(formatTarget).join("\n"), targets.length === 1 ? "the address" : "the addresses"),
  ),
  forget: onSelection(engine.stageForget),
};
