// Reads states into their slots.
import type { StateId } from "../../../shared/changes/change.ts";
import { problemsInOutput } from "../../../shared/doctor/checks/schema.ts";
import { type Failure, FailureError, fail, toFailure } from "../../../shared/failure.ts";
import type { OpenState } from "../apply/proposal.ts";
import { readAnyway } from "../doctor/read-anyway.ts";
import { untilAborted } from "../pausing.ts";
import { isSameState } from "../stores/cli-backend.ts";
import { fileStamp } from "../stores/read-file.ts";
import type { Reading } from "../stores/store.ts";
import { type Session, type Slot, slotOf } from "./session.ts";

export const CANCELLED: Failure = { code: "cancelled", message: "Reading was cancelled." };

/** Keeping the old reading keeps all that was worked out from it. */
function isUnchanged({ store, reading: old }: Slot, reading: Reading): boolean {
  if (!old || old.unwritable !== reading.unwritable || old.caution !== reading.caution) return false;
  if (old.exists !== reading.exists || old.versionId !== reading.versionId) return false;
  return store.remote ? isSameState(old.document, reading.document) : Buffer.compare(old.bytes, reading.bytes) === 0;
}

/** After the rows, which need not wait for it. */
async function noteLock(session: Session, slot: Slot): Promise<void> {
  const lock = await slot.store.lock?.peek?.().catch(() => slot.lock);
  if (!lock && !slot.lock) return;
  slot.lock = lock;
  session.changed();
}

async function read(session: Session, slot: Slot, background: AbortSignal | undefined): Promise<void> {
  const { store } = slot;
  slot.stopLoading = new AbortController();
  const signal = AbortSignal.any([slot.stopLoading.signal, background ?? []].flat());
  try {
    signal.throwIfAborted();
    slot.stamp = store.remote ? undefined : await fileStamp(store.location);
    const reading = await untilAborted(readAnyway(session.vault, store, signal), signal);
    if (!isUnchanged(slot, reading)) Object.assign(slot, { reading, seenInOutput: undefined });
    slot.readAt = Date.now();
    slot.failure = undefined;
    void noteLock(session, slot);
  } catch (error) {
    slot.failure = signal.aborted ? CANCELLED : toFailure(error);
    slot.lock = slot.failure.lock ?? slot.lock;
    slot.seenInOutput = [...problemsInOutput(slot.failure.message, undefined, { backups: [] })];
  }
}

/** Reads of one state run one after another, so an older never overtakes a newer. */
export function reload(session: Session, slot: Slot, signal?: AbortSignal): Promise<void> {
  const loading: Promise<void> = (slot.loading ?? Promise.resolve())
    .then(() => read(session, slot, signal))
    .finally(() => {
      if (slot.loading === loading) slot.loading = undefined;
      session.changed();
    });
  slot.loading = loading;
  session.changed();
  return loading;
}

const isUnread = ({ reading, failure }: Slot): boolean => !reading && !failure;

export async function load(session: Session, slot: Slot, signal?: AbortSignal): Promise<void> {
  if (isUnread(slot)) await (slot.loading ?? reload(session, slot, signal));
}

/** For a local file, only if it has changed on disk. */
export async function refresh(session: Session, slot: Slot): Promise<void> {
  await slot.loading;
  if (slot.store.remote || slot.stamp !== (await fileStamp(slot.store.location).catch(() => undefined)))
    await reload(session, slot);
}

export function loadInBackground(session: Session, slots: Iterable<Slot>): void {
  for (const slot of slots)
    if (isUnread(slot))
      session.background.add(slot.store.remote ? "network" : "disk", slot, (signal) => load(session, slot, signal));
}

export function openStateOf(slot: Slot): OpenState {
  const { label, project, store, reading, site, failure } = slot;
  if (reading) return { label, project, store, reading, site };
  if (failure) throw new FailureError({ ...failure, message: `${label}: ${failure.message}` });
  fail("not-found", `${label} has not been read yet.`);
}

export async function loadedState(session: Session, state: StateId): Promise<OpenState> {
  const slot = slotOf(session, state);
  await load(session, slot);
  return openStateOf(slot);
}

/** As it is now. An earlier good reading will not do. */
export async function freshState(session: Session, state: StateId): Promise<OpenState> {
  const slot = slotOf(session, state);
  await refresh(session, slot);
  return openStateOf(slot.failure ? { ...slot, reading: undefined } : slot);
}
