// Finds the states that stored work names, perhaps by the IDs that they had before more of their settings counted.
import type { Change, StateId } from "../../../shared/changes/change.ts";
import { fail } from "../../../shared/failure.ts";
import type { Intent, Journal, Participant } from "../apply/journal.ts";
import type { ApplyRecord } from "../history/applies.ts";
import { awaitsTerragrunt } from "../project/root.ts";
import { backendPrefix } from "../project/store-at.ts";
import { openProject } from "./projects.ts";
import { listRemoteWorkspaces, openUnit } from "./scan-root.ts";
import type { Session, Slot } from "./session.ts";

/** For work that outlives a window: staged changes, an interrupted Apply, a revert. */
export async function reopen(
  session: Session,
  { id, project: path, label }: Omit<Participant, "before">,
): Promise<Slot> {
  if (!session.slots.has(id)) await openProject(session, path);
  const project = session.projects.get(path);
  for (const entry of project?.roots ?? []) {
    if (!project || session.slots.has(id)) break;
    if (entry.root && awaitsTerragrunt(entry.root) && label.includes(`${entry.name} / `))
      await openUnit(session, project, entry);
    else if (id.startsWith(backendPrefix(entry.setup.path))) await listRemoteWorkspaces(session, project, entry);
  }
  const heirs = [...session.slots.values()].filter((slot) => slot.store.formerId === id);
  const slot = session.slots.get(id) ?? (heirs.length === 1 ? heirs[0] : heirs.find((slot) => slot.label === label));
  return slot ?? fail("not-found", `${label} can no longer be found in ${path}.`);
}

type Rename = (stored: StateId) => StateId;

/** A state that cannot be reopened keeps its ID, and its failure is met again by whoever needs it. */
export async function currentIds(
  session: Session,
  states: readonly Omit<Participant, "before">[],
  onFailure: (error: unknown) => undefined = () => undefined,
): Promise<Rename> {
  const current = new Map<StateId, StateId | undefined>();
  for (const state of states) current.set(state.id, (await reopen(session, state).catch(onFailure))?.store.id);
  return (stored) => current.get(stored) ?? stored;
}

const renamed = <T extends { state: StateId }>(items: readonly T[], rename: Rename): T[] =>
  items.map((item) => ({ ...item, state: rename(item.state) }));

export const renameInChanges = (changes: readonly Change[], rename: Rename): Change[] =>
  renamed(changes, rename).map((change) =>
    change.kind === "move" ? { ...change, toState: rename(change.toState) } : change,
  );

const renameInIntent = <T extends Intent>(intent: T, rename: Rename): T => ({
  ...intent,
  states: intent.states.map((state) => ({ ...state, id: rename(state.id) })),
  trails: intent.trails.map((trail) => renamed(trail, rename)),
});

export const renameInJournal = (journal: Journal, rename: Rename): Journal => ({
  ...renameInIntent(journal, rename),
  writes: renamed(journal.writes, rename),
  intact: renamed(journal.intact ?? [], rename),
});

export const renameInRecord = (record: ApplyRecord, rename: Rename): ApplyRecord => ({
  ...renameInIntent(record, rename),
  after: Object.fromEntries(Object.entries(record.after).map(([state, snapshot]) => [rename(state), snapshot])),
});
