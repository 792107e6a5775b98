// Watches only the folders where a state, a selection or a backend block can change, never a whole tree.
import { type FSWatcher, watch } from "node:fs";
import { dirname } from "node:path";
import type { Project, RootEntry, Session } from "./session.ts";

type OnChange = (project: Project, entry: RootEntry | undefined) => Promise<void>;

interface Owner {
  project: Project;
  entry: RootEntry | undefined;
}

interface Watching {
  watchers: Map<string, FSWatcher>;
  owners: Map<string, Owner[]>;
  due: Set<Project | RootEntry>;
}

const QUIET_MS = 60;
const bySession = new WeakMap<Session, Watching>();

function ownersByFolder({ projects, slots }: Session): Map<string, Owner[]> {
  const owners = new Map<string, Owner[]>();
  // A linked state changes in its target's folder, which its ID names.
  const foldersOf = (id: string): string[] =>
    id.startsWith("file:") ? [dirname(id.slice(5)), dirname(slots.get(id)?.store.location ?? id.slice(5))] : [];
  const own = (folders: (string | undefined)[], owner: Owner): void => {
    for (const folder of new Set(folders)) if (folder) owners.getOrInsertComputed(folder, () => []).push(owner);
  };
  for (const project of projects.values()) {
    own(project.files.flatMap(foldersOf), { project, entry: undefined });
    for (const entry of project.roots) {
      own(
        [
          entry.setup.path,
          entry.setup.workingFolder,
          entry.setup.dataFolder,
          entry.root?.backend.local?.workspaceFolder,
          ...entry.states.flatMap(foldersOf),
        ],
        { project, entry },
      );
    }
  }
  return owners;
}

export function watchFolders(session: Session, onChange: OnChange): void {
  const watching = bySession.getOrInsertComputed(
    session,
    (): Watching => ({ watchers: new Map(), owners: new Map(), due: new Set() }),
  );
  const { watchers, due } = watching;
  watching.owners = ownersByFolder(session);
  const stop = (folder: string): void => {
    watchers.get(folder)?.close();
    watchers.delete(folder);
  };
  const noticed = (folder: string): void => {
    for (const { project, entry } of watching.owners.get(folder) ?? []) {
      if (due.has(entry ?? project)) continue;
      due.add(entry ?? project);
      setTimeout(() => {
        due.delete(entry ?? project);
        // The folder may have been deleted and made anew, which a watcher does not survive.
        stop(folder);
        if (session.projects.get(project.path) === project) void onChange(project, entry);
      }, QUIET_MS);
    }
  };

  for (const folder of watchers.keys()) if (!watching.owners.has(folder)) stop(folder);
  for (const folder of watching.owners.keys()) {
    if (watchers.has(folder)) continue;
    try {
      watchers.set(
        folder,
        watch(folder, { persistent: false }, () => noticed(folder)).on("error", () => stop(folder)),
      );
    } catch {
      // It does not exist yet, or the system is out of watches. Returning to the window rescans either way.
    }
  }
}
