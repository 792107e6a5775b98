import { setImmediate } from "node:timers/promises";
import type { TreeView } from "../../../shared/api/requests.ts";
import { ancestorIds } from "../../../shared/changes/destination.ts";
import { memoByObject } from "../../../shared/memo.ts";
import { formatResource } from "../../../shared/state/address.ts";
import type { Target } from "../../../shared/state/target.ts";
import { flatten, type Line, wordRow } from "../../../shared/view/rows.ts";
import type { StateTree } from "../../../shared/view/tree.ts";
import type { Session, Slot } from "../session/session.ts";
import { copiesFor, shownTree } from "../session/shown.ts";
import type { Handlers } from "./handlers.ts";

/** One for each pane that could be showing the tree. */
const VIEWS_KEPT = 2;
const flattened = new WeakMap<StateTree, Map<string, Line[]>>();

function linesOf(session: Session, { state, filter, toggled }: TreeView): { tree: StateTree; lines: Line[] } {
  const tree = shownTree(session, state);
  const views = flattened.getOrInsertComputed(tree, () => new Map());
  const lines = views.getOrInsertComputed(JSON.stringify([filter, toggled]), () =>
    flatten(tree, filter, new Set(toggled)),
  );
  for (const old of [...views.keys()].slice(0, -VIEWS_KEPT)) views.delete(old);
  return { tree, lines };
}

const disagreementsIn = memoByObject(({ code }: StateTree) => {
  const onlyInState = [...code.values()].filter((disagreement) => disagreement === "only in state").length;
  return { onlyInState, onlyInCode: code.size - onlyInState };
});

function findLine(lines: readonly Line[], target: Target): number {
  if (target.scope === "module")
    return lines.findIndex((line) => line.kind === "module" && line.module.address === target.module);
  const address = formatResource(target);
  return lines.findIndex((line) => {
    if (line.kind === "module" || line.resource.address !== address) return false;
    if (target.scope === "resource") return true;
    return (
      line.kind === "object" &&
      line.instance.key === target.key &&
      (target.scope === "instance" || line.instance.deposed === target.deposed)
    );
  });
}

export const treeHandlers = {
  rows(session, { view, start, end }) {
    const { tree, lines } = linesOf(session, view);
    const isCopy = copiesFor(session, view.state);
    return {
      ...disagreementsIn(tree),
      total: lines.length,
      rows: lines.slice(start, end).map((line) => wordRow(tree, line, isCopy)),
    };
  },

  /** Opens whatever hides the target, and says where it then is. */
  locate(session, { view, target }) {
    const ancestors = ancestorIds(target);
    const others = view.toggled.filter((id) => !ancestors.includes(id));
    const toggled = view.filter.trim() ? others : [...others, ...ancestors];
    const { tree, lines } = linesOf(session, { ...view, toggled });
    const index = findLine(lines, target);
    const line = lines[index];
    return { index, toggled, row: line && wordRow(tree, line, copiesFor(session, view.state)) };
  },
} satisfies Partial<Handlers>;

const SCREENFUL = 60;

/** Does, while the window draws a state's pane, what it will ask for next. */
export async function prepareFirstRows(session: Session, slot: Slot): Promise<void> {
  await slot.loading;
  // The window is told of the reading first.
  await setImmediate();
  treeHandlers.rows(session, { view: { state: slot.store.id, filter: "", toggled: [] }, start: 0, end: SCREENFUL });
}
