// Compresses and encrypts what we keep in the data folder.
import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { Readable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { promisify } from "node:util";
import { brotliDecompress, constants, createBrotliCompress } from "node:zlib";
import { fail } from "../../../shared/failure.ts";
import { installFile } from "../files.ts";
import { expectVersion } from "./home.ts";
import { loadKey } from "./key.ts";

export interface Vault {
  home: string;
  /** The same for the same bytes, and meaningless without the key. */
  nameOf(chunks: readonly Uint8Array[]): Promise<string>;
  seal(chunks: readonly Uint8Array[]): Promise<Uint8Array[]>;
  unseal(sealed: Buffer, name: string): Promise<Buffer>;
}

// A sealed file is MAGIC, a version byte, the nonce, the AES-256-GCM ciphertext of brotli data, and the tag.
const MAGIC = Buffer.from("SCVT");
const VERSION = 1;
const HEADER = Buffer.concat([MAGIC, Buffer.of(VERSION)]);
const NONCE_LENGTH = 12;
const TAG_LENGTH = 16;
const HASH_STEP = 4 << 20;
const BATCH = 2 << 20;

const bufferSize = (length: number): number => Math.min(Math.max(length, 1 << 14), 16 << 20);

/** Each chunk costs a trip to the thread pool, and a much edited state has thousands. */
function* batched(chunks: readonly Uint8Array[]): Generator<Uint8Array> {
  let batch: Uint8Array[] = [];
  let length = 0;
  for (const chunk of chunks) {
    if (length + chunk.length > BATCH && length > 0) {
      yield Buffer.concat(batch);
      [batch, length] = [[], 0];
    }
    if (chunk.length > BATCH) yield chunk;
    else {
      batch.push(chunk);
      length += chunk.length;
    }
  }
  if (length > 0) yield Buffer.concat(batch);
}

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
      for (const chunk of chunks) {
        for (let at = 0; at < chunk.length; at += HASH_STEP) {
          if (at > 0) await setImmediate();
          hash.update(chunk.subarray(at, at + HASH_STEP));
        }
      }
      return hash.digest("hex").slice(0, 40);
    },

    async seal(chunks) {
      const nonce = randomBytes(NONCE_LENGTH);
      const cipher = createCipheriv("aes-256-gcm", await keyFor("contents"), nonce).setAAD(HEADER);
      const length = chunks.reduce((total, chunk) => total + chunk.length, 0);
      // A large buffer lets the thread pool work on without coming back to this thread.
      const compressor = createBrotliCompress({
        chunkSize: bufferSize(length >> 2),
        params: { [constants.BROTLI_PARAM_QUALITY]: 0 },
      });
      const sealed: Uint8Array[] = [HEADER, nonce];
      for await (const block of Readable.from(batched(chunks)).pipe(compressor)) sealed.push(cipher.update(block));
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
        return await promisify(brotliDecompress)(compressed, { chunkSize: bufferSize(compressed.length * 4) });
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
