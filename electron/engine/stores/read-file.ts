// Reads a state file without locking it, which would fail the user's own runs.
import { existsSync } from "node:fs";
import { open, stat } from "node:fs/promises";
import { setTimeout } from "node:timers/promises";
import { FailureError, fail } from "../../../shared/failure.ts";
import type { StateDocument } from "../../../shared/state/document.ts";
import { envelopeHeader } from "../../../shared/state/envelope.ts";
import { readState } from "../../../shared/state/read.ts";
import { errorCode, unlessMissing } from "../files.ts";
import { lockInfoPath, readHolder } from "./file-lock.ts";
import { type Kin, MAX_STATE_BYTES, type Reading } from "./store.ts";

/** How long after its last change a file may still be in mid-rewrite, with and without a sign of a run. */
const SETTLING_MS = { locked: 5000, unlocked: 200 };

/** Differs after any change to the file. */
export async function fileStamp(path: string): Promise<string> {
  const stats = await unlessMissing(stat(path, { bigint: true }));
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeNs} ${stats.ctimeNs}` : "";
}

export async function readBytes(path: string): Promise<Uint8Array> {
  const stats = await unlessMissing(stat(path));
  if (!stats) return new Uint8Array();
  if (!stats.isFile()) fail("unreadable", `${path} is not a regular file.`);
  if (stats.size > MAX_STATE_BYTES) fail("unreadable", `${path} is larger than the limit of 1 GiB.`);
  // readFile would come back to this thread for every 512 kB. Filling fresh memory is the cost, and two threads halve it.
  const [buffer, half] = [Buffer.allocUnsafeSlow(stats.size), stats.size >> 1];
  const handle = await open(path, "r");
  const [first, second] = await Promise.all([
    handle.read(buffer, 0, half, 0),
    handle.read(buffer, half, stats.size - half, half),
  ]).finally(() => handle.close());
  return buffer.subarray(0, first.bytesRead < half ? first.bytesRead : half + second.bytesRead);
}

export function readingOf(bytes: Uint8Array, like?: StateDocument): Reading {
  const document = readState(bytes, like);
  return { bytes, document, exists: bytes.length > 0 && !document.notAState, unwritable: document.notAState };
}

/** Only tofu writes an encrypted file, and only as a root's own state. */
export async function decryptedReading(bytes: Uint8Array, { decrypt, like }: Kin = {}): Promise<Reading> {
  if (!decrypt || !envelopeHeader(bytes)) return readingOf(bytes, await like);
  const { document } = readingOf(await decrypt(bytes));
  return {
    bytes,
    document,
    exists: true,
    encrypted: true,
    unwritable: "This is an encrypted copy, which only tofu can write.",
  };
}

export async function readHead(path: string, length: number): Promise<Uint8Array> {
  const file = await unlessMissing(open(path, "r"));
  const { buffer, bytesRead } =
    (await file?.read(Buffer.alloc(length), 0, length, 0).finally(() => file.close())) ?? {};
  return buffer?.subarray(0, bytesRead) ?? new Uint8Array();
}

/** A run empties the file and then refills it, so what looks empty or broken is given time to settle. */
export async function readStateFile(path: string, kin?: Kin): Promise<Reading> {
  const started = Date.now();
  const isSettling = async (): Promise<boolean> => {
    const modified = (await unlessMissing(stat(path)))?.mtimeMs ?? 0;
    return (
      Date.now() - Math.min(modified, started) < SETTLING_MS[existsSync(lockInfoPath(path)) ? "locked" : "unlocked"]
    );
  };
  for (; ; await setTimeout(50)) {
    const stamp = await fileStamp(path);
    // On Windows a lock keeps readers out too.
    const bytes = await readBytes(path).catch((error) =>
      errorCode(error) === "EBUSY" ? undefined : Promise.reject(error),
    );
    if (!bytes) {
      if (Date.now() - started < SETTLING_MS.locked) continue;
      fail("locked", `${path} cannot be read while a running process has it locked.`, await readHolder(path));
    }
    if (stamp !== (await fileStamp(path)) && (await isSettling())) continue;
    try {
      if (bytes.length > 0 || !(await isSettling())) return await decryptedReading(bytes, kin);
    } catch (error) {
      if (!(error instanceof FailureError && (await isSettling()))) throw error;
    }
  }
}
