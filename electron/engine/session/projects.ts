// Opens folders and files as projects, and finds their roots and states.
import { stat } from "node:fs/promises";
import { basename, dirname, relative, sep } from "node:path";
import type { StateId } from "../../../shared/changes/change.ts";
import { fail } from "../../../shared/failure.ts";
import { parseNamespace } from "../../../shared/namespace.ts";
import { realPath, unlessMissing } from "../files.ts";
import { isConfigurationFile } from "../project/blocks.ts";
import { discover, looseFiles } from "../project/discover.ts";
import { setupsOf, withUnit } from "../project/setup.ts";
import { localFileStore } from "../stores/local-file.ts";
import { forgetCredentials } from "../terraform/remember.ts";
import { scanNamespace } from "./scan-namespace.ts";
import { listInBackground, scanRoot, tidy } from "./scan-root.ts";
import { type Project, type Session, type Slot, slotOf } from "./session.ts";
import { putLoneState, readLocalStates, statesIn } from "./slots.ts";

const nameWithin = (project: string, path: string): string =>
  relative(project, path).replaceAll(sep, "/") || basename(path);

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
    .map((store) => putLoneState(session, project, nameWithin(project.path, store.location), store));
  tidy(session);

  void readLocalStates(session, statesIn(project));
  for (const entry of project.roots) listInBackground(session, project, entry);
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

  const project = session.projects.getOrInsertComputed(path, () => ({ path, roots: [], files: [] }));
  await scanProject(session, project).catch((error) => {
    session.projects.delete(path);
    throw error;
  });
  const slots = statesIn(project).map((id) => slotOf(session, id));
  const isSelected = ({ root, name }: Slot): boolean => root?.root?.selected === name;
  return { path, show: (slots.find(isSelected) ?? slots[0])?.store.id };
}

export async function rescan(session: Session): Promise<void> {
  const scans = await Promise.allSettled(
    [...session.projects.values()].map((project) => scanProject(session, project)),
  );
  for (const scan of scans) if (scan.status === "rejected") throw scan.reason;
}

/** After trust, a choice of CLI or an init, what failed for want of it is read again when it is next shown. */
export async function tryAgain(session: Session): Promise<void> {
  forgetCredentials();
  for (const { roots } of session.projects.values()) for (const entry of roots) entry.isAsked = false;
  await rescan(session);
  const waiting = [...session.slots.values()].filter(({ store, reading }) => store.remote && !reading);
  await Promise.all(waiting.map(({ loading }) => loading));
  for (const slot of waiting) slot.failure = undefined;
  session.changed();
}
