// The record of a complete Apply, from which it can be reverted.
import type { StateId } from "../../../shared/changes/change.ts";
import type { Intent } from "../apply/journal.ts";
import { expectVersion } from "../data/home.ts";
import type { Vault } from "../data/vault.ts";
import type { Written } from "../stores/store.ts";
import { addRecord } from "./records.ts";
import { pruneHistory } from "./retention.ts";
import { readSnapshot, storeSnapshot } from "./snapshots.ts";

export interface ApplyRecord extends Intent {
  version: 1;
  /** The snapshot of what each state was given. */
  after: Record<StateId, string>;
}

export async function recordApply(vault: Vault, intent: Intent, written: ReadonlyMap<StateId, Written>): Promise<void> {
  const record: ApplyRecord = { version: 1, ...intent, after: {} };
  for (const [state, { chunks }] of written) record.after[state] = await storeSnapshot(vault, chunks);
  const apply = await storeSnapshot(vault, [Buffer.from(JSON.stringify(record))]);
  for (const [state, snapshot] of Object.entries(record.after)) {
    await addRecord(vault, state, {
      reason: "written",
      snapshot,
      title: intent.title,
      apply,
      versionId: written.get(state)?.versionId,
    });
    await pruneHistory(vault, state);
  }
}

export async function readApplyRecord(vault: Vault, id: string): Promise<ApplyRecord> {
  const record: ApplyRecord = JSON.parse((await readSnapshot(vault, id)).toString());
  expectVersion("The record of that Apply", record.version, 1);
  return record;
}
