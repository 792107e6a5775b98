// The record of a complete Apply, from which it can be reverted.
import type { StateId } from "../../../shared/changes/change.ts";
import type { Intent } from "../apply/journal.ts";
import { expectVersion } from "../data/home.ts";
import type { Vault } from "../data/vault.ts";
import { allToTheEnd } from "../pausing.ts";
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
  const after = await allToTheEnd(
    [...written].map(async ([state, { chunks }]) => [state, await storeSnapshot(vault, chunks)] as const),
  );
  const record: ApplyRecord = { version: 1, ...intent, after: Object.fromEntries(after) };
  const apply = await storeSnapshot(vault, [Buffer.from(JSON.stringify(record))]);
  await allToTheEnd(
    after.map(([state, snapshot]) => {
      const { versionId } = written.get(state) ?? {};
      return addRecord(vault, state, { reason: "written", snapshot, title: intent.title, apply, versionId });
    }),
  );
  for (const state of written.keys()) await pruneHistory(vault, state);
}

export async function readApplyRecord(vault: Vault, id: string): Promise<ApplyRecord> {
  const record: ApplyRecord = JSON.parse((await readSnapshot(vault, id)).toString());
  expectVersion("The record of that Apply", record.version, 1);
  return record;
}
