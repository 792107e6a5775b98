// Push, pull and merge, each as a proposal for the one write path.
import type { Change } from "../../../shared/changes/change.ts";
import { fail } from "../../../shared/failure.ts";
import { lostByOverwriting } from "../../../shared/reconcile/verdict.ts";
import type { OpenState, Proposal } from "../apply/proposal.ts";
import type { Vault } from "../data/vault.ts";
import { recordSync } from "./ancestor.ts";
import { judgePairing, type Pairing } from "./sides.ts";

/** Moves a file out of the way, to a backup beside it, unless it has changed since it was read. */
export async function archiveFile({ store, reading, label }: OpenState): Promise<string> {
  const transaction = await store.begin(reading);
  try {
    const backup = await transaction.backUp();
    await transaction.remove();
    return `${label} is archived as ${backup}.`;
  } finally {
    await transaction.end();
  }
}

function afterPush(vault: Vault, { local: { file }, remote }: Pairing, archive: boolean): Proposal["afterwards"] {
  return async () => {
    if (file && archive) return [await archiveFile(file)];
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
  const keepsLineage = !options.force || ancestor?.fromOurRecord;
  const document = { ...pushed, lineage: (keepsLineage && current.lineage) || pushed.lineage };
  const verb = options.force ? "Force push" : "Push";
  return {
    title: `${verb} ${local.label} to ${remote.label}`,
    action: verb,
    states: [remote],
    changes: [{ kind: "replace", state: remote.store.id, document }],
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
    exactCopy: true,
    afterwards: () => recordSync(vault, file, remote, remote.reading, document).then(() => []),
  };
}

export const proposeMerge = (vault: Vault, pairing: Pairing, changes: Change[], archive: boolean): Proposal => ({
  title: `Merge ${pairing.local.label} into ${pairing.remote.label}`,
  action: "Push",
  states: [pairing.remote],
  changes,
  sources: pairing.local.document && [pairing.local.document],
  afterwards: afterPush(vault, pairing, archive),
});
