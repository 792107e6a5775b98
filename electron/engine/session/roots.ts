// Keeps a root's entry and its workspaces' slots in step with the disk and the backend.
import type { CliKind } from "../../../shared/api/overview.ts";
import type { StateId } from "../../../shared/changes/change.ts";
import { fail, toFailure } from "../../../shared/failure.ts";
import { isInside } from "../files.ts";
import { readCode } from "../project/code.ts";
import type { Configuration } from "../project/configuration.ts";
import { locationOf } from "../project/location.ts";
import { awaitsTerragrunt, type Root, readRoot } from "../project/root.ts";
import type { Site } from "../project/site.ts";
import { storeAt } from "../project/store-at.ts";
import { evidentWorkspaces, hasWorkspaces, listWorkspaces } from "../project/workspaces.ts";
import type { Store } from "../stores/store.ts";
import type { Cli } from "../terraform/cli.ts";
import { cliForRoot } from "../terraform/find-cli.ts";
import { versionOf } from "../terraform/version.ts";
import type { Project, RootEntry, Session, Slot } from "./session.ts";
import { CANCELLED } from "./states.ts";

export const isTrusted = ({ settings }: Session, path: string): boolean =>
  settings.trusted.some((folder) => isInside(path, folder));

export function expectTrusted(session: Session, { path }: Root): void {
  if (!isTrusted(session, path))
    fail(
      "untrusted",
      "This runs Terraform in this folder, whose configuration can start programs and send your credentials anywhere.",
    );
}

/** The only way to a CLI that will run in the user's folder. */
export const cliOf =
  (session: Session, entry: RootEntry, root: Root) =>
  async (otherwise?: CliKind): Promise<Cli> => {
    expectTrusted(session, root);
    const cli = await cliForRoot(root, otherwise);
    entry.cli = (await versionOf(cli, root.path)).name;
    return cli;
  };

export function putSlot({ slots }: Session, slot: Omit<Slot, "readAt">): StateId {
  const { id } = slot.store;
  slots.set(id, Object.assign(slots.get(id) ?? { readAt: 0 }, slot));
  return id;
}

/** The old value is kept while the code is the same, and with it all that was worked out from it. */
export async function refreshCode(session: Session, entry: RootEntry): Promise<void> {
  const code = await readCode(entry.setup).catch(() => undefined);
  const signature = JSON.stringify(code && [[...code.resources], code.unjudged, [...code.providers]]);
  if (entry.code && entry.code.signature === signature) return;
  entry.code = { value: code, signature };
  session.changed();
}

/** Stands for a unit's states until Terragrunt has said where they are. Reading it asks, and the real ones take its place. */
function awaitedStore(session: Session, project: Project, entry: RootEntry, store: Store): Store {
  async function read(signal?: AbortSignal): Promise<never> {
    await session.prepareUnit(project, entry, signal);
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

export async function scanRoot(
  session: Session,
  project: Project,
  entry: RootEntry,
  configuration?: Configuration,
): Promise<void> {
  try {
    const root = await readRoot(entry.setup, configuration);
    const cli = cliOf(session, entry, root);
    if (!entry.root || locationOf(root).fingerprint !== locationOf(entry.root).fingerprint)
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

export const needsListing = ({ root, failure }: RootEntry): boolean =>
  Boolean(root && !failure && !root.backend.local && hasWorkspaces(root));

export async function askForWorkspaces(
  session: Session,
  project: Project,
  entry: RootEntry,
  signal?: AbortSignal,
): Promise<void> {
  const { root } = entry;
  if (!root || !needsListing(entry)) return;
  entry.isAsked = true;
  try {
    signal?.throwIfAborted();
    entry.listed = await listWorkspaces(root, cliOf(session, entry, root), signal);
    entry.listFailure = undefined;
  } catch (error) {
    // Where there is a default workspace, reading it meets the same failure and reports it.
    if (entry.states.length === 0) entry.listFailure = signal?.aborted ? CANCELLED : toFailure(error);
  }
  await scanRoot(session, project, entry);
}

export function findEntry({ projects }: Session, key: string | undefined): { project: Project; entry: RootEntry } {
  for (const project of projects.values()) {
    const entry = project.roots.find(({ setup }) => setup.key === key);
    if (entry) return { project, entry };
  }
  fail("not-found", "That root is no longer open.");
}

export function findRoot(
  session: Session,
  key: string | undefined,
): { project: Project; entry: RootEntry; root: Root } {
  const { project, entry } = findEntry(session, key);
  return {
    project,
    entry,
    root: entry.root ?? fail("unreadable", entry.failure?.message ?? "That root cannot be read."),
  };
}
