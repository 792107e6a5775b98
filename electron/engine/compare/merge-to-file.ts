import { outcomeOf } from "../../../shared/changes/outcome.ts";
import { replayChanges } from "../../../shared/changes/replay.ts";
import { fail } from "../../../shared/failure.ts";
import { mergeEntries } from "../../../shared/reconcile/merge.ts";
import { resolveMerge } from "../../../shared/reconcile/resolve.ts";
import { areUnrelated } from "../../../shared/reconcile/verdict.ts";
import { wordEntry } from "../../../shared/reconcile/wording.ts";
import type { StateDocument } from "../../../shared/state/document.ts";
import type { OpenState, Proposal } from "../apply/proposal.ts";
import { comparableDocument } from "./sides.ts";

const documentOf = async ({ label, reading }: OpenState): Promise<StateDocument> =>
  (await comparableDocument(reading)) ?? fail("unreadable", `${label} holds no state.`);

/** Merges what needs no decision into `out`, or fails naming each conflict. A named base is the user's word. */
export async function proposeMergeToFile(
  localState: OpenState,
  remoteState: OpenState,
  base: OpenState | undefined,
  out: OpenState,
): Promise<Proposal> {
  const [local, remote] = [await documentOf(localState), await documentOf(remoteState)];
  const labels = { local: localState.label, remote: remoteState.label };
  const ancestor = base && (await documentOf(base));
  if (areUnrelated(local, remote))
    fail("refused", `Conflict: ${labels.local} and ${labels.remote} are unrelated: their lineages differ.`);
  if (ancestor && areUnrelated(ancestor, remote))
    fail("refused", `Conflict: ${base.label} is unrelated to both sides: its lineage differs.`);

  const entries = mergeEntries(local, remote, ancestor && { content: ancestor, proven: true });
  const { changes, undecided, clashing } = resolveMerge("merged", remote, entries, new Map());
  const conflicts = [...undecided].map(
    (entry) =>
      `Conflict: ${entry.address}: ${clashing.has(entry) ? "Two objects would share this address." : wordEntry(entry, labels).explanation}`,
  );
  if (conflicts.length > 0) fail("refused", conflicts.join("\n"));

  const merged = outcomeOf(replayChanges(() => remote, changes)).documents.get("merged") ?? remote;
  const document = {
    ...merged,
    lineage: remote.lineage || local.lineage,
    serial: Math.max(local.serial, remote.serial) + 1,
  };
  return {
    title: `Merge ${labels.local} and ${labels.remote}`,
    action: "Merge",
    states: [out],
    changes: [{ kind: "replace", state: out.store.id, document }],
    notices: entries.map((entry) => `${entry.address}: ${wordEntry(entry, labels).tag}`),
  };
}
