import { rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { VERSIONS_KEPT } from "../../../shared/api/settings.ts";
import type { StateId } from "../../../shared/changes/change.ts";
import { readPreferences } from "../data/settings.ts";
import type { Vault } from "../data/vault.ts";
import { listFolder, unlessMissing } from "../files.ts";
import { recordFolder, recordFolders, recordNames } from "./records.ts";
import { snapshotFolder } from "./snapshots.ts";

/** Records kept per state. Each kind is counted alone, so no amount of reading pushes out a backup. */
export const KEPT = { read: 30, synced: 30, written: VERSIONS_KEPT, backup: VERSIONS_KEPT };

/** Another process may have stored a snapshot and not yet its record. */
const GRACE_MS = 60 * 60 * 1000;

export async function removeUnusedSnapshots(
  vault: Vault,
  graceMs = GRACE_MS,
  needed: readonly string[] = [],
): Promise<void> {
  const used = new Set(needed);
  for (const folder of await listFolder(recordFolders(vault))) {
    for (const name of await recordNames(join(recordFolders(vault), folder)))
      for (const id of name.split("-")) used.add(id);
  }
  for (const id of await listFolder(snapshotFolder(vault))) {
    const path = join(snapshotFolder(vault), id);
    const stats = used.has(id) ? undefined : await unlessMissing(stat(path));
    if (stats && Date.now() - stats.mtimeMs > graceMs) await rm(path, { force: true });
  }
}

export async function pruneHistory(vault: Vault, state: StateId): Promise<void> {
  const preferences = await readPreferences(vault.home);
  // Settings that cannot be read may ask for more than the default.
  if (!preferences) return;
  const { versionsKept = VERSIONS_KEPT } = preferences;
  const folder = await recordFolder(vault, state);
  const names = await recordNames(folder);
  const surplus = Object.entries({ ...KEPT, written: versionsKept, backup: versionsKept }).flatMap(([reason, kept]) =>
    names.filter((name) => name.includes(`-${reason}-`)).slice(0, -kept),
  );
  for (const name of surplus) await rm(join(folder, name), { force: true });
  if (surplus.length > 0) await removeUnusedSnapshots(vault);
}
