import { create } from "zustand";
import type { Comparison, EntryView } from "../../shared/api/compare.ts";
import type { DecisionRequest, Version } from "../../shared/api/requests.ts";
import type { StateId } from "../../shared/changes/change.ts";
import { type Failure, toFailure } from "../../shared/failure.ts";
import type { Side } from "../../shared/reconcile/merge.ts";
import { engine } from "../engine/connection.ts";
import { show } from "../panes/store.ts";

interface CompareStore {
  /** Set while the screen is open. */
  state?: StateId;
  local?: Version;
  comparison?: Comparison;
  failure?: Failure;
  picked: string[];
  /** The side that the diff sets against the ancestor. */
  ancestorAgainst?: Side;
}

export const useCompare = create<CompareStore>(() => ({ picked: [] }));

/** Those that need the user come first. */
const inListOrder = (entries: readonly EntryView[]): EntryView[] =>
  entries.toSorted((a, b) => Number(b.needsDecision) - Number(a.needsDecision));

export function pickNextUndecided(): void {
  const { comparison, picked } = useCompare.getState();
  const entries = inListOrder(comparison?.entries ?? []);
  const at = entries.findIndex(({ id }) => id === picked.at(-1));
  const next = [...entries.slice(at + 1), ...entries].find(({ undecided }) => undecided) ?? entries[Math.max(0, at)];
  useCompare.setState({ picked: next ? [next.id] : [] });
}

export async function showComparison(asking: Promise<Comparison>): Promise<void> {
  const { local } = useCompare.getState();
  const answer = await asking.then(
    (comparison) => ({ comparison, failure: undefined }),
    (error) => ({ comparison: undefined, failure: toFailure(error) }),
  );
  // It may have been cancelled meanwhile, and another begun.
  if (useCompare.getState().local !== local) return;
  useCompare.setState(answer);
  pickNextUndecided();
}

export function openComparison(state: StateId, local: Version): Promise<void> {
  show(state);
  useCompare.setState({ state, local, picked: [] }, true);
  return showComparison(engine.compare({ state, local }));
}

export const refreshComparison = (): Promise<void> => showComparison(engine.comparison());

export function closeComparison(): void {
  if (useCompare.getState().state) void engine.closeComparison();
  useCompare.setState({ picked: [] }, true);
}

/** For all the picked entries. The next open question follows at once. */
export async function decide(decision: DecisionRequest): Promise<void> {
  const { comparison: before, picked } = useCompare.getState();
  const wasOpen = before?.entries.some(({ id, undecided }) => undecided && id === picked.at(-1));
  const updated = new Map((await engine.decide({ entries: picked, decision })).map((entry) => [entry.id, entry]));
  useCompare.setState(({ comparison }) => ({
    comparison: comparison && {
      ...comparison,
      entries: comparison.entries.map((entry) => updated.get(entry.id) ?? entry),
    },
  }));
  if (wasOpen) pickNextUndecided();
}
