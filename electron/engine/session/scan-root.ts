// Keeps a root's entry and its workspaces' slots in step with the disk, the backend and Terragrunt.
import { fail, toFailure } from "../../../shared/failure.ts";
import type { Configuration } from "../project/configuration.ts";
import { locationOf } from "../project/location.ts";
import { awaitsTerragrunt, type Root, readRoot } from "../project/root.ts";
import { withUnit } from "../project/setup.ts";
import type { Site } from "../project/site.ts";
import { storeAt } from "../project/store-at.ts";
import { prepareUnit } from "../project/terragrunt/prepare.ts";
import { evidentWorkspaces, hasWorkspaces, listWorkspaces } from "../project/workspaces.ts";
import type { Store } from "../stores/store.ts";
import { cliOf, expectTrusted, findRoot, isTrusted, refreshCode } from "./roots.ts";
import type { Project, RootEntry, Session } from "./session.ts";
import { putSlot, readLocalStates, tidySlots } from "./slots.ts";
import { CANCELLED, loadInBackground } from "./states.ts";
import { watchFolders } from "./watch.ts";

/** Stands for a unit's states until Terragrunt has said where they are. Reading it asks, and the real ones take its place. */
function awaitedStore(session: Session, project: Project, entry: RootEntry, store: Store): Store {
  async function read(signal?: AbortSignal): Promise<never> {
    await openUnit(session, project, entry, signal);
    fail("not-found", "Terragrunt finds no Terraform code for this unit.");
  }
  return { ...store, location: "A Terragrunt unit", lock: undefined, versions: undefined, read };
}

async function siteAndStore(session: Session, project: Project, entry: RootEntry, root: Root, workspace: string) {
  const site: Site = {
    root,
    workspace,
    cli: cliOf(session, entry, root),
    isEncrypted: () => session.slots.get(store.id)?.reading?.encrypted,
  };
  const store: Store = await storeAt(site);
  return { site, store: awaitsTerragrunt(root) ? awaitedStore(session, project, entry, store) : store };
}

const isSamePlace = (a: Root, b: Root): boolean => locationOf(a).fingerprint === locationOf(b).fingerprint;

async function scan(
  session: Session,
  project: Project,
  entry: RootEntry,
  configuration: Configuration | undefined,
): Promise<void> {
  try {
    const root = await readRoot(entry.setup, configuration);
    const cli = cliOf(session, entry, root);
    if (!entry.root || !isSamePlace(root, entry.root))
      Object.assign(entry, { listed: undefined, isAsked: false, listFailure: undefined });
    entry.root = root;
    if (root.target && !root.isInitialised) {
      expectTrusted(session, root);
      fail("init-required", "This target has not been initialised.");
    }
    const names = root.backend.local ? await listWorkspaces(root, cli) : (entry.listed ?? evidentWorkspaces(root));
    if (names.length === 0) expectTrusted(session, root);
    const sites = await Promise.all(names.map((workspace) => siteAndStore(session, project, entry, root, workspace)));
    entry.failure = undefined;
    entry.states = sites.map(({ site, store }) =>
      putSlot(session, {
        name: site.workspace,
        label: `${entry.name} / ${site.workspace}`,
        project: project.path,
        root: entry,
        site,
        store,
      }),
    );
    if (entry.code) void refreshCode(session, entry);
  } catch (error) {
    entry.failure = toFailure(error);
    entry.states = [];
  }
}

/** Scans of one root run one after another, so that one with older settings never overtakes a newer. */
export function scanRoot(
  session: Session,
  project: Project,
  entry: RootEntry,
  configuration?: Configuration,
): Promise<void> {
  entry.scanning = Promise.resolve(entry.scanning).then(() => scan(session, project, entry, configuration));
  return entry.scanning;
}

/** Brings slots, labels and watchers in line with the open projects. */
export function tidy(session: Session): void {
  tidySlots(session);
  watchFolders(session, async (project, entry) => {
    if (entry) await scanRoot(session, project, entry);
    tidy(session);
    await readLocalStates(session, entry?.states ?? project.files);
  });
  session.changed();
}

/** The root, where only its backend can name its workspaces. */
const rootToList = ({ root, failure }: RootEntry): Root | undefined =>
  root && !failure && !root.backend.local && hasWorkspaces(root) ? root : undefined;

export async function listRemoteWorkspaces(
  session: Session,
  project: Project,
  entry: RootEntry,
  signal?: AbortSignal,
): Promise<void> {
  const root = rootToList(entry);
  if (!root) return tidy(session);
  const listing = listWorkspaces(root, cliOf(session, entry, root), signal);
  entry.latestListing = listing;
  try {
    const names = await listing;
    if (entry.root && isSamePlace(root, entry.root)) Object.assign(entry, { listed: names, listFailure: undefined });
  } catch (error) {
    // Where there is a default workspace, reading it meets the same failure and reports it.
    if (entry.states.length === 0 && entry.latestListing === listing)
      entry.listFailure = signal?.aborted ? CANCELLED : toFailure(error);
  }
  await scanRoot(session, project, entry);
  tidy(session);
}

/** A listing with the root's earlier settings may still be under way, and does not stand in for this one. */
export function listInBackground(session: Session, project: Project, entry: RootEntry): void {
  const root = rootToList(entry);
  if (!root || entry.isAsked || entry.listed || !isTrusted(session, root.path)) return;
  entry.isAsked = true;
  session.background.add("network", root, (signal) => listRemoteWorkspaces(session, project, entry, signal));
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
