// Push, pull and merge, each as a proposal for the one write path.
import { basename } from "node:path";
import type { Change } from "../../../shared/changes/change.ts";
import { noticesOf } from "../../../shared/changes/notices.ts";
import { outcomeOf } from "../../../shared/changes/outcome.ts";
import { replayChanges } from "../../../shared/changes/replay.ts";
import { fail } from "../../../shared/failure.ts";
import { areUnrelated, lostByOverwriting } from "../../../shared/reconcile/verdict.ts";
import type { StateDocument } from "../../../shared/state/document.ts";
import type { OpenState, Proposal } from "../apply/proposal.ts";
import type { Vault } from "../data/vault.ts";
import { backUp } from "../history/keep.ts";
import { recordSync } from "./ancestor.ts";
import { judgePairing, type Pairing } from "./sides.ts";

/** Moves a file out of the way, to a backup beside it, unless it has changed since it was read. */
export async function archiveFile(vault: Vault, { store, reading, label }: OpenState): Promise<string> {
  const transaction = await store.begin(reading);
  try {
    const { file } = await backUp(vault, store.id, reading, transaction, `archiving ${label}`);
    await transaction.remove();
    return `${label} is archived as ${basename(file ?? "")}.`;
  } finally {
    await transaction.end();
  }
}

function afterPush(vault: Vault, { local: { file }, remote }: Pairing, archive: boolean): Proposal["afterwards"] {
  return async () => {
    if (file && archive) return [await archiveFile(vault, file)];
    if (file) await recordSync(vault, file, remote, file.reading, (await remote.store.read()).document);
    return [];
  };
}

function expectNewer(pairing: Pairing, side: "local" | "remote"): void {
  const { verdict, headline, advice } = judgePairing(pairing);
  if (verdict.newer !== side) fail("refused", `${headline}. ${advice}`);
}

export function proposePush(vault: Vault, pairing: Pairing, options: { force: boolean; archive: boolean }): Proposal {
  const { local, remote, ancestor } = pairing;
  const pushed = local.document ?? fail("refused", `${local.label} holds no state, so there is nothing to push.`);
  if (!options.force) expectNewer(pairing, "local");
  const current = remote.reading.document;
  const keepsLineage = !options.force || ancestor?.isOurRecord;
  const document = { ...pushed, lineage: (keepsLineage && current.lineage) || pushed.lineage };
  const verb = options.force ? "Force push" : "Push";
  return {
    title: `${verb} ${local.label} to ${remote.label}`,
    action: verb,
    states: [remote],
    changes: [{ kind: "replace", state: remote.store.id, document }],
    fromEncrypted: local.encrypted ? local.label : undefined,
    notices: options.force ? lostByOverwriting(current, pushed).map((address) => `${address} would be lost.`) : [],
    afterwards: afterPush(vault, pairing, options.archive),
  };
}

export function proposePull(vault: Vault, pairing: Pairing): Proposal {
  const { local, remote } = pairing;
  const file = local.file ?? fail("refused", "Only a file can be pulled into.");
  expectNewer(pairing, "remote");
  const { document } = remote.reading;
  return {
    title: `Pull ${remote.label} to ${file.label}`,
    action: "Pull",
    states: [file],
    changes: [{ kind: "replace", state: file.store.id, document }],
    fromEncrypted: remote.reading.encrypted ? remote.label : undefined,
    keepsSerial: true,
    afterwards: () => recordSync(vault, file, remote, remote.reading, document).then(() => []),
  };
}

/** The remote side as these changes would leave it, and what Terraform would not point out about that. */
export function mergeResult(
  remote: StateDocument,
  changes: readonly Change[],
): { document: StateDocument; notices: string[] } {
  const { documents, effects } = outcomeOf(replayChanges(() => remote, changes));
  return { document: [...documents.values()][0] ?? remote, notices: noticesOf(effects) };
}

/**
 * A merge descends from both sides, so its serial passes both. Otherwise `state push` would let the other overwrite it.
 * A backend, though, takes only its own serial plus one.
 */
function isBehind({ local: { document: local }, remote: { store, reading } }: Pairing, merged: Change[]): boolean {
  if (!local || store.remote || merged.length === 0) return false;
  return local.serial > reading.document.serial && !areUnrelated(local, reading.document);
}

export function proposeMerge(vault: Vault, pairing: Pairing, merged: Change[], archive: boolean): Proposal {
  const { local, remote } = pairing;
  const { damage, serial } = remote.reading.document;
  const mend: Change = { kind: "mend", state: remote.store.id, serial: Math.max(serial, local.document?.serial ?? 0) };
  const changes = damage || isBehind(pairing, merged) ? [mend, ...merged] : merged;
  const left = local.document
    ? lostByOverwriting(local.document, mergeResult(remote.reading.document, changes).document)
    : [];
  return {
    title: `Merge ${local.label} into ${remote.label}`,
    action: damage ? "Apply" : changes.length > 0 ? "Push" : "Finish",
    states: [remote],
    changes,
    fromEncrypted: local.encrypted ? local.label : undefined,
    sources: local.document ? [local.document] : [],
    notices: [
      ...(judgePairing(pairing).verdict.kind === "unrelated"
        ? [`${local.label} has another lineage, so it may belong to other infrastructure.`]
        : []),
      ...left
        .filter((address) => !address.startsWith("output."))
        .map((address) => `The ${address} of ${local.label} is not kept. If it exists, it goes on running, untracked.`),
      ...(archive ? [`${local.label} is then archived.`] : []),
    ],
    afterwards: afterPush(vault, pairing, archive),
  };
}
