import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { Exported } from "../../../shared/api/plans.ts";
import type { ExportFormat } from "../../../shared/api/requests.ts";
import type { StateId } from "../../../shared/changes/change.ts";
import { planChanges } from "../../../shared/changes/plan.ts";
import { exportBlocks } from "../../../shared/export/blocks.ts";
import type { ExportedState } from "../../../shared/export/input.ts";
import { exportScript } from "../../../shared/export/script.ts";
import { exportTfmigrate } from "../../../shared/export/tfmigrate.ts";
import { fail } from "../../../shared/failure.ts";
import { expectAccepted, wordExposure } from "../apply/exposure.ts";
import { listFolder, realPath } from "../files.ts";
import { migrationChanges } from "../migrate/changes.ts";
import { type MigrationEnd, readMigration } from "../migrate/read-migration.ts";
import { isConfigurationFile } from "../project/blocks.ts";
import { awaitsTerragrunt } from "../project/root.ts";
import { exportedRoot } from "../session/exported-root.ts";
import { listRemoteWorkspaces, openProject } from "../session/projects.ts";
import { findEntry } from "../session/roots.ts";
import { type Session, slotOf } from "../session/session.ts";
import { copiesFor } from "../session/shown.ts";
import { baseIn, changesIn, replaySteps, stage, stagedStates } from "../session/staging.ts";
import { freshState } from "../session/states.ts";
import type { Handlers } from "./handlers.ts";

const EXPORTS = { blocks: exportBlocks, script: exportScript, tfmigrate: exportTfmigrate };

async function exportCode(session: Session, format: ExportFormat): Promise<Exported> {
  const { steps } = session.staging;
  const states = stagedStates(steps);
  const first = states[0] ?? fail("refused", "Nothing is staged.");
  const changes = changesIn(steps);
  const plan = planChanges(baseIn(session), changes, { newLineage: () => "" });
  if (plan.troubles.size > 0)
    fail("refused", "Some staged changes no longer fit their state. Settle them in the review first.");

  const { project } = slotOf(session, first);
  // A new root shows no sign of a CLI yet, and takes that of the one that it is split from.
  const usual = states.map((state) => slotOf(session, state).site?.root.uses).find(Boolean);
  const exported = new Map<StateId, ExportedState>();
  for (const state of states) {
    const { label, site, reading } = slotOf(session, state);
    if (format === "script" && reading?.encrypted)
      expectAccepted([wordExposure(label, "the copy of it that the script makes")], (text) =>
        session.acceptedExposures.has(text),
      );
    exported.set(state, {
      label,
      base: baseIn(session)(state),
      root: site && (await exportedRoot(site, project, usual)),
    });
  }
  const stateOf = (state: StateId) => exported.get(state) as ExportedState;
  return EXPORTS[format]({ changes, plan, stateOf, isCopy: copiesFor(session, first) });
}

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
    if (entry.root && awaitsTerragrunt(entry.root)) await session.prepareUnit(project, entry);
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

export const codeHandlers = {
  exportCode: (session, { format }) => exportCode(session, format),

  async saveCode(session, { format, folder }) {
    const { files } = await exportCode(session, format);
    const taken = files.find(({ name }) => existsSync(join(folder, name)));
    if (taken) fail("occupied", `${join(folder, taken.name)} exists, and an export never overwrites a file.`);
    for (const { name, text } of files)
      await writeFile(join(folder, name), text, { flag: "wx", mode: format === "script" ? 0o777 : 0o666 });
  },
} satisfies Partial<Handlers>;
