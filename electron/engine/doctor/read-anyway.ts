import { createHash } from "node:crypto";
import { recover } from "../../../shared/doctor/damage/recover.ts";
import { toFailure } from "../../../shared/failure.ts";
import { CURRENT_FORMAT } from "../../../shared/state/document.ts";
import type { Vault } from "../data/vault.ts";
import { readAndKeep } from "../history/keep.ts";
import { readBytes } from "../stores/read-file.ts";
import type { Reading, Store } from "../stores/store.ts";

/** A damaged file reads as what can be recovered from it, which takes no change until its repair is staged. */
export async function readAnyway(vault: Vault, store: Store, signal?: AbortSignal): Promise<Reading> {
  try {
    return await readAndKeep(vault, store, signal);
  } catch (error) {
    const bytes = !store.remote && toFailure(error).code === "unreadable" ? await readBytes(store.location) : undefined;
    const recovery = bytes && recover(bytes);
    if (!bytes || !recovery || recovery.layers.length === 0 || recovery.document.format < CURRENT_FORMAT) throw error;
    return {
      bytes,
      exists: true,
      recovery,
      document: { ...recovery.document, damage: createHash("sha256").update(bytes).digest("hex") },
    };
  }
}
