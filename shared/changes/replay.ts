import { type Failure, FailureError, fail } from "../failure.ts";
import { CURRENT_FORMAT, type StateDocument } from "../state/document.ts";
import type { Change, StateId } from "./change.ts";
import type { Draft } from "./draft.ts";
import { forget, mend, put, putOutput, replaceProvider, setProvider, taint } from "./edits.ts";
import { move } from "./move.ts";
import { observe, staleness } from "./seen.ts";

/** Throws where a state cannot be had or may not be changed. */
export type BaseOf = (state: StateId) => StateDocument;

export interface Replay {
  baseOf: BaseOf;
  drafts: Map<StateId, Draft>;
  /** Changes that were left out. A `changed` one could be made, once the user confirms it. */
  troubles: Map<Change, Failure>;
}

export function draftOf({ drafts, baseOf }: Replay, state: StateId, { kind }: Pick<Change, "kind">): Draft {
  const draft = drafts.getOrInsertComputed(state, () => ({ state, base: baseOf(state), opened: new Map() }));
  const { format } = draft.base;
  if (format < CURRENT_FORMAT && kind !== "replace")
    fail("refused", `A format-${format} state is read-only until it is upgraded.`);
  const isRepair = kind === "mend" || kind === "replace";
  if (draft.base.damage && !draft.header && !isRepair)
    fail("refused", "This file is damaged. Stage its repair first, under Problems.");
  if (draft.replacement) fail("refused", "Apply the repair of this file first.");
  return draft;
}

/** Alters nothing when it throws. */
export function perform(replay: Replay, change: Change): void {
  const draft = draftOf(replay, change.state, change);
  const stale = staleness(draft, change);
  if (stale) fail("changed", stale);
  if (change.kind === "move") move(draft, draftOf(replay, change.toState, change), change);
  else if (change.kind === "forget") forget(draft, change);
  else if (change.kind === "taint") taint(draft, change);
  else if (change.kind === "replace-provider") replaceProvider(draft, change);
  else if (change.kind === "put") put(draft, change);
  else if (change.kind === "put-output") putOutput(draft, change);
  else if (change.kind === "set-provider") setProvider(draft, change);
  else if (change.kind === "clear-checks") draft.header = { ...draft.header, checksCleared: true };
  else if (change.kind === "mend") mend(draft, change);
  else draft.replacement = change.document;
}

export function attempt(replay: Replay, change: Change): Failure | undefined {
  try {
    perform(replay, change);
    return undefined;
  } catch (error) {
    if (error instanceof FailureError) return error.failure;
    throw error;
  }
}

export function replayChange(replay: Replay, change: Change): void {
  const failure = attempt(replay, change);
  if (failure) replay.troubles.set(change, failure);
}

export function replayChanges(baseOf: BaseOf, changes: readonly Change[]): Replay {
  const replay: Replay = { baseOf, drafts: new Map(), troubles: new Map() };
  for (const change of changes) replayChange(replay, change);
  return replay;
}

/** Performs a change that the user has just decided on, and returns it with a memory of its target. */
export function decide(replay: Replay, change: Change): Change {
  const seen = observe(draftOf(replay, change.state, change), change);
  perform(replay, { ...change, seen: undefined });
  return { ...change, seen };
}
