// Finishes or rolls back an interrupted Apply as a new changeset, so that later writes by others survive.

import type { Change } from "../../../shared/changes/change.ts";
import { type Course, steer } from "../../../shared/changes/steer.ts";
import { recover } from "../../../shared/doctor/damage/recover.ts";
import { attempt } from "../../../shared/doctor/damage/salvage.ts";
import { sameContent } from "../../../shared/reconcile/diff.ts";
import type { StateDocument } from "../../../shared/state/document.ts";
import { readState } from "../../../shared/state/read.ts";
import type { Vault } from "../data/vault.ts";
import { readAnyway } from "../doctor/read-anyway.ts";
import { readSnapshot } from "../history/snapshots.ts";
import { readBytes } from "../stores/read-file.ts";
import type { Reading, Store } from "../stores/store.ts";
import { discardJournal, type Journal, type Participant, plannedBytes } from "./journal.ts";
import type { OpenState, Proposal } from "./proposal.ts";

/** The Apply may have been the repair of a damaged file. */
const readLeniently = (bytes: Uint8Array): StateDocument =>
  attempt(() => readState(bytes)) ?? recover(bytes)?.document ?? readState(bytes);

/** Whether every byte comes from one version or the next, or is a block that never reached the disk. */
const isMixOf = (torn: Uint8Array, previous: Uint8Array, next: Uint8Array): boolean =>
  torn.every((byte, at) => byte === previous[at] || byte === next[at] || byte === 0);

/** A file cut off in mid-write counts as the version before that write, which by the write order holds all it must. */
async function readIfTorn(store: Store, versions: readonly Uint8Array[]): Promise<Reading | undefined> {
  if (store.remote) return undefined;
  const bytes = await readBytes(store.location);
  if (bytes.length === 0 || versions.some((version) => Buffer.compare(version, bytes) === 0)) return undefined;
  const previous = versions.find((version, at) => isMixOf(bytes, version, versions[at + 1] ?? version));
  return previous && { bytes, document: readLeniently(previous), exists: true };
}

export async function proposeRecovery(
  vault: Vault,
  journal: Journal,
  direction: "finish" | "roll-back",
  storeOf: (participant: Participant) => Promise<Store>,
): Promise<Proposal & { isUntouched: boolean }> {
  const states: OpenState[] = [];
  const courses: Course[] = [];
  const torn: OpenState[] = [];
  for (const participant of journal.states) {
    const store = await storeOf(participant);
    const backup = await readSnapshot(vault, participant.before);
    const versions = [backup, ...plannedBytes(journal, participant.id, backup)];
    const mended = await readIfTorn(store, versions);
    const state = { ...participant, store, reading: mended ?? (await readAnyway(vault, store)) };
    states.push(state);
    if (mended) torn.push(state);
    courses.push({ state: store.id, versions: versions.map(readLeniently), current: state.reading.document });
  }

  const { changes, leftAlone } = steer(courses, journal.trails, direction);
  const labelOf = (id: string): string | undefined =>
    journal.states.find((participant) => participant.id === id)?.label;
  return {
    title: `${direction === "finish" ? "Finish" : "Roll back"}: ${journal.title}`,
    action: direction === "finish" ? "Finish" : "Roll back",
    states,
    changes: [
      ...states.flatMap(({ store, reading }): Change[] =>
        reading.document.damage && direction === "finish" ? [{ kind: "mend", state: store.id }] : [],
      ),
      ...changes,
    ],
    isUntouched: courses.every(({ versions, current }) => versions.some((version) => sameContent(version, current))),
    alsoWrite: torn.map(({ store }) => store.id),
    recovers: true,
    notices: [
      ...torn.map(({ label }) => `${label} was cut off in mid-write. It is rebuilt from its backup.`),
      ...leftAlone.map(
        ({ state, address }) =>
          `${address} in ${labelOf(state)} is left as it is, because it or its other copy has changed since.`,
      ),
    ],
    afterwards: () => discardJournal(vault, journal.id).then(() => []),
  };
}
