import { stat } from "node:fs/promises";
import { basename, dirname, relative, sep } from "node:path";
import type { StateId } from "../../../shared/changes/change.ts";
import { fail, toFailure } from "../../../shared/failure.ts";
import { getOrCreate } from "../../../shared/memo.ts";
import { type Namespace, parseNamespace } from "../../../shared/namespace.ts";
import type { Participant } from "../apply/journal.ts";
import { realPath, unlessMissing } from "../files.ts";
import { isConfigurationFile } from "../project/blocks.ts";
import { discover, looseFiles } from "../project/discover.ts";
import { awaitsTerragrunt } from "../project/root.ts";
import { setupsOf, withUnit } from "../project/setup.ts";
import { backendPrefix } from "../project/store-at.ts";
import { prepareUnit } from "../project/terragrunt/prepare.ts";
import { isActive } from "../runs/run.ts";
import { localFileStore } from "../stores/local-file.ts";
import { askForWorkspaces, expectTrusted, findRoot, isTrusted, needsListing, putSlot, scanRoot } from "./roots.ts";
import { type Project, type RootEntry, type Session, type Slot, slotOf } from "./session.ts";
import { loadInBackground, refresh } from "./states.ts";
import { watchFolders } from "./watch.ts";

/** Larger files are read when they are first looked at or searched, not just for the sidebar's count. */
const LARGEST_READ_AHEAD = 8 << 20;

const nameWithin = (project: string, path: string): string =>
  relative(project, path).replaceAll(sep, "/") || basename(path);

export const statesIn = ({ roots, files }: Project): StateId[] => [...roots.flatMap(({ states }) => states), ...files];

/** As the sidebar lists them. */
export const slotsInOrder = ({ projects, slots }: Session): Slot[] =>
  [...projects.values()].flatMap(statesIn).flatMap((id) => slots.get(id) ?? []);

/** Two open projects may each have a `network / prod`. */
function tellLabelsApart(slots: Iterable<Slot>): void {
  const byLabel = new Map<string, Slot[]>();
  for (const slot of slots)
    getOrCreate(byLabel, slot.root ? `${slot.root.name} / ${slot.name}` : slot.name, () => []).push(slot);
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

async function readAhead(session: Session, slot: Slot): Promise<void> {
  // An Apply reads its states again itself, once they are whole.
  if (session.applying) return;
  if (slot.stamp !== undefined) return refresh(session, slot);
  const size = (await stat(slot.store.location).catch(() => undefined))?.size ?? 0;
  if (size <= LARGEST_READ_AHEAD) loadInBackground(session, [slot]);
}

/** Brings slots, labels and watchers in line with the open projects. */
export function tidy(session: Session): void {
  const { projects, slots } = session;
  const wanted = new Set([...projects.values()].flatMap(statesIn));
  for (const [id, { run }] of slots) if (!wanted.has(id) && !isActive(run)) slots.delete(id);
  tellLabelsApart(slots.values());
  watchFolders(session, async (project, entry) => {
    if (entry) await scanRoot(session, project, entry);
    tidy(session);
    await readLocalStates(session, entry?.states ?? project.files);
  });
  session.changed();
}

async function readLocalStates(session: Session, states: readonly StateId[]): Promise<void> {
  const slots = states.flatMap((id) => session.slots.get(id) ?? []).filter(({ store }) => !store.remote);
  await Promise.all(slots.map((slot) => readAhead(session, slot)));
}

export async function listRemoteWorkspaces(
  session: Session,
  project: Project,
  entry: RootEntry,
  signal?: AbortSignal,
): Promise<void> {
  await askForWorkspaces(session, project, entry, signal);
  tidy(session);
}

/** Only on demand, since Terragrunt first downloads the unit's module and providers. */
export function openUnit(session: Session, project: Project, entry: RootEntry, signal?: AbortSignal): Promise<void> {
  async function open(): Promise<void> {
    const { root } = findRoot(session, entry.setup.key);
    expectTrusted(session, root);
    entry.setup = withUnit(entry.setup, await prepareUnit(root, signal));
    await scanRoot(session, project, entry);
    project.files = project.files.filter((id) => !entry.states.includes(id));
    await listRemoteWorkspaces(session, project, entry, signal);
    if (entry.root && !awaitsTerragrunt(entry.root))
      loadInBackground(
        session,
        entry.states.slice(0, 1).flatMap((id) => session.slots.get(id) ?? []),
      );
  }
  entry.preparing ??= open().finally(() => {
    entry.preparing = undefined;
  });
  return entry.preparing;
}

async function scanNamespace(session: Session, project: Project, namespace: Namespace): Promise<void> {
  try {
    const stores = await (await import("../stores/config-map.ts")).configMapStores(namespace);
    project.files = stores.map(({ name, store }) =>
      putSlot(session, { name, label: name, project: project.path, root: undefined, site: undefined, store }),
    );
    project.failure = undefined;
  } catch (error) {
    // A cluster that is out of reach for a moment must not take its staged changes with it.
    if (project.files.length === 0 && !project.failure && !session.settings.recents.includes(project.path)) throw error;
    project.failure = toFailure(error);
  }
  tidy(session);
}

export async function scanProject(session: Session, project: Project): Promise<void> {
  const namespace = parseNamespace(project.path);
  if (namespace) return scanNamespace(session, project, namespace);
  const isFolder = (await unlessMissing(stat(project.path)))?.isDirectory();
  const { roots, stateFiles } = isFolder
    ? await discover(project.path)
    : { roots: new Map(), stateFiles: [project.path] };
  const known = new Map(project.roots.map((entry) => [entry.setup.key, entry]));
  project.roots = [...roots.keys()]
    .flatMap((path) => setupsOf(session.vault.home, path, session.settings.roots[path]))
    .map((setup) => {
      const name = nameWithin(project.path, setup.path) + (setup.target ? ` (${setup.target})` : "");
      const entry = known.get(setup.key);
      return Object.assign(entry ?? { states: [] }, { setup: withUnit(setup, entry?.setup.unit), name });
    });
  await Promise.all(project.roots.map((entry) => scanRoot(session, project, entry, roots.get(entry.setup.path))));

  const loose = looseFiles(
    { stateFiles },
    project.roots.flatMap(({ root }) => root ?? []),
  );
  const stores = await Promise.all(loose.map((path) => localFileStore(path)));
  const claimed = new Set([...session.projects.values()].flatMap((open) => open.roots.flatMap(({ states }) => states)));
  project.files = stores
    .filter(({ id }) => !claimed.has(id))
    .map((store) => {
      const name = nameWithin(project.path, store.location);
      return putSlot(session, { name, label: name, project: project.path, root: undefined, site: undefined, store });
    });
  tidy(session);

  void readLocalStates(session, statesIn(project));
  for (const entry of project.roots) {
    if (!entry.isAsked && needsListing(entry) && isTrusted(session, entry.setup.path))
      session.background.add("network", entry, (signal) => listRemoteWorkspaces(session, project, entry, signal));
  }
}

/** A configuration file stands for its folder. */
async function projectPath(given: string): Promise<string> {
  const real = await realPath(given);
  if (!(await unlessMissing(stat(real)))) fail("not-found", `${given} does not exist.`);
  return isConfigurationFile(basename(real)) || basename(real) === "terragrunt.hcl" ? dirname(real) : real;
}

/** Returns the state to show first. */
export async function openProject(
  session: Session,
  given: string,
): Promise<{ path: string; show: StateId | undefined }> {
  const path = parseNamespace(given) ? given : await projectPath(given);
  if (session.slots.has(`file:${path}`)) return { path, show: `file:${path}` };

  const project = getOrCreate(session.projects, path, () => ({ path, roots: [], files: [] }));
  await scanProject(session, project).catch((error) => {
    session.projects.delete(path);
    throw error;
  });
  const slots = statesIn(project).map((id) => slotOf(session, id));
  const isSelected = ({ root, name }: Slot): boolean => root?.root?.selected === name;
  return { path, show: (slots.find(isSelected) ?? slots[0])?.store.id };
}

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
  const renamed = [...session.slots.values()].filter((slot) => slot.store.formerId === id);
  const slot =
    session.slots.get(id) ?? (renamed.length === 1 ? renamed[0] : renamed.find((slot) => slot.label === label));
  return slot ?? fail("not-found", `${label} can no longer be found in ${path}.`);
}
