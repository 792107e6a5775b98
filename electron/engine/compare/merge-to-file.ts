import { fail } from "../../../shared/failure.ts";
import { mergeEntries } from "../../../shared/reconcile/merge.ts";
import { resolveMerge } from "../../../shared/reconcile/resolve.ts";
import { expectNoRivals } from "../../../shared/reconcile/rivals.ts";
import { areUnrelated, lostByOverwriting } from "../../../shared/reconcile/verdict.ts";
import { wordEntry } from "../../../shared/reconcile/wording.ts";
import { copiesInAny } from "../../../shared/secrets/copies.ts";
import type { StateDocument } from "../../../shared/state/document.ts";
import type { OpenState, Proposal } from "../apply/proposal.ts";
import type { Vault } from "../data/vault.ts";
import { comparableDocument } from "./sides.ts";
import { mergeResult } from "./transfers.ts";

const documentOf = async (vault: Vault, { label, reading }: OpenState): Promise<StateDocument> =>
  (await comparableDocument(vault, reading)) ?? fail("unreadable", `${label} holds no state.`);

/** Merges what needs no decision into `out`, or fails naming each conflict. A named base is the user's word. */
export async function proposeMergeToFile(
  vault: Vault,
  localState: OpenState,
  remoteState: OpenState,
  base: OpenState | undefined,
  out: OpenState,
): Promise<Proposal> {
  const [local, remote] = [await documentOf(vault, localState), await documentOf(vault, remoteState)];
  expectNoRivals(localState.label, local);
  expectNoRivals(remoteState.label, remote);
  expectNoRivals(out.label, out.reading.document);
  const labels = { local: localState.label, remote: remoteState.label };
  const ancestor = base && (await documentOf(vault, base));
  if (areUnrelated(local, remote))
    fail("refused", `Conflict: ${labels.local} and ${labels.remote} are unrelated: their lineages differ.`);
  if (ancestor && areUnrelated(ancestor, remote))
    fail("refused", `Conflict: ${base.label} is unrelated to both sides: its lineage differs.`);

  const isCopy = copiesInAny([local, remote]);
  const entries = mergeEntries(local, remote, ancestor && { content: ancestor, proven: true });
  const { changes, undecided, clashing } = resolveMerge("merged", remote, entries, new Map());
  const conflicts = [...undecided].map(
    (entry) =>
      `Conflict: ${entry.address}: ${clashing.has(entry) ? "Two objects would share this address." : wordEntry(entry, labels, isCopy).explanation}`,
  );
  if (conflicts.length > 0) fail("refused", conflicts.join("\n"));

  const { document: merged, notices } = mergeResult(remote, changes());
  const old = [localState, remoteState].some(({ store }) => store.id === out.store.id)
    ? undefined
    : out.reading.document;
  if (old && (areUnrelated(old, merged) || lostByOverwriting(old, merged).length > 0))
    fail("refused", `${out.label} holds a state that the merge does not cover, so it is not overwritten.`);
  const document = {
    ...merged,
    lineage: remote.lineage || local.lineage,
    serial: Math.max(local.serial, remote.serial) + 1,
  };
  return {
    title: `Merge ${labels.local} and ${labels.remote}`,
    action: "Merge",
    states: [out],
    fromEncrypted: [localState, remoteState].find(({ reading }) => reading.encrypted)?.label,
    changes: [{ kind: "replace", state: out.store.id, document }],
    notices: [...entries.map((entry) => `${entry.address}: ${wordEntry(entry, labels, isCopy).tag}`), ...notices],
  };
}
