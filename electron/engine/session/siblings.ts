// The states that run the same code: a root's other workspaces, and its targets'.
import type { Change, StateId } from "../../../shared/changes/change.ts";
import { statesOf } from "../../../shared/changes/change.ts";
import { getOrCreate } from "../../../shared/memo.ts";
import { type Session, slotOf } from "./session.ts";
import { changesIn } from "./staging.ts";

const codeFolder = (session: Session, state: StateId): string => session.slots.get(state)?.root?.setup.path ?? state;

/** Means the same in every root, such as `blue` or `default (prod)`. */
function siblingName(session: Session, state: StateId, target = slotOf(session, state).root?.setup.target): string {
  return slotOf(session, state).name + (target ? ` (${target})` : "");
}

/** Keeps two workspaces of one root apart, by grouping the states by workspace where there are such. */
export function withoutSiblings(session: Session, states: readonly StateId[]): StateId[][] {
  if (new Set(states.map((state) => codeFolder(session, state))).size === states.length) return [[...states]];
  const groups = new Map<string, StateId[]>();
  for (const state of states) getOrCreate(groups, siblingName(session, state), () => []).push(state);
  return [...groups.values()];
}

/** By name. The state itself is among them. */
export function siblingsOf(session: Session, state: StateId): Map<string, StateId> {
  const entries = [...session.projects.values()]
    .flatMap(({ roots }) => roots)
    .filter(({ setup }) => setup.path === codeFolder(session, state));
  // A root that is only ever run as its targets has no state of its own.
  const used = entries.filter(({ root }) => entries.length === 1 || root?.isInitialised || root?.backend.local);
  return new Map(
    used.flatMap(({ setup: { target }, states }) =>
      states.map((id) => [siblingName(session, id, target ?? ""), id] as const),
    ),
  );
}

/** The staged changes that are to be repeated, and the workspaces that have none of them yet. */
export function repeatable(session: Session): { changes: Change[]; workspaces: string[] } {
  const all = changesIn(session.staging.steps);
  const staged = statesOf(all);
  const firstOfEachRoot = [...new Map(staged.toReversed().map((id) => [codeFolder(session, id), id])).values()];
  const isFirst = (state: StateId): boolean => firstOfEachRoot.includes(state);
  const changes = all.filter((change) => statesOf([change]).some(isFirst));
  // After a move between two workspaces of one root, there is no telling which of them a third stands for.
  if (!statesOf(changes).every(isFirst)) return { changes, workspaces: [] };
  const siblings = firstOfEachRoot.map((state) => siblingsOf(session, state));
  const isUntouched = (state: StateId | undefined): boolean => state !== undefined && !staged.includes(state);
  const names = [...(siblings[0]?.keys() ?? [])];
  return { changes, workspaces: names.filter((name) => siblings.every((each) => isUntouched(each.get(name)))) };
}
