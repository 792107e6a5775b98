import type { StateView } from "../../../shared/api/overview.ts";
import { fail } from "../../../shared/failure.ts";
import { parseNamespace } from "../../../shared/namespace.ts";
import { formatTarget } from "../../../shared/state/target.ts";
import { MoveDialog } from "../../changes/move-dialog.tsx";
import { ConfigMapDialog } from "../../clusters/config-map-dialog.tsx";
import { resolveConflict } from "../../compare/choose-side.tsx";
import { CompareStateDialog } from "../../compare/other-state-dialog.tsx";
import { openComparison, useCompare } from "../../compare/store.ts";
import { engine } from "../../engine/connection.ts";
import { desktop } from "../../engine/desktop.ts";
import { stateView, useEngine } from "../../engine/store.ts";
import { revertLast } from "../../history/actions.ts";
import { openRestore } from "../../history/versions-dialog.tsx";
import { openLock } from "../../locks/lock-dialog.tsx";
import { activePane, usePanes } from "../../panes/store.ts";
import { PatternDialog } from "../../refactor/bulk-dialogs.tsx";
import { ImportDialog } from "../../refactor/import-dialog.tsx";
import { ProviderDialog } from "../../refactor/provider-dialog.tsx";
import { SuggestDialog } from "../../refactor/suggest-dialog.tsx";
import { openReview } from "../../review/review-dialog.tsx";
import { openRootSettings } from "../../roots/root-settings-dialog.tsx";
import { WorkspaceDialog } from "../../roots/workspace-dialog.tsx";
import { showDialog } from "../../ui/dialog.tsx";
import { isInRoot, type Offers, onState, otherState } from "./offer.ts";

const hasWorkspaces = ({ root }: StateView): boolean =>
  useEngine
    .getState()
    .projects.some(({ roots }) => roots.some(({ key, hasWorkspaces }) => key === root && hasWorkspaces));

async function compareWithFile(state: StateView): Promise<void> {
  const [path] = await desktop.choose({ kind: "state-file" });
  if (path) await openComparison(state.id, { kind: "file", path });
}

async function pullToFile(state: StateView): Promise<void> {
  const [path] = await desktop.choose({
    kind: "save",
    name: `${state.label.replace(/\.tfstate$/, "").replace(/\W+/g, "-")}.tfstate`,
  });
  if (path) await openComparison(state.id, { kind: "file", path });
  if (useCompare.getState().comparison?.canPull) openReview({ kind: "pull" });
}

async function moveEverything({ id: state }: StateView): Promise<void> {
  const { rows } = await engine.rows({
    view: { state, filter: "", toggled: [] },
    start: 0,
    end: Number.MAX_SAFE_INTEGER,
  });
  const targets = rows
    .filter(
      ({ depth, code, mark }) =>
        depth === 0 && code !== "only in code" && mark?.kind !== "leaving" && mark?.kind !== "forgotten",
    )
    .map(({ target }) => target);
  if (targets.length === 0) fail("refused", "Nothing is left to move.");
  showDialog(<MoveDialog request={{ state, targets, toState: otherState(state) ?? state }} />);
}

export const STATE_OFFERS: Offers<"State"> = {
  resolveConflict: onState(resolveConflict, ({ localSides }) => localSides.length),
  restoreVersion: onState(openRestore),
  revertApply: onState(revertLast),
  refresh: onState(({ id }) => engine.load({ state: id, again: true }), Boolean),
  compareFile: onState(compareWithFile),
  compareState: onState(
    (state) => showDialog(<CompareStateDialog state={state} first={otherState(state.id) ?? ""} />),
    ({ id, summary }) => summary && otherState(id),
  ),
  pullToFile: onState(pullToFile, ({ summary }) => summary?.exists),
  suggestMoves: onState(
    () =>
      showDialog(
        <SuggestDialog
          initial={[
            ...new Set(
              usePanes.getState().panes.flatMap(({ state }) => (state && stateView(state)?.root ? [state] : [])),
            ),
          ]}
        />,
      ),
    isInRoot,
  ),
  moveEverything: onState(moveEverything, ({ id, summary }) => summary?.instances && otherState(id)),
  patternMove: onState(({ id }) => showDialog(<PatternDialog state={id} />)),
  importObject: onState((state) => {
    const [target] = activePane().selection.values();
    showDialog(<ImportDialog state={state} initial={target?.scope === "resource" ? formatTarget(target) : ""} />);
  }, isInRoot),
  rootSettings: onState(
    ({ root = "" }) => openRootSettings(root),
    ({ root }) => root,
  ),
  replaceProvider: onState(
    (state) => showDialog(<ProviderDialog state={state} />),
    ({ summary }) => summary?.instances,
  ),
  showLock: onState(openLock, ({ hasLock }) => hasLock),
  uploadFile: onState(
    ({ project, name }) => showDialog(<ConfigMapDialog project={project} existing={name} />),
    ({ project }) => parseNamespace(project),
  ),
  toggleReadOnly: onState(({ id, readOnly }) => engine.setReadOnly({ state: id, readOnly: !readOnly }), Boolean),
  newWorkspace: onState(({ root = "" }) => showDialog(<WorkspaceDialog root={root} />), hasWorkspaces),
  selectWorkspace: onState(
    ({ id }) => engine.selectWorkspace({ state: id }),
    ({ root, selected }) => root && !selected,
  ),
  deleteWorkspace: onState(
    ({ id }) => openReview({ kind: "delete", state: id }),
    ({ deletable }) => deletable,
  ),
  emptyState: onState(
    ({ id }) => openReview({ kind: "delete", state: id }),
    ({ root, remote, deletable, summary }) => (root || remote) && !deletable && summary?.instances,
  ),
};
