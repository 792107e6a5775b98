// Opens a tfmigrate file in the window.

import { dirname, resolve } from "node:path";
import type { StateId } from "../../../shared/changes/change.ts";
import { fail } from "../../../shared/failure.ts";
import { listFolder, realPath } from "../files.ts";
import { migrationChanges } from "../migrate/changes.ts";
import { type MigrationEnd, readMigration } from "../migrate/read-migration.ts";
import { isConfigurationFile } from "../project/blocks.ts";
import { awaitsTerragrunt } from "../project/root.ts";
import { openProject } from "./projects.ts";
import { findEntry } from "./roots.ts";
import { listRemoteWorkspaces, openUnit } from "./scan-root.ts";
import { type Session, slotOf } from "./session.ts";
import { replaySteps, stage } from "./staging.ts";
import { freshState } from "./states.ts";

/** A migration's folders are relative to wherever tfmigrate is run: here, the nearest folder above it that has them. */
async function folderFor(file: string, dirs: readonly string[]): Promise<string> {
  for (let folder = dirname(file); ; folder = dirname(folder)) {
    const listings = await Promise.all(dirs.map((dir) => listFolder(resolve(folder, dir))));
    if (listings.every((names) => names.some(isConfigurationFile))) return folder;
    if (folder === dirname(folder))
      fail("not-found", `No folder above ${file} holds the roots ${[...new Set(dirs)].join(" and ")}.`);
  }
}

/** Stages a tfmigrate file as one step, and returns the state that it starts from. */
export async function openMigration(session: Session, file: string): Promise<StateId> {
  const migration = await readMigration(file);
  const folder = await folderFor(file, [migration.from.dir, migration.to.dir]);
  const stateAt = async ({ dir, workspace }: MigrationEnd) => {
    const path = await realPath(resolve(folder, dir));
    const isOpen = (): boolean =>
      [...session.projects.values()].some(({ roots }) => roots.some(({ setup }) => setup.key === path));
    for (const project of [folder, path]) if (!isOpen()) await openProject(session, project);
    const { project, entry } = findEntry(session, path);
    if (entry.root && awaitsTerragrunt(entry.root)) await openUnit(session, project, entry);
    if (workspace !== "default") await listRemoteWorkspaces(session, project, entry);
    const state = entry.states.find((id) => slotOf(session, id).name === workspace);
    return freshState(
      session,
      state ?? fail("not-found", `${dir} has no workspace named ${workspace}, or is not yet trusted.`),
    );
  };
  const [from, to] = [await stateAt(migration.from), await stateAt(migration.to)];
  const { changes, remarks } = await migrationChanges(migration, replaySteps(session), from, to, session.vault.home);
  await stage(session, { label: `Migration ${migration.name}`, changes, remarks });
  return from.store.id;
}
