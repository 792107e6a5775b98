import type { Version } from "../../../shared/api/requests.ts";
import { fail } from "../../../shared/failure.ts";
import type { StateDocument } from "../../../shared/state/document.ts";
import type { Vault } from "../data/vault.ts";
import { decryptedReading, fileStamp, readBytes, readStateFile } from "../stores/read-file.ts";
import type { Reading, Store } from "../stores/store.ts";
import { readSnapshot } from "./snapshots.ts";

export type PastVersion = Extract<Version, { kind: "file" | "snapshot" | "backend" }>;

/** Walking a timeline reads each version twice in a row, so a few are enough. */
const REMEMBERED = 3;
const recent = new Map<string, Promise<Reading>>();

/** As it was stored, encrypted or damaged as that may be. */
export function bytesOfVersion(vault: Vault, version: PastVersion, store: Store | undefined): Promise<Uint8Array> {
  if (version.kind === "file") return readBytes(version.path);
  if (version.kind === "snapshot") return readSnapshot(vault, version.id);
  return store?.versions?.read(version.id) ?? fail("not-found", "That state is no longer open.");
}

/** `store` is the state that it is a version of, and `like` what that holds now. */
export async function readVersion(
  vault: Vault,
  version: PastVersion,
  store?: Store,
  like?: StateDocument,
): Promise<Reading> {
  const name = version.kind === "file" ? await fileStamp(version.path) : version.id;
  if (version.kind === "file" && !name) fail("not-found", `${version.path} does not exist.`);
  const stamp = `${store?.id} ${name}`;
  const kin = { decrypt: store?.decrypt, like };
  const reading =
    recent.get(stamp) ??
    (version.kind === "file"
      ? readStateFile(version.path, kin)
      : bytesOfVersion(vault, version, store).then((bytes) => decryptedReading(bytes, kin)));
  recent.delete(stamp);
  recent.set(stamp, reading);
  reading.catch(() => recent.delete(stamp));
  for (const old of [...recent.keys()].slice(0, -REMEMBERED)) recent.delete(old);
  return reading;
}
