import { constants, existsSync } from "node:fs";
import { type FileHandle, mkdir, open, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { fail, type LockHolder } from "../../../shared/failure.ts";
import { errorCode, readText, unlessMissing } from "../files.ts";
import { ownLockInfo, parseLockInfo } from "./lock-info.ts";
import type { StateLock } from "./store.ts";

export const lockInfoPath = (path: string): string => join(dirname(path), `.${basename(path)}.lock.info`);

export async function tryLock(handle: FileHandle, options = { shared: false }): Promise<boolean> {
  const locks = await import("fs-native-extensions");
  try {
    return locks.tryLock(handle.fd, options);
  } catch (error) {
    // Windows reports a held lock by another code than the one that the library looks for.
    if (errorCode(error) === "EBUSY") return false;
    throw error;
  }
}

/** Asks with a shared lock, held until the handle closes, so that two who ask do not take each other for its owner. */
export const isLocked = async (handle: FileHandle): Promise<boolean> => !(await tryLock(handle, { shared: true }));

export const readHolder = async (path: string): Promise<LockHolder> =>
  parseLockInfo(await readText(lockInfoPath(path)).catch(() => undefined));

/** The note outlives a crash, so only the lock itself tells whether anyone holds it. */
async function fileHolder(path: string): Promise<LockHolder | undefined> {
  const handle = existsSync(lockInfoPath(path)) ? await unlessMissing(open(path, "r")) : undefined;
  const isHeld = handle && (await isLocked(handle).finally(() => handle.close()));
  return isHeld ? readHolder(path) : undefined;
}

export const fileLock = (path: string): StateLock => ({
  holder: () => fileHolder(path),
  advice: () =>
    "A file's lock lasts exactly as long as the process that holds it, so it cannot be stale or forced. Answer that run's prompt, or stop it.",
});

export async function stillNames(path: string, handle: FileHandle): Promise<boolean> {
  const [named, held] = await Promise.all([unlessMissing(stat(path, { bigint: true })), handle.stat({ bigint: true })]);
  return named?.ino === held.ino && named.dev === held.dev;
}

export interface LockedFile {
  handle: FileHandle;
  release(): Promise<void>;
}

/** `path` is the name that Terraform uses, link or not, since that is where it looks for the note. */
export async function lockFile(path: string, create: boolean): Promise<LockedFile> {
  if (create) await mkdir(dirname(path), { recursive: true });
  const handle = await unlessMissing(open(path, constants.O_RDWR | (create ? constants.O_CREAT : 0), 0o600));
  if (!handle) fail("changed", `${path} has been deleted.`);
  try {
    if (!(await tryLock(handle))) fail("locked", `${path} is locked by a running process.`, await readHolder(path));
    if (!(await stillNames(path, handle))) fail("changed", `${path} has been replaced.`);
    // Without this note, a run with -lock-timeout fails at once instead of waiting for us.
    await rm(lockInfoPath(path), { force: true });
    await writeFile(lockInfoPath(path), ownLockInfo(path), { mode: 0o600, flag: "wx" }).catch(async (error) => {
      await rm(lockInfoPath(path), { force: true });
      throw error;
    });
  } catch (error) {
    await handle.close();
    throw error;
  }
  return { handle, release: () => rm(lockInfoPath(path), { force: true }).finally(() => handle.close()) };
}
