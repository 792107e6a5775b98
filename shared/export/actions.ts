// A changeset as the words of state commands, in its own order. The script and tfmigrate's files both use these.
import type { Change, StateId } from "../changes/change.ts";
import { moveSource, removalTargets } from "../changes/commands.ts";
import { describeChange } from "../changes/describe.ts";
import { formatDestination } from "../changes/destination.ts";
import { type Draft, objectsIn } from "../changes/draft.ts";
import { attempt, draftOf, replayChanges } from "../changes/replay.ts";
import { formatTarget, type Target } from "../state/target.ts";
import { type ExportInput, isSpellable } from "./input.ts";
import type { Remarks } from "./remarks.ts";

export interface Action {
  state: StateId;
  toState: StateId;
  words: [verb: "mv" | "rm" | "taint" | "untaint" | "replace-provider" | "import", ...operands: string[]];
}

const count = (draft: Draft, targets: readonly Target[]): number =>
  targets.flatMap((target) => objectsIn(draft, target)).length;

function wordsFor(draft: Draft, change: Change): Action["words"] | undefined {
  if (change.kind === "replace-provider") return ["replace-provider", change.from, change.to];
  if (!("target" in change) || change.kind === "set-provider") return undefined;
  const address = formatTarget(change.target);
  if (!isSpellable(address)) return undefined;
  if (change.kind === "put") return change.importId === undefined ? undefined : ["import", address, change.importId];
  if (change.kind === "taint") return [change.tainted ? "taint" : "untaint", address];
  // An address can mean more, or less, to Terraform than the row that was chosen.
  const reading = change.kind === "move" ? [moveSource(draft, address)] : removalTargets(draft, address);
  if (count(draft, reading) !== count(draft, [change.target])) return undefined;
  if (change.kind === "forget") return ["rm", address];
  return isSpellable(formatDestination(change.to)) ? ["mv", address, formatDestination(change.to)] : undefined;
}

export function actionsOf(
  { changes, stateOf }: ExportInput,
  verbs: readonly Action["words"][0][],
  { leftOut, notes }: Remarks,
): Action[] {
  const replay = replayChanges((state) => stateOf(state).base, []);
  const actions: Action[] = [];
  for (const change of changes) {
    const { state } = change;
    const toState = change.kind === "move" ? change.toState : state;
    const words = wordsFor(draftOf(replay, state, change), change);
    const rootless = [state, toState].map(stateOf).find(({ root }) => !root);
    if (rootless) leftOut.add(`changes to ${rootless.label}, which belongs to no root`);
    else if (words && verbs.includes(words[0])) actions.push({ state, toState, words });
    else leftOut.add(describeChange(change));
    attempt(replay, change);
  }
  if (actions.some(({ words }) => words[0] === "mv"))
    notes.add("Terraform's own move erases dependencies on what moves. The next apply records them again.");
  return actions;
}
