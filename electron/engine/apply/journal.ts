// The intent of an Apply, flushed before its first write. Its owner holds a lock on it; an unlocked one was interrupted.
import { randomUUID } from "node:crypto";
import { mkdir, open, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import type { StateId } from "../../../shared/changes/change.ts";
import type { Spot, Write } from "../../../shared/changes/write-order.ts";
import { bytesOf } from "../../../shared/json/slice.ts";
import { writeState } from "../../../shared/state/write.ts";
import { expectVersion } from "../data/home.ts";
import type { Vault } from "../data/vault.ts";
import { listFolder, syncFolder, unlessMissing, writeAll } from "../files.ts";
import { tryLock } from "../stores/file-lock.ts";

export interface Participant {
  id: StateId;
  label: string;
  /** What to open in order to reach it again. */
  project: string;
  /** The snapshot of what it held. */
  before: string;
}

export interface Intent {
  title: string;
  states: Participant[];
  trails: Spot[][];
}

/** A range of the state's backup, or of the literal bytes that follow the journal's header. */
type Piece = [from: "backup" | "literal", start: number, end: number];

interface Header extends Intent {
  version: 1;
  time: number;
  writes: { state: StateId; pieces: Piece[] }[];
}

export interface Journal extends Header {
  id: string;
  literals: Uint8Array;
}

const folderOf = ({ home }: Vault): string => join(home, "journals");

function encodeJournal(
  intent: Intent,
  writes: readonly Write[],
  backups: ReadonlyMap<StateId, Uint8Array>,
): Uint8Array[] {
  const literals: Uint8Array[] = [];
  let literalEnd = 0;
  const piecesOf = ({ state, document }: Write): Piece[] =>
    writeState(document).map((slice) => {
      const backup = backups.get(state);
      const { buffer, byteOffset, length } = slice.source.bytes;
      if (backup?.buffer === buffer && backup.byteOffset === byteOffset && backup.length === length)
        return ["backup", slice.start, slice.end];
      const start = literalEnd;
      literals.push(bytesOf(slice));
      literalEnd += slice.end - slice.start;
      return ["literal", start, literalEnd];
    });
  const header: Header = {
    version: 1,
    time: Date.now(),
    ...intent,
    writes: writes.map((write) => ({ state: write.state, pieces: piecesOf(write) })),
  };
  return [Buffer.from(`${JSON.stringify(header)}\n`), Buffer.concat(literals)];
}

export interface OpenJournal {
  /** Either nothing was written, or everything was. */
  discard(): Promise<void>;
  /** Leaves it for recovery, if it is still there. */
  close(): Promise<void>;
}

export async function startJournal(
  vault: Vault,
  intent: Intent,
  writes: readonly Write[],
  backups: ReadonlyMap<StateId, Uint8Array>,
): Promise<OpenJournal> {
  const sealed = await vault.seal(encodeJournal(intent, writes, backups));
  const folder = folderOf(vault);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const id = randomUUID();
  const temporary = join(folder, `.${id}`);
  const handle = await open(temporary, "wx", 0o600);
  try {
    await tryLock(handle);
    await writeAll(handle, sealed);
    await handle.sync();
    await rename(temporary, join(folder, id));
    await syncFolder(folder);
  } catch (error) {
    await handle.close();
    await rm(temporary, { force: true });
    throw error;
  }
  return { discard: () => discardJournal(vault, id), close: () => handle.close() };
}

export async function discardJournal(vault: Vault, id: string): Promise<void> {
  await rm(join(folderOf(vault), id), { force: true });
  await syncFolder(folderOf(vault));
}

async function readIfAbandoned(vault: Vault, id: string): Promise<Journal | undefined> {
  const path = join(folderOf(vault), id);
  const handle = await unlessMissing(open(path, "r+"));
  try {
    if (!handle || !(await tryLock(handle)) || (await handle.stat()).nlink === 0) return undefined;
    const bytes = await vault.unseal(await handle.readFile(), path);
    const headerEnd = bytes.indexOf("\n");
    const header: Header = JSON.parse(bytes.toString("utf8", 0, headerEnd));
    expectVersion(path, header.version, 1);
    return { ...header, id, literals: bytes.subarray(headerEnd + 1) };
  } finally {
    await handle?.close();
  }
}

/** Newest first. */
export async function interruptedJournals(vault: Vault): Promise<Journal[]> {
  const ids = (await listFolder(folderOf(vault))).filter((name) => !name.startsWith("."));
  const journals = await Promise.all(ids.map((id) => readIfAbandoned(vault, id)));
  return journals.filter((journal) => journal !== undefined).sort((a, b) => b.time - a.time);
}

/** The bytes of each write that the journal planned for a state, in order. */
export const plannedBytes = ({ writes, literals }: Journal, state: StateId, backup: Uint8Array): Uint8Array[] =>
  writes
    .filter((write) => write.state === state)
    .map(({ pieces }) =>
      Buffer.concat(pieces.map(([from, start, end]) => (from === "backup" ? backup : literals).subarray(start, end))),
    );
