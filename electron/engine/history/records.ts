// One small sealed file per event, so that the window and the command line can both add to a history without a lock.
import { join } from "node:path";
import type { StateId } from "../../../shared/changes/change.ts";
import { readSealedJson, type Vault, writeSealedJson } from "../data/vault.ts";
import { listFolder, unlessMissing } from "../files.ts";

/** `versionId` is the backend's own name for the same version. */
export type HistoryEvent = { snapshot: string; versionId?: string } & (
  | { reason: "read" }
  /** Taken before a write. `file` is the plain backup made beside a local state. */
  | { reason: "backup"; title: string; file?: string }
  /** `apply` is the snapshot that holds the record of the whole Apply. */
  | { reason: "written"; title: string; apply: string }
  /** At this moment both `file` and the state descended from the snapshot. Without `state`, that is known to be over. */
  | { reason: "synced"; file: string; state?: { lineage: string; serial: number; isEqual: boolean } }
);

export type HistoryRecord = HistoryEvent & { version: 1; time: number };

export const recordFolders = ({ home }: Vault): string => join(home, "history", "records");

export const recordFolder = async (vault: Vault, state: StateId): Promise<string> =>
  join(recordFolders(vault), await vault.nameOf([Buffer.from(state)]));

/** Oldest first. A name is `TIME-REASON-SNAPSHOT…`, which is all that retention needs. */
export const recordNames = async (folder: string): Promise<string[]> =>
  (await listFolder(folder)).filter((name) => /^\d+-/.test(name)).sort();

let lastTime = 0;

export async function addRecord(vault: Vault, state: StateId, event: HistoryEvent): Promise<void> {
  lastTime = Math.max(Date.now(), lastTime + 1);
  const record: HistoryRecord = { version: 1, time: lastTime, ...event };
  const name = [record.time, event.reason, event.snapshot, ...(event.reason === "written" ? [event.apply] : [])].join(
    "-",
  );
  await writeSealedJson(vault, join(await recordFolder(vault, state), name), record);
}

/** Newest first. */
export async function readRecords(vault: Vault, state: StateId): Promise<HistoryRecord[]> {
  const folder = await recordFolder(vault, state);
  const records: HistoryRecord[] = [];
  for (const name of (await recordNames(folder)).reverse()) {
    const record = await unlessMissing(readSealedJson<HistoryRecord>(vault, join(folder, name), 1));
    if (record) records.push(record);
  }
  return records;
}
