// Snapshots are named for their content, so each is stored once and two processes never disagree.
import { utimes } from "node:fs/promises";
import { join } from "node:path";
import { fail } from "../../../shared/failure.ts";
import type { Chunks } from "../chunks.ts";
import { readSealed, type Vault } from "../data/vault.ts";
import { installFile, unlessMissing } from "../files.ts";

export const snapshotFolder = ({ home }: Vault): string => join(home, "history", "snapshots");

const prepared = new WeakMap<object, Promise<[id: string, sealed: Uint8Array[]]>>();

const keyOf = (chunks: Chunks): object => (chunks.length === 1 && chunks[0]) || chunks;

/** Hashes, compresses and encrypts in memory, which can be done before it is known that the snapshot will be wanted. */
export const prepareSnapshot = (vault: Vault, chunks: Chunks): Promise<[id: string, sealed: Uint8Array[]]> =>
  prepared.getOrInsertComputed(keyOf(chunks), () => {
    const preparing = Promise.all([vault.nameOf(chunks), vault.seal(chunks)]);
    preparing.catch(() => prepared.delete(keyOf(chunks)));
    return preparing;
  });

export async function storeSnapshot(vault: Vault, chunks: Chunks): Promise<string> {
  const [id, sealed] = await prepareSnapshot(vault, chunks);
  prepared.delete(keyOf(chunks));
  const path = join(snapshotFolder(vault), id);
  // Touching it tells a clean-up in another process that it is about to be referred to.
  const now = new Date();
  const exists = await unlessMissing(utimes(path, now, now).then(() => true));
  if (!exists) await installFile(path, sealed);
  return id;
}

export async function readSnapshot(vault: Vault, id: string): Promise<Buffer> {
  const bytes = await unlessMissing(readSealed(vault, join(snapshotFolder(vault), id)));
  return bytes ?? fail("not-found", "That snapshot is no longer kept.");
}
