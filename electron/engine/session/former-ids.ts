// Stored work may name a state by the ID that it had before more of its settings counted towards it.
import type { Change, StateId } from "../../../shared/changes/change.ts";

export const underCurrentIds = (changes: readonly Change[], current: ReadonlyMap<StateId, StateId>): Change[] =>
  changes.map((change) => ({
    ...change,
    state: current.get(change.state) ?? change.state,
    ...(change.kind === "move" && { toState: current.get(change.toState) ?? change.toState }),
  }));
