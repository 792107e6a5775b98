// The intent of an Apply, flushed before its first write. Its owner holds a lock on it; an unlocked one was interrupted.
import { randomUUID } from "node:crypto";
import { mkdir, open, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Change, StateId } from "../../../shared/changes/change.ts";
import type { Spot, Write } from "../../../shared/changes/write-order.ts";
import { bytesOf } from "../../../shared/json/slice.ts";
import { writeState } from "../../../shared/state/write.ts";
import { expectVersion } from "../data/home.ts";
import type { Vault } from "../data/vault.ts";
import { listFolder, syncFolder, unlessMissing, writeAll } from "../files.ts";
import { isLocked, tryLock } from "../stores/file-lock.ts";
import type { OpenState } from "./proposal.ts";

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

/** Where an Apply came from, so that it is not offered twice. */
export interface Origin {
  /** The journals that this one stands in for until it is settled. */
  settles?: string[];
  /** The keyed hash of the staged changes. */
  staged?: string;
}

interface Header extends Intent, Origin {
  version: 1;
  time: number;
  writes: { state: StateId; pieces: Piece[] }[];
  /** For a state whose backup is of a torn file, the version that it counts as. */
  intact?: { state: StateId; piece: Piece }[];
}

export interface Journal extends Header {
  id: string;
  literals: Uint8Array;
}

type Bases = ReadonlyMap<StateId, Pick<OpenState, "reading" | "intact">>;

const folderOf = ({ home }: Vault): string => join(home, "journals");

export const nameOfChanges = (vault: Vault, changes: readonly Change[]): Promise<string> =>
  vault.nameOf([Buffer.from(JSON.stringify(changes))]);

function encodeJournal(intent: Intent & Origin, writes: readonly Write[], bases: Bases): Uint8Array[] {
  const literals: Uint8Array[] = [];
  let literalEnd = 0;
  const literal = (bytes: Uint8Array): Piece => {
    literals.push(bytes);
    literalEnd += bytes.length;
    return ["literal", literalEnd - bytes.length, literalEnd];
  };
  const piecesOf = ({ state, document }: Write): Piece[] =>
    writeState(document).map((slice) => {
      const backup = bases.get(state)?.reading.bytes;
      const { buffer, byteOffset, length } = slice.source.bytes;
      const isOfBackup = backup?.buffer === buffer && backup.byteOffset === byteOffset && backup.length === length;
      return isOfBackup ? ["backup", slice.start, slice.end] : literal(bytesOf(slice));
    });
  const header: Header = {
    version: 1,
    time: Date.now(),
    ...intent,
    writes: writes.map((write) => ({ state: write.state, pieces: piecesOf(write) })),
    intact: [...bases].flatMap(([state, { intact }]) => (intact ? [{ state, piece: literal(intact) }] : [])),
  };
  return [Buffer.from(`${JSON.stringify(header)}\n`), ...literals];
}

export interface OpenJournal {
  /** Either nothing was written, or everything was. */
  discard(): Promise<void>;
  /** Leaves it for recovery, if it is still there. */
  close(): Promise<void>;
}

export async function startJournal(
  vault: Vault,
  intent: Intent & Origin,
  writes: readonly Write[],
  bases: Bases,
): Promise<OpenJournal> {
  const sealed = await vault.seal(encodeJournal(intent, writes, bases));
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
    for (const path of [temporary, join(folder, id)]) await rm(path, { force: true });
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
  const handle = await unlessMissing(open(path, "r"));
  try {
    if (!handle || (await isLocked(handle)) || (await handle.stat()).nlink === 0) return undefined;
    const bytes = await vault.unseal(await handle.readFile(), path);
    const headerEnd = bytes.indexOf("\n");
    const header: Header = JSON.parse(bytes.toString("utf8", 0, headerEnd));
    expectVersion(path, header.version, 1);
    return { ...header, id, literals: bytes.subarray(headerEnd + 1) };
  } finally {
    await handle?.close();
  }
}

/** Newest first, and without those whose recovery was itself interrupted: that one is settled first. */
export async function interruptedJournals(vault: Vault): Promise<Journal[]> {
  const ids = (await listFolder(folderOf(vault))).filter((name) => !name.startsWith("."));
  const found = await Promise.all(ids.map((id) => readIfAbandoned(vault, id)));
  const journals = found.filter((journal) => journal !== undefined);
  const superseded = journals.flatMap(({ settles = [] }) => settles);
  return journals.filter(({ id }) => !superseded.includes(id)).sort((a, b) => b.time - a.time);
}

/** The bytes of each write that the journal planned for a state, in order. */
export const plannedBytes = ({ writes, literals }: Journal, state: StateId, backup: Uint8Array): Uint8Array[] =>
  writes
    .filter((write) => write.state === state)
    .map(({ pieces }) =>
      Buffer.concat(pieces.map(([from, start, end]) => (from === "backup" ? backup : literals).subarray(start, end))),
    );

export function intactBytes({ intact = [], literals }: Journal, state: StateId): Uint8Array | undefined {
  const [, start, end] = intact.find((entry) => entry.state === state)?.piece ?? [];
  return start === undefined ? undefined : literals.subarray(start, end);
}
