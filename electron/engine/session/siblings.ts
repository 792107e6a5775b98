// The states that run the same code: a root's other workspaces, and its targets'.
import type { Change, StateId } from "../../../shared/changes/change.ts";
import { statesOf } from "../../../shared/changes/change.ts";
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
  for (const state of states) groups.getOrInsertComputed(siblingName(session, state), () => []).push(state);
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

const gist = (change: Change): string => JSON.stringify({ ...change, seen: undefined });

/** By workspace, the changes that were staged for each root's first state and that it still lacks. */
export function repeatable(session: Session): Map<string, Change[]> {
  const all = changesIn(session.staging.steps);
  const firstOfEachRoot = [
    ...new Map(
      statesOf(all)
        .toReversed()
        .map((id) => [codeFolder(session, id), id]),
    ).values(),
  ];
  const isFirst = (state: StateId): boolean => firstOfEachRoot.includes(state);
  const originals = all.filter((change) => statesOf([change]).some(isFirst));
  const repeats = new Map<string, Change[]>();
  // After a move between two workspaces of one root, there is no telling which of them a third stands for.
  if (!statesOf(originals).every(isFirst)) return repeats;

  const staged = new Set(all.map(gist));
  const siblings = new Map(firstOfEachRoot.map((state) => [state, siblingsOf(session, state)]));
  for (const name of [...siblings.values()][0]?.keys() ?? []) {
    const there = (state: StateId): StateId => siblings.get(state)?.get(name) ?? state;
    if (firstOfEachRoot.some((state) => there(state) === state)) continue;
    const twins = originals.map(
      (change): Change => ({
        ...change,
        seen: undefined,
        state: there(change.state),
        ...(change.kind === "move" && { toState: there(change.toState) }),
      }),
    );
    const lacking = twins.filter((twin) => !staged.has(gist(twin)));
    if (lacking.length > 0) repeats.set(name, lacking);
  }
  return repeats;
}
