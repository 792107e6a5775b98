import type { Version } from "../../../shared/api/requests.ts";
import { fail } from "../../../shared/failure.ts";
import type { Vault } from "../data/vault.ts";
import { fileStamp, readingOf, readStateFile } from "../stores/read-file.ts";
import type { Reading } from "../stores/store.ts";
import { readSnapshot } from "./snapshots.ts";

export type PastVersion = Extract<Version, { kind: "file" | "snapshot" }>;

/** Walking a timeline reads each version twice in a row, so a few are enough. */
const REMEMBERED = 3;
const recent = new Map<string, Reading>();

export async function readVersion(vault: Vault, version: PastVersion): Promise<Reading> {
  const stamp = version.kind === "file" ? await fileStamp(version.path) : version.id;
  if (version.kind === "file" && !stamp) fail("not-found", `${version.path} does not exist.`);
  const reading =
    recent.get(stamp) ??
    (version.kind === "file" ? await readStateFile(version.path) : readingOf(await readSnapshot(vault, version.id)));
  recent.delete(stamp);
  recent.set(stamp, reading);
  for (const old of [...recent.keys()].slice(0, -REMEMBERED)) recent.delete(old);
  return reading;
}
