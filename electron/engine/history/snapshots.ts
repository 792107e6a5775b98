// Snapshots are named for their content, so each is stored once and two processes never disagree.
import { utimes } from "node:fs/promises";
import { join } from "node:path";
import { fail } from "../../../shared/failure.ts";
import { readSealed, type Vault } from "../data/vault.ts";
import { installFile, unlessMissing } from "../files.ts";

export const snapshotFolder = ({ home }: Vault): string => join(home, "history", "snapshots");

export async function storeSnapshot(vault: Vault, chunks: readonly Uint8Array[]): Promise<string> {
  const id = await vault.nameOf(chunks);
  const path = join(snapshotFolder(vault), id);
  // Touching it tells a clean-up in another process that it is about to be referred to.
  const now = new Date();
  const exists = await unlessMissing(utimes(path, now, now).then(() => true));
  if (!exists) await installFile(path, await vault.seal(chunks));
  return id;
}

export async function readSnapshot(vault: Vault, id: string): Promise<Buffer> {
  const bytes = await unlessMissing(readSealed(vault, join(snapshotFolder(vault), id)));
  return bytes ?? fail("not-found", "That snapshot is no longer kept.");
}
