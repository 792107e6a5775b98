// Local states are written in place. Renaming over one would strand a run that is already waiting for its lock.
import { type FileHandle, readFile, rm, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { fail, toFailure } from "../../../shared/failure.ts";
import { stateChunks } from "../../../shared/state/write.ts";
import { type Chunks, inBatches, lengthOf } from "../chunks.ts";
import { createFile, errorCode, listFolder, realPath, syncFolder, writeAll } from "../files.ts";
import { allToTheEnd } from "../pausing.ts";
import { fileLock, lockFile, lockInfoPath, stillNames } from "./file-lock.ts";
import { readStateFile } from "./read-file.ts";
import { faultForTerraform, type Kin, type Store, type Transaction } from "./store.ts";

const COMPARE_STEP = 2 << 20;

async function holds(handle: FileHandle, chunks: Chunks): Promise<boolean> {
  const total = lengthOf(chunks);
  if ((await handle.stat()).size !== total) return false;
  const batches = inBatches(chunks, COMPARE_STEP);
  async function compareInTurn(): Promise<boolean> {
    const buffer = Buffer.allocUnsafe(Math.min(total, COMPARE_STEP));
    for (const { chunks: expected, offset, length } of batches) {
      for (let filled = 0; filled < length;) {
        const { bytesRead } = await handle.read(buffer, filled, length - filled, offset + filled);
        if (bytesRead === 0) return false;
        filled += bytesRead;
      }
      let at = 0;
      for (const chunk of expected) {
        if (buffer.compare(chunk, 0, chunk.length, at, at + chunk.length) !== 0) return false;
        at += chunk.length;
      }
    }
    return true;
  }
  // One compares while the other reads.
  return (await allToTheEnd([compareInTurn(), compareInTurn()])).every(Boolean);
}

/**
 * Half of one version and half of another can be valid JSON that lacks an object, and an empty file is no state at all.
 * So the file is never emptied, and its first byte is a NUL, which Terraform refuses, until all the rest is flushed.
 */
async function overwrite(handle: FileHandle, chunks: Chunks, present?: Uint8Array): Promise<void> {
  const [first, ...others] = chunks.filter(({ length }) => length > 0);
  if (!first) return handle.truncate(0).then(() => handle.sync());
  const [spoiler, body] = [Uint8Array.of(0), [first.subarray(1), ...others]];
  await writeAll(handle, [spoiler]);
  await handle.datasync();

  let position = 1;
  let unwritten: Uint8Array[] = [];
  let unwrittenAt = 1;
  for (const chunk of body) {
    // A slice of the present bytes that stays where it is need not be written again.
    const staysPut = chunk.buffer === present?.buffer && chunk.byteOffset - present.byteOffset === position;
    position += chunk.length;
    if (staysPut) {
      await writeAll(handle, unwritten, unwrittenAt);
      [unwritten, unwrittenAt] = [[], position];
    } else unwritten.push(chunk);
  }
  await handle.truncate(await writeAll(handle, unwritten, unwrittenAt));
  const [, isIntact] = await Promise.all([handle.sync(), holds(handle, [spoiler, ...body])]);
  if (!isIntact) throw new Error("it does not read back as it was written");
  await writeAll(handle, [first.subarray(0, 1)]);
  await handle.datasync();
}

export async function writeBackup(stem: string, bytes: Uint8Array): Promise<string> {
  for (let seconds = Math.floor(Date.now() / 1000); ; seconds++) {
    const path = `${stem}.${seconds}.backup`;
    try {
      await createFile(path, [bytes]);
      await syncFolder(dirname(path));
      return path;
    } catch (error) {
      if (errorCode(error) !== "EEXIST") throw error;
    }
  }
}

/** A workspace is its folder. Its backups are moved out beside it, and anything else in it is not ours to remove. */
export async function removeWorkspace(folder: string, state: string): Promise<void> {
  const others = (await listFolder(folder))
    .map((name) => join(folder, name))
    .filter((path) => path !== state && path !== lockInfoPath(state));
  const foreign = others.filter((path) => !path.endsWith(".backup"));
  if (foreign.length > 0)
    fail(
      "refused",
      `${folder} also holds ${foreign.map((path) => basename(path)).join(", ")}. Move that elsewhere first.`,
    );
  const backups = await Promise.all(others.map(async (path) => ({ path, time: (await stat(path)).mtimeMs })));
  for (const { path } of backups.sort((a, b) => a.time - b.time))
    await writeBackup(`${folder}.tfstate`, await readFile(path));
  await rm(folder, { recursive: true });
}

export interface LocalOptions extends Kin {
  /** Whether the file belongs to a root that is known to use Terraform rather than OpenTofu. */
  forTerraform?: boolean;
  /** A named workspace's folder, which goes when its state is removed. */
  workspaceFolder?: string;
}

async function begin(path: string, base: Uint8Array, { workspaceFolder }: LocalOptions): Promise<Transaction> {
  const { handle, release } = await lockFile(path, base.length === 0);
  let current: Chunks = [base];
  if (!(await holds(handle, current).catch(() => false))) {
    await release();
    fail("changed", `${path} has changed since it was reviewed.`);
  }
  const expectUnchanged = async (): Promise<void> => {
    // A lock does not stop an editor, git or a run with -lock=false.
    if (!(await stillNames(path, handle)) || !(await holds(handle, current)))
      fail("changed", `${path} was changed despite its lock.`);
  };

  return {
    backUp: async () => (base.length > 0 ? writeBackup(path, base) : undefined),

    async write(document) {
      const chunks = stateChunks(document);
      await expectUnchanged();
      try {
        await overwrite(handle, chunks, current[0] === base ? base : undefined);
        if (base.length === 0) await syncFolder(dirname(path));
      } catch (error) {
        const cause = `${path} could not be written: ${toFailure(error).message}.`;
        await overwrite(handle, current).catch(() => fail("interrupted", cause));
        fail("system", `${cause} It has been put back as it was.`);
      }
      if (!(await stillNames(path, handle))) fail("changed", `${path} was replaced while it was being written.`);
      current = chunks;
      return { chunks };
    },

    async remove() {
      await expectUnchanged();
      await (workspaceFolder ? removeWorkspace(workspaceFolder, path) : rm(path));
    },

    end: release,
  };
}

export async function localFileStore(path: string, options: LocalOptions = {}): Promise<Store> {
  return {
    id: `file:${await realPath(path)}`,
    location: path,
    remote: false,
    lock: fileLock(path),
    read: () => readStateFile(path, options),
    begin: (base) => begin(path, base.bytes, options),
    faultIn: async (document) => (options.forTerraform ? faultForTerraform(document) : undefined),
  };
}
