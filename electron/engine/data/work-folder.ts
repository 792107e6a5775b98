// Private folders for plain copies of state and plans. Each is locked by its owner, so that a crash's can be told apart.
import { mkdir, mkdtemp, open, rename, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { listFolder, realPath, unlessMissing } from "../files.ts";
import { tryLock } from "../stores/file-lock.ts";

export interface WorkFolder {
  path: string;
  remove(): Promise<void>;
}

const removeFolder = (path: string): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 3 });

/** A folder this new may not have its lock yet. */
const BIRTH_MS = 2000;

export async function removeAbandonedWork(home: string): Promise<void> {
  for (const name of await listFolder(join(home, "work"))) {
    const path = join(home, "work", name);
    const lock = await unlessMissing(open(join(path, "lock"), "r+"));
    const isAbandoned = lock
      ? await tryLock(lock).finally(() => lock.close())
      : Date.now() - ((await unlessMissing(stat(path)))?.mtimeMs ?? 0) > BIRTH_MS;
    if (isAbandoned) await removeFolder(path);
  }
}

export async function createWorkFolder(home: string): Promise<WorkFolder> {
  await removeAbandonedWork(home);
  await mkdir(join(home, "work"), { recursive: true, mode: 0o700 });
  const path = await realPath(await mkdtemp(join(home, "work", "w")));
  const lock = await open(join(path, "lock.new"), "wx");
  await tryLock(lock);
  await rename(join(path, "lock.new"), join(path, "lock"));
  return { path, remove: () => lock.close().then(() => removeFolder(path)) };
}

export async function inWorkFolder<T>(home: string, work: (path: string) => Promise<T>): Promise<T> {
  const folder = await createWorkFolder(home);
  return work(folder.path).finally(folder.remove);
}
