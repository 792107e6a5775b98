// Compresses and encrypts what we keep in the data folder.
import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { setImmediate } from "node:timers/promises";
import { fail } from "../../../shared/failure.ts";
import { type Chunks, inBatches } from "../chunks.ts";
import { installFile } from "../files.ts";
import { compress, decompress } from "./compression.ts";
import { expectVersion } from "./home.ts";
import { loadKey } from "./key.ts";

export interface Vault {
  home: string;
  /** The same for the same bytes, and meaningless without the key. */
  nameOf(chunks: Chunks): Promise<string>;
  seal(chunks: Chunks): Promise<Uint8Array[]>;
  unseal(sealed: Buffer, name: string): Promise<Buffer>;
}

// A sealed file is MAGIC, a version byte, the nonce, the AES-256-GCM ciphertext of brotli data, and the tag.
const MAGIC = Buffer.from("SCVT");
const VERSION = 1;
const HEADER = Buffer.concat([MAGIC, Buffer.of(VERSION)]);
const NONCE_LENGTH = 12;
const TAG_LENGTH = 16;
const HASH_STEP = 4 << 20;

export function openVault(home: string): Vault {
  let key: Promise<Buffer> | undefined;
  const keyFor = async (use: string): Promise<Buffer> => {
    key ??= loadKey(home);
    return Buffer.from(hkdfSync("sha256", await key, "", use, 32));
  };

  return {
    home,

    async nameOf(chunks) {
      const hash = createHmac("sha256", await keyFor("names"));
      for (const batch of inBatches(chunks, HASH_STEP)) {
        if (batch.offset > 0) await setImmediate();
        for (const chunk of batch.chunks) hash.update(chunk);
      }
      return hash.digest("hex").slice(0, 40);
    },

    async seal(chunks) {
      const nonce = randomBytes(NONCE_LENGTH);
      const cipher = createCipheriv("aes-256-gcm", await keyFor("contents"), nonce).setAAD(HEADER);
      const sealed: Uint8Array[] = [HEADER, nonce];
      await compress(chunks, (block) => sealed.push(cipher.update(block)));
      return [...sealed, cipher.final(), cipher.getAuthTag()];
    },

    async unseal(sealed, name) {
      const secret = await keyFor("contents");
      if (sealed.subarray(0, MAGIC.length).equals(MAGIC)) expectVersion(name, sealed[MAGIC.length], VERSION);
      try {
        const body = HEADER.length + NONCE_LENGTH;
        const decipher = createDecipheriv("aes-256-gcm", secret, sealed.subarray(HEADER.length, body));
        decipher.setAAD(HEADER).setAuthTag(sealed.subarray(-TAG_LENGTH));
        const compressed = decipher.update(sealed.subarray(body, -TAG_LENGTH));
        decipher.final();
        return await decompress(compressed);
      } catch {
        fail("unreadable", `${name} is damaged, or was encrypted with another key.`);
      }
    },
  };
}

export const readSealed = async (vault: Vault, path: string): Promise<Buffer> =>
  vault.unseal(await readFile(path), path);

export const writeSealedJson = async (vault: Vault, path: string, value: { version: number }): Promise<void> =>
  installFile(path, await vault.seal([Buffer.from(JSON.stringify(value))]));

export async function readSealedJson<T extends { version: number }>(
  vault: Vault,
  path: string,
  version: T["version"],
): Promise<T> {
  const value: T = JSON.parse((await readSealed(vault, path)).toString());
  expectVersion(path, value.version, version);
  return value;
}
