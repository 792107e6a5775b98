// What an interrupted Apply has left of one state.
import type { Course } from "../../../shared/changes/course.ts";
import { attempt } from "../../../shared/doctor/damage/attempt.ts";
import { recover } from "../../../shared/doctor/damage/recover.ts";
import { toFailure } from "../../../shared/failure.ts";
import type { StateDocument } from "../../../shared/state/document.ts";
import { readState } from "../../../shared/state/read.ts";
import type { Vault } from "../data/vault.ts";
import { readAnyway } from "../doctor/read-anyway.ts";
import { readSnapshot } from "../history/snapshots.ts";
import { readBytes } from "../stores/read-file.ts";
import type { Store } from "../stores/store.ts";
import { intactBytes, type Journal, type Participant, plannedBytes } from "./journal.ts";
import type { OpenState } from "./proposal.ts";

export interface Aftermath extends Course {
  label: string;
  /** Absent where the state can no longer be found. It then counts as empty. */
  open?: OpenState;
}

export type StoreOf = (participant: Participant) => Promise<Store>;

/** The Apply may have been the repair of a damaged file. */
const readLeniently = (bytes: Uint8Array): StateDocument =>
  attempt(() => readState(bytes)) ?? recover(bytes)?.document ?? readState(bytes);

/** Whether every byte comes from one version or the next, or is a block that never reached the disk. */
const isMixOf = (torn: Uint8Array, previous: Uint8Array, next: Uint8Array): boolean =>
  torn.every((byte, at) => byte === previous[at] || byte === next[at] || byte === 0);

/**
 * A file cut off in mid-write counts as the version before that write, which by the write order holds all it must.
 * `stored` are the versions as they lay on disk, and `whole` what each counts as.
 */
function intactVersion(bytes: Uint8Array, stored: Uint8Array[], whole: Uint8Array[]): Uint8Array | undefined {
  if (whole.some((version) => Buffer.compare(version, bytes) === 0) || attempt(() => readState(bytes)))
    return undefined;
  return whole[stored.findIndex((version, at) => isMixOf(bytes, version, stored[at + 1] ?? version))];
}

export async function aftermathOf(
  vault: Vault,
  journal: Journal,
  participant: Participant,
  storeOf: StoreOf,
): Promise<Aftermath> {
  const { id, label, project } = participant;
  const store = await storeOf(participant).catch((error) =>
    toFailure(error).code === "not-found" ? undefined : Promise.reject(error),
  );
  const backup = await readSnapshot(vault, participant.before);
  const planned = plannedBytes(journal, id, backup);
  const whole = [intactBytes(journal, id) ?? backup, ...planned];
  const versions = whole.map(readLeniently);
  if (!store) return { state: id, label, versions, current: readState(new Uint8Array()) };

  const bytes = store.remote ? undefined : await readBytes(store.location);
  const intact = bytes && intactVersion(bytes, [backup, ...planned], whole);
  const reading = intact ? { bytes, document: readLeniently(intact), exists: true } : await readAnyway(vault, store);
  return { state: id, label, versions, current: reading.document, open: { label, project, store, reading, intact } };
}
