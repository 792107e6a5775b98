import { randomBytes } from "node:crypto";
import { type FileHandle, link, mkdir, open, readdir, readFile, realpath, rename, rm } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { type Batch, type Chunks, inBatches, lengthOf } from "./chunks.ts";
import { allToTheEnd } from "./pausing.ts";

export const errorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

export async function unlessMissing<T>(attempt: Promise<T>): Promise<T | undefined> {
  try {
    return await attempt;
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

export async function readText(path: string): Promise<string | undefined> {
  const bytes = await unlessMissing(readFile(path));
  return bytes && legacyHookDecode(bytes, "utf-8");
}

export const listFolder = async (path: string): Promise<string[]> => (await unlessMissing(readdir(path))) ?? [];

/** With links resolved as far as the path exists. */
export async function realPath(path: string): Promise<string> {
  const absolute = resolve(path);
  const real = await unlessMissing(realpath(absolute));
  return (
    real ?? (dirname(absolute) === absolute ? absolute : join(await realPath(dirname(absolute)), basename(absolute)))
  );
}

export function isInside(path: string, folder: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== ".." && !isAbsolute(route);
}

/** A short write, as on a nearly full disk, is continued until it completes or fails aloud. */
async function writeBatch(handle: FileHandle, { chunks, offset, length }: Batch, from: number): Promise<void> {
  let { bytesWritten: done } = await handle.writev(chunks, from + offset);
  while (done < length)
    done += (await handle.writev([Buffer.concat(chunks).subarray(done)], from + offset + done)).bytesWritten;
}

const WRITE_STEP = 12 << 20;

/** The disk takes each batch while the next is written, which leaves the caller's own flush little to wait for. */
export async function writeAll(handle: FileHandle, chunks: Chunks, from = 0): Promise<number> {
  for (const batch of inBatches(chunks, WRITE_STEP))
    await allToTheEnd([batch.offset > 0 && handle.datasync(), writeBatch(handle, batch, from)]);
  return from + lengthOf(chunks);
}

/** Makes a new name survive a power cut. Windows cannot open folders, and does not need to. */
export async function syncFolder(path: string): Promise<void> {
  if (process.platform === "win32") return;
  const folder = await open(path, "r");
  await folder.sync().finally(() => folder.close());
}

/** Owner-only and flushed. It fails rather than overwrite, and leaves nothing behind if it cannot finish. */
export async function createFile(path: string, chunks: Chunks): Promise<void> {
  const handle = await open(path, "wx", 0o600);
  try {
    await writeAll(handle, chunks);
    await handle.sync();
  } catch (error) {
    await rm(path, { force: true });
    throw error;
  } finally {
    await handle.close();
  }
}

/** For our own files, which appear whole or not at all. A state is never written this way. */
export async function installFile(
  path: string,
  chunks: Chunks,
  existing: "replace" | "fail" = "replace",
): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const temporary = join(dirname(path), `.${randomBytes(8).toString("hex")}.tmp`);
  await createFile(temporary, chunks);
  await (existing === "replace" ? rename : link)(temporary, path).finally(() => rm(temporary, { force: true }));
  await syncFolder(dirname(path));
}
