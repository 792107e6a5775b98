// The history as a whole: how much room it takes, and clearing it.
import { rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { HistoryUsage } from "../../../shared/api/settings.ts";
import { fail } from "../../../shared/failure.ts";
import { interruptedJournals } from "../apply/journal.ts";
import type { Vault } from "../data/vault.ts";
import { listFolder, unlessMissing } from "../files.ts";
import { recordFolders, recordNames } from "./records.ts";
import { removeUnusedSnapshots } from "./retention.ts";
import { snapshotFolder } from "./snapshots.ts";

/** An Apply in another process stores its backups a moment before the journal that names them. */
const GRACE_MS = 60_000;

export async function historyUsage(vault: Vault): Promise<HistoryUsage> {
  const folder = snapshotFolder(vault);
  const names = await listFolder(folder);
  const files = await Promise.all(names.map((name) => unlessMissing(stat(join(folder, name)))));
  const bytes = files.reduce((total, file) => total + (file?.size ?? 0), 0);
  return { folder: dirname(folder), bytes, snapshots: names.length };
}

/** Spares the backups from which an interrupted Apply is finished or rolled back. */
export async function clearHistory(vault: Vault): Promise<void> {
  const journals = (await listFolder(join(vault.home, "journals"))).filter((name) => !name.startsWith("."));
  const interrupted = await interruptedJournals(vault);
  // What these need cannot be told from here.
  if (journals.some((name) => !interrupted.some(({ id }) => id === name)))
    fail("refused", "An Apply is under way, or its recovery was interrupted. Clear the history once it is settled.");
  const needed = interrupted.flatMap(({ states }) => states.map(({ before }) => before));

  for (const state of await listFolder(recordFolders(vault))) {
    const folder = join(recordFolders(vault), state);
    for (const name of await recordNames(folder)) {
      const [time, reason, snapshot = ""] = name.split("-");
      const isSpared = Date.now() - Number(time) < GRACE_MS || (reason === "backup" && needed.includes(snapshot));
      if (!isSpared) await rm(join(folder, name), { force: true });
    }
  }
  await removeUnusedSnapshots(vault, GRACE_MS, needed);
}
