// The open projects' states: their order, their labels, and which are read unasked.
import { stat } from "node:fs/promises";
import { basename, dirname, sep } from "node:path";
import type { StateId } from "../../../shared/changes/change.ts";
import { isActive } from "../runs/run.ts";
import type { Store } from "../stores/store.ts";
import type { Project, Session, Slot } from "./session.ts";
import { loadInBackground, refresh } from "./states.ts";

/** Larger files are read when they are first looked at or searched, not just for the sidebar's count. */
const LARGEST_READ_AHEAD = 8 << 20;

export const statesIn = ({ roots, files }: Project): StateId[] => [...roots.flatMap(({ states }) => states), ...files];

/** As the sidebar lists them. */
export const slotsInOrder = ({ projects, slots }: Session): Slot[] =>
  [...projects.values()].flatMap(statesIn).flatMap((id) => slots.get(id) ?? []);

export function putSlot({ slots }: Session, slot: Omit<Slot, "readAt">): StateId {
  const { id } = slot.store;
  slots.set(id, Object.assign(slots.get(id) ?? { readAt: 0 }, slot));
  return id;
}

/** A file or a ConfigMap that belongs to no root. */
export const putLoneState = (session: Session, { path }: Project, name: string, store: Store): StateId =>
  putSlot(session, { name, label: name, project: path, root: undefined, site: undefined, store });

/** Two open projects may each have a `network / prod`. */
function tellLabelsApart(slots: Iterable<Slot>): void {
  const byLabel = new Map<string, Slot[]>();
  for (const slot of slots)
    byLabel.getOrInsertComputed(slot.root ? `${slot.root.name} / ${slot.name}` : slot.name, () => []).push(slot);
  for (const [label, alike] of byLabel) {
    const folders = alike.map(({ project, root, name }) =>
      (basename(project) === (root?.name ?? name) ? dirname(project) : project).split(sep),
    );
    let depth = 0;
    const prefixes = (): string[] => folders.map((names) => (depth > 0 ? `${names.slice(-depth).join("/")}/` : ""));
    while (new Set(prefixes()).size < alike.length && folders.some(({ length }) => length > depth)) depth++;
    for (const [at, slot] of alike.entries()) slot.label = prefixes()[at] + label;
  }
}

/** Drops the slots that no project lists any more, unless a run still needs them. */
export function tidySlots({ projects, slots }: Session): void {
  const wanted = new Set([...projects.values()].flatMap(statesIn));
  for (const [id, { run }] of slots) {
    if (wanted.has(id) || isActive(run)) continue;
    slots.delete(id);
    // A saved plan holds secrets, and Node throws when it collects the folder's lock while that is open.
    void run?.folder?.remove().catch(() => {});
  }
  tellLabelsApart(slots.values());
}

async function readAhead(session: Session, slot: Slot): Promise<void> {
  // An Apply reads its states again itself, once they are whole.
  if (session.applying) return;
  if (slot.stamp !== undefined) return refresh(session, slot);
  const size = (await stat(slot.store.location).catch(() => undefined))?.size ?? 0;
  if (size <= LARGEST_READ_AHEAD) loadInBackground(session, [slot]);
}

export async function readLocalStates(session: Session, states: readonly StateId[]): Promise<void> {
  const slots = states.flatMap((id) => session.slots.get(id) ?? []).filter(({ store }) => !store.remote);
  await Promise.all(slots.map((slot) => readAhead(session, slot)));
}
