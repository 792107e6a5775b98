import type { StateId } from "../../../shared/changes/change.ts";
import { sameContent } from "../../../shared/reconcile/diff.ts";
import { readState } from "../../../shared/state/read.ts";
import type { Vault } from "../data/vault.ts";
import { allToTheEnd } from "../pausing.ts";
import type { Reading, Store, Transaction } from "../stores/store.ts";
import { addRecord, readRecords } from "./records.ts";
import { pruneHistory } from "./retention.ts";
import { readSnapshot, storeSnapshot } from "./snapshots.ts";

async function keepReading(vault: Vault, state: StateId, { bytes, document, versionId }: Reading): Promise<void> {
  const latest = (await readRecords(vault, state)).find(({ reason }) => reason !== "synced");
  // Two pulls of one state can differ in their bytes, so the content decides.
  const known = latest && readState(await readSnapshot(vault, latest.snapshot), document);
  if (known?.serial === document.serial && known.lineage === document.lineage && sameContent(known, document)) return;
  await addRecord(vault, state, { reason: "read", versionId, snapshot: await storeSnapshot(vault, [bytes]) });
  await pruneHistory(vault, state);
}

/** A remote state may have no other history. Failing to keep it does not stop the user from looking. */
export async function readAndKeep(vault: Vault, store: Store, signal?: AbortSignal): Promise<Reading> {
  const reading = await store.read(signal);
  if (store.remote && reading.exists) await keepReading(vault, store.id, reading).catch(() => {});
  return reading;
}

export interface Backup {
  snapshot: string;
  file: string | undefined;
}

/** Everything is flushed when this returns. */
export async function backUp(
  vault: Vault,
  state: StateId,
  reading: Reading,
  transaction: Transaction,
  title: string,
): Promise<Backup> {
  const [snapshot, file] = await allToTheEnd([storeSnapshot(vault, [reading.bytes]), transaction.backUp()]);
  const backup = { snapshot, file };
  // An encrypted original holds nothing that the pull lacks.
  if (reading.original && !reading.encrypted) {
    const original = await storeSnapshot(vault, [reading.original]);
    await addRecord(vault, state, {
      reason: "backup",
      snapshot: original,
      title: `${title} (as the backend stored it)`,
    });
  }
  await addRecord(vault, state, { reason: "backup", title, versionId: reading.versionId, ...backup });
  return backup;
}
