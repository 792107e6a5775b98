// Joins our snapshots, Terraform's backup files and the backend's own versions into one list, newest first.
import { stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { Timeline, TimelineEntry } from "../../../shared/api/compare.ts";
import { toFailure } from "../../../shared/failure.ts";
import type { Vault } from "../data/vault.ts";
import { listFolder, unlessMissing } from "../files.ts";
import type { Store, VersionPage } from "../stores/store.ts";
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

interface Listed {
  versions: VersionPage["versions"];
  hasOlder: boolean;
  failure?: string;
}

async function backendVersions({ versions: kept }: Store, pages: number): Promise<Listed> {
  const listed: Listed = { versions: [], hasOlder: false };
  let cursor: string | undefined;
  try {
    for (let page = 0; kept && page < pages && (page === 0 || cursor); page++) {
      const { versions, next } = await kept.list(cursor);
      listed.versions.push(...versions);
      cursor = next;
    }
    return { ...listed, hasOlder: cursor !== undefined };
  } catch (error) {
    return { ...listed, failure: `The backend's own versions cannot be listed. ${toFailure(error).message}` };
  }
}

/** Our record of a version may be made long after it was stored, and the backend's clock need not agree with ours. */
function inBackendOrder(records: readonly HistoryRecord[], { versions }: Listed, state: string): PastEntry[] {
  // The oldest record of a version, which comes last, tells how it came about.
  const recorded = new Map(records.map((record) => [record.versionId, record]));
  const listed = new Set(versions.map(({ id }) => id));
  const theirs = versions.map(({ id, ...entry }): PastEntry => {
    const record = recorded.get(id);
    if (record?.reason === "written") return { ...entryOf(record), time: entry.time };
    return { ...entry, version: record ? entryOf(record).version : { kind: "backend", id, state } };
  });
  return [...theirs, ...records.filter(({ versionId = "" }) => !listed.has(versionId)).map(entryOf)];
}

export async function timelineOf(
  vault: Vault,
  store: Store,
  pages = 1,
): Promise<Omit<Timeline, "entries"> & { entries: PastEntry[] }> {
  const ids = [store.id, store.formerId ?? []].flat();
  const [listed, ...kept] = await Promise.all([
    backendVersions(store, pages),
    ...ids.map((id) => readRecords(vault, id)),
  ]);
  const records = kept.flat().filter(({ reason }) => reason !== "synced");
  // A version that was written or read, and later backed up, is shown once, as how it came about.
  const distinct = records.filter(
    (record, at) => record.reason === "written" || record.snapshot !== records[at + 1]?.snapshot,
  );
  const ours = new Set(records.map((record) => record.reason === "backup" && record.file && basename(record.file)));
  const isFile = store.id.startsWith("file:");
  const files = isFile ? (await backupFilesOf(store.location)).filter(({ source }) => !ours.has(source)) : [];
  const entries = [...inBackendOrder(distinct, listed, store.id), ...files]
    .map((entry) => ({ ...entry, version: { ...entry.version, state: store.id } }))
    .sort((a, b) => b.time - a.time);
  return { entries, hasOlder: listed.hasOlder, failure: listed.failure };
}
