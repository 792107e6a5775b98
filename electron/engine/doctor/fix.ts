// Makes the repairs that need no decision and lose no object.
import type { Change } from "../../../shared/changes/change.ts";
import { outcomeOf } from "../../../shared/changes/outcome.ts";
import { replayChanges } from "../../../shared/changes/replay.ts";
import { changesFor } from "../../../shared/doctor/examine.ts";
import type { Problem } from "../../../shared/doctor/problem.ts";
import { isVouchedFor } from "../../../shared/doctor/vouch.ts";
import { toFailure } from "../../../shared/failure.ts";
import { diffObjects } from "../../../shared/reconcile/diff.ts";
import { mergeEntries } from "../../../shared/reconcile/merge.ts";
import { resolveMerge } from "../../../shared/reconcile/resolve.ts";
import { CURRENT_FORMAT } from "../../../shared/state/document.ts";
import { applyPlan } from "../apply/apply.ts";
import { type OpenState, type Proposal, planProposal } from "../apply/proposal.ts";
import { fileInput, judgePairing } from "../compare/sides.ts";
import { proposeMerge } from "../compare/transfers.ts";
import { readSettings } from "../data/settings.ts";
import type { Vault } from "../data/vault.ts";
import { lockFile } from "../stores/file-lock.ts";
import { openFile } from "../stores/open-file.ts";
import { kinOf } from "../stores/store.ts";
import { type Examination, examineState } from "./examine-state.ts";

/** One repair can uncover another, but not without end. */
const MOST_ROUNDS = 8;

/** Taking the lock proves that nobody holds it, and releasing it removes the record. */
export const removeStaleLock = async ({ store }: OpenState): Promise<void> =>
  (await lockFile(store.location, true)).release();

export async function carryOut(vault: Vault, proposal: Proposal): Promise<void> {
  await applyPlan(vault, proposal, await planProposal(proposal, (await readSettings(vault.home)).readOnly));
}

const renames = (changes: readonly Change[]): boolean => changes.some(({ kind }) => kind === "move");

/** All in one write, since a state with several faults is valid only once they are all mended. */
export async function fixContent(vault: Vault, examination: Examination): Promise<Problem[]> {
  const { state } = examination;
  const { id } = state.store;
  const fixed = new Map<string, Problem>();
  let changes: Change[] = [];
  let { document } = examination;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const repairs = (await examineState(vault, { ...examination, document })).flatMap((problem) => {
      const repair = problem.repairs.find(({ automatic }) => automatic);
      return repair?.kind === "stage" ? [{ problem, changes: changesFor(id, repair.actions()) }] : [];
    });
    // An edit that came after a rename would bring the old address back.
    repairs.sort((a, b) => Number(renames(a.changes)) - Number(renames(b.changes)));
    const { troubles } = replayChanges(
      () => examination.document,
      [...changes, ...repairs.flatMap((repair) => repair.changes)],
    );
    const possible = repairs.filter((repair) => !repair.changes.some((change) => troubles.has(change)));
    if (possible.length === 0) break;
    for (const { problem } of possible) fixed.set(problem.title, problem);
    changes = [...changes, ...possible.flatMap((repair) => repair.changes)];
    document = outcomeOf(replayChanges(() => examination.document, changes)).documents.get(id) ?? document;
  }
  if (changes.length > 0)
    await carryOut(vault, {
      title: `Repair ${state.label}`,
      action: "Repair",
      states: [state],
      changes,
      repairsOnly: true,
    });
  return [...fixed.values()];
}

/** Merges a stray file where nothing needs deciding: the result then holds every object of both. */
export async function mergeStray(vault: Vault, { state, code }: Examination, path: string): Promise<boolean> {
  const file = await openFile(path, undefined, kinOf(state)).catch((error) =>
    toFailure(error).code === "unreadable" ? undefined : Promise.reject(error),
  );
  // An old format takes a CLI to upgrade, and the folder may not be trusted.
  if (file?.reading.document.format !== CURRENT_FORMAT) return false;
  const pairing = { local: await fileInput(vault, file), remote: state, ancestor: undefined };
  const { kind, newer } = judgePairing(pairing).verdict;
  const { document } = pairing.local;
  const { id } = state.store;
  if (!document || kind === "unrelated" || newer === "remote" || state.reading.document.damage) return false;
  const entries = mergeEntries(document, state.reading.document, undefined);
  const stored = state.reading.document;
  // What only one of them has may have been destroyed since, unless that one is the later.
  const isCertain = diffObjects(stored, document).every(({ before, after }) =>
    before
      ? after ||
        stored.serial > document.serial ||
        (stored.serial === document.serial && isVouchedFor(code, before, document))
      : document.serial > stored.serial ||
        (stored.serial === document.serial && after && isVouchedFor(code, after, stored)),
  );
  const { changes, undecided } = resolveMerge(id, stored, entries, new Map());
  if (undecided.size > 0 || !isCertain) return false;
  await carryOut(vault, proposeMerge(vault, pairing, changes(), true));
  return true;
}
