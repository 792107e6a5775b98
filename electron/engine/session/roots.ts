// Keeps a root's entry and its workspaces' slots in step with the disk and the backend.
import type { StateId } from "../../../shared/changes/change.ts";
import { fail, toFailure } from "../../../shared/failure.ts";
import { isInside } from "../files.ts";
import type { Configuration } from "../project/configuration.ts";
import { type Root, readRoot } from "../project/root.ts";
import { workspaceStore } from "../project/workspace-store.ts";
import { DEFAULT_WORKSPACE, hasWorkspaces, listWorkspaces } from "../project/workspaces.ts";
import { cliForRoot } from "../terraform/find-cli.ts";
import type { Cli } from "../terraform/runner.ts";
import type { Project, RootEntry, Session, Slot } from "./session.ts";

export const isTrusted = ({ settings }: Session, path: string): boolean =>
  settings.trusted.some((folder) => isInside(path, folder));

export const cliKindOf = ({ settings }: Session, root: Root) => root.uses ?? settings.cli[root.path];

/** The only way to a CLI that will run in the user's folder. */
export const cliOf = (session: Session, root: Root) => async (): Promise<Cli> => {
  if (!isTrusted(session, root.path)) {
    fail(
      "untrusted",
      `Reading this state runs Terraform in this folder, whose configuration can start programs and send your credentials anywhere.`,
    );
  }
  return cliForRoot(cliKindOf(session, root));
};

export function putSlot({ slots }: Session, slot: Omit<Slot, "readAt">): StateId {
  const { id, location } = slot.store;
  const known = slots.get(id);
  // A backend that now points elsewhere is another state under the same name.
  const isSame = known && (!slot.store.remote || known.store.location === location);
  slots.set(id, isSame ? Object.assign(known, slot) : { ...slot, readAt: 0 });
  return id;
}

export async function scanRoot(
  session: Session,
  project: Project,
  entry: RootEntry,
  configuration?: Configuration,
): Promise<void> {
  try {
    const root = await readRoot(entry.path, configuration);
    const cli = cliOf(session, root);
    if (root.backend.type !== entry.root?.backend.type) entry.listed = undefined;
    const names = root.backend.local ? await listWorkspaces(root, cli) : (entry.listed ?? [DEFAULT_WORKSPACE]);
    const stores = await Promise.all(
      names.map(async (name) => ({ name, store: await workspaceStore(root, name, cli) })),
    );
    entry.root = root;
    entry.failure = undefined;
    entry.states = stores.map(({ name, store }) =>
      putSlot(session, { name, label: `${entry.name} / ${name}`, project: project.path, root: entry, store }),
    );
  } catch (error) {
    entry.failure = toFailure(error);
    entry.states = [];
  }
}

/** A failure here needs no report of its own: reading the default workspace meets the same one. */
export async function askForWorkspaces(session: Session, project: Project, entry: RootEntry): Promise<void> {
  const { root } = entry;
  if (!root || root.backend.local || !hasWorkspaces(root)) return;
  entry.listed = await listWorkspaces(root, cliOf(session, root)).catch(() => entry.listed);
  await scanRoot(session, project, entry);
}

export function findRoot({ projects }: Session, path: string): { project: Project; entry: RootEntry; root: Root } {
  for (const project of projects.values()) {
    const entry = project.roots.find((entry) => entry.path === path);
    if (entry?.root) return { project, entry, root: entry.root };
  }
  fail("not-found", "That root is no longer open.");
}
