// Finishes or rolls back an interrupted Apply as a new changeset, so that later writes by others survive.
import { type Course, steer } from "../../../shared/changes/steer.ts";
import { readState } from "../../../shared/state/read.ts";
import type { Vault } from "../data/vault.ts";
import { readSnapshot } from "../history/snapshots.ts";
import { readBytes } from "../stores/read-file.ts";
import type { Reading, Store } from "../stores/store.ts";
import { discardJournal, type Journal, type Participant, plannedBytes } from "./journal.ts";
import type { OpenState, Proposal } from "./proposal.ts";

/** Whether every byte comes from one version or the next, or is a block that never reached the disk. */
const isMixOf = (torn: Uint8Array, previous: Uint8Array, next: Uint8Array): boolean =>
  torn.every((byte, at) => byte === previous[at] || byte === next[at] || byte === 0);

/** A file cut off in mid-write counts as the version before that write, which by the write order holds all it must. */
async function readIfTorn(store: Store, versions: readonly Uint8Array[]): Promise<Reading | undefined> {
  if (store.remote) return undefined;
  const bytes = await readBytes(store.location);
  if (bytes.length === 0 || versions.some((version) => Buffer.compare(version, bytes) === 0)) return undefined;
  const previous = versions.find((version, at) => isMixOf(bytes, version, versions[at + 1] ?? version));
  return previous && { bytes, document: readState(previous), exists: true };
}

export async function proposeRecovery(
  vault: Vault,
  journal: Journal,
  direction: "finish" | "roll-back",
  storeOf: (participant: Participant) => Promise<Store>,
): Promise<Proposal> {
  const states: OpenState[] = [];
  const courses: Course[] = [];
  const torn: OpenState[] = [];
  for (const participant of journal.states) {
    const store = await storeOf(participant);
    const backup = await readSnapshot(vault, participant.before);
    const versions = [backup, ...plannedBytes(journal, participant.id, backup)];
    const mended = await readIfTorn(store, versions);
    const state = { ...participant, store, reading: mended ?? (await store.read()) };
    states.push(state);
    if (mended) torn.push(state);
    courses.push({ state: store.id, versions: versions.map(readState), current: state.reading.document });
  }

  const { changes, leftAlone } = steer(courses, journal.trails, direction);
  const labelOf = (id: string): string | undefined =>
    journal.states.find((participant) => participant.id === id)?.label;
  return {
    title: `${direction === "finish" ? "Finish" : "Roll back"}: ${journal.title}`,
    action: direction === "finish" ? "Finish" : "Roll back",
    states,
    changes,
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
