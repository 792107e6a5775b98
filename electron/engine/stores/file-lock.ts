// Terraform's own lock on a local state: a write lock on the file, and a note beside it that says whose it is.
import { randomUUID } from "node:crypto";
import { constants } from "node:fs";
import { type FileHandle, mkdir, open, rm, stat, writeFile } from "node:fs/promises";
import { hostname, userInfo } from "node:os";
import { basename, dirname, join } from "node:path";
import { fail, type LockHolder } from "../../../shared/failure.ts";
import { readText, unlessMissing } from "../files.ts";

export const lockInfoPath = (path: string): string => join(dirname(path), `.${basename(path)}.lock.info`);

export async function tryLock(handle: FileHandle): Promise<boolean> {
  return (await import("fs-native-extensions")).tryLock(handle.fd);
}

export async function readHolder(path: string): Promise<LockHolder> {
  try {
    const { ID, Who, Operation, Created } = JSON.parse((await readText(lockInfoPath(path))) ?? "");
    const [id, who, operation, created] = [ID, Who, Operation, Created].map((field) =>
      field ? String(field) : undefined,
    );
    return { id, who, operation, created };
  } catch {
    return {};
  }
}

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
    const info = {
      ID: randomUUID(),
      Operation: "Statecraft",
      Info: "",
      Who: `${userInfo().username}@${hostname()}`,
      Version: "",
      Created: new Date().toISOString(),
      Path: path,
    };
    await rm(lockInfoPath(path), { force: true });
    await writeFile(lockInfoPath(path), JSON.stringify(info), { mode: 0o600, flag: "wx" });
  } catch (error) {
    await handle.close();
    throw error;
  }
  return { handle, release: () => rm(lockInfoPath(path), { force: true }).finally(() => handle.close()) };
}
