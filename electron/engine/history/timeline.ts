// Joins our snapshots and Terraform's backup files into one list, newest first.
import { stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { TimelineEntry } from "../../../shared/api/compare.ts";
import type { Vault } from "../data/vault.ts";
import { listFolder, unlessMissing } from "../files.ts";
import type { Store } from "../stores/store.ts";
import { type HistoryRecord, readRecords } from "./records.ts";
import type { PastVersion } from "./versions.ts";

export type PastEntry = TimelineEntry & { version: PastVersion };

export async function backupFilesOf(path: string): Promise<PastEntry[]> {
  const isBackup = (name: string): boolean =>
    name.startsWith(basename(path)) && /^(\.\d+)?\.backup$/.test(name.slice(basename(path).length));
  const entries: PastEntry[] = [];
  for (const name of (await listFolder(dirname(path))).filter(isBackup)) {
    const file = join(dirname(path), name);
    const stats = await unlessMissing(stat(file));
    const title = name === `${basename(path)}.backup` ? "Before Terraform's last write" : "Before a state command";
    if (stats?.size) entries.push({ version: { kind: "file", path: file }, time: stats.mtimeMs, title, source: name });
  }
  return entries;
}

function entryOf(record: HistoryRecord): PastEntry {
  const entry = { version: { kind: "snapshot", id: record.snapshot } as const, time: record.time };
  if (record.reason === "written")
    return { ...entry, title: record.title, source: "written by Statecraft", apply: record.apply };
  if (record.reason === "backup") return { ...entry, title: `As found before: ${record.title}`, source: "backup" };
  return { ...entry, title: "Read from the backend", source: "snapshot" };
}

export async function timelineOf(vault: Vault, store: Store): Promise<PastEntry[]> {
  const records = (await readRecords(vault, store.id)).filter(({ reason }) => reason !== "synced");
  // A version that was written or read, and later backed up, is shown once, as how it came about.
  const distinct = records.filter(
    (record, at) => record.reason === "written" || record.snapshot !== records[at + 1]?.snapshot,
  );
  const ours = new Set(records.map((record) => record.reason === "backup" && record.file && basename(record.file)));
  const files = store.remote ? [] : (await backupFilesOf(store.location)).filter(({ source }) => !ours.has(source));
  return [...distinct.map(entryOf), ...files].sort((a, b) => b.time - a.time);
}
