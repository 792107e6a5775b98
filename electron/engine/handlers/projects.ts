import { fail } from "../../../shared/failure.ts";
import { interruptedJournals } from "../apply/journal.ts";
import { looksLikeMigration } from "../migrate/read-migration.ts";
import { splitSystemCommand } from "../project/command.ts";
import { createWorkspace, selectWorkspace } from "../project/workspaces.ts";
import { isActive } from "../runs/run.ts";
import { createSample } from "../sample/create.ts";
import { openMigration } from "../session/migration.ts";
import { overviewOf } from "../session/overview.ts";
import { openProject, rescan, tryAgain } from "../session/projects.ts";
import { cliOf, findEntry, findRoot } from "../session/roots.ts";
import { listRemoteWorkspaces, openUnit, scanRoot, tidy } from "../session/scan-root.ts";
import { changeSettings, slotOf } from "../session/session.ts";
import { slotsInOrder, statesIn } from "../session/slots.ts";
import { stagedStates } from "../session/staging.ts";
import { load, loadInBackground, reload } from "../session/states.ts";
import { isAmong } from "../stores/store.ts";
import { init } from "../terraform/init.ts";
import { forgetCredentials } from "../terraform/remember.ts";
import { forgetVersions } from "../terraform/version.ts";
import type { Handlers } from "./handlers.ts";
import { prepareFirstRows } from "./tree.ts";

const RECENTS_KEPT = 8;

export const projectHandlers = {
  overview: overviewOf,

  async open(session, { paths }) {
    let first: string | undefined;
    for (const given of paths) {
      if (await looksLikeMigration(given)) {
        first = await openMigration(session, given);
        continue;
      }
      const { path, show } = await openProject(session, given);
      const early = !first && show && !slotOf(session, show).store.remote ? slotOf(session, show) : undefined;
      // The window would ask for it only after its next frame.
      if (early) void load(session, early);
      first ??= show;
      // A data folder that cannot be written to must not stop anyone from looking.
      await changeSettings(session, ({ recents }) => ({
        recents: [...new Set([path, ...recents])].slice(0, RECENTS_KEPT),
      })).catch(() => {});
      if (early) prepareFirstRows(session, early).catch(() => {});
    }
    return { show: first };
  },

  async openSample(session) {
    const { show } = await openProject(session, await createSample(session.vault.home, [...session.projects.keys()]));
    return { show };
  },

  closeProject(session, { path }) {
    const staged = stagedStates(session.staging.steps);
    const project = session.projects.get(path);
    if (project && statesIn(project).some((state) => staged.includes(state))) {
      fail("refused", "This project has staged changes. Apply or discard them before closing it.");
    }
    if (project && statesIn(project).some((state) => isActive(session.slots.get(state)?.run)))
      fail("refused", "Terraform is running in this project. Stop it first.");
    session.projects.delete(path);
    tidy(session);
    return rescan(session);
  },

  async rescan(session) {
    if (!session.applying)
      session.interrupted = await interruptedJournals(session.vault).catch(() => session.interrupted);
    await rescan(session);
  },

  async trust(session, { path }) {
    if (!session.projects.has(path)) fail("not-found", "That project is no longer open.");
    await changeSettings(session, ({ trusted }) => ({ trusted: [...new Set([...trusted, path])] }));
    await tryAgain(session);
  },

  rootSettings: (session, { root }) => findEntry(session, root).entry.setup.settings,

  async configureRoot(session, { root, settings }) {
    const { path } = findEntry(session, root).entry.setup;
    const names = settings.targets?.map(({ name }) => name) ?? [];
    if (new Set(names).size < names.length) fail("bad-request", "Two targets have the same name.");
    // Fails on an open quote, before that is stored.
    splitSystemCommand(settings.command ?? "");
    await changeSettings(session, ({ roots }) => ({ roots: { ...roots, [path]: settings } }));
    forgetVersions();
    // Another command or environment may lead Terragrunt to another state.
    for (const entry of findEntry(session, root).project.roots)
      if (entry.setup.path === path) entry.setup.unit = undefined;
    await tryAgain(session);
  },

  async initRoot(session, request) {
    const { entry, root } = findRoot(session, request.root);
    await init(await cliOf(session, entry, root)(), root);
    await tryAgain(session);
  },

  async createWorkspace(session, { root: path, name }) {
    const { project, entry, root } = findRoot(session, path);
    await createWorkspace(root, name, cliOf(session, entry, root));
    await scanRoot(session, project, entry);
    await listRemoteWorkspaces(session, project, entry);
    return { show: entry.states.find((state) => slotOf(session, state).name === name) };
  },

  async selectWorkspace(session, { state }) {
    const slot = slotOf(session, state);
    const { project, entry } = findRoot(session, slot.root?.setup.key);
    await selectWorkspace(entry.setup, slot.name);
    await scanRoot(session, project, entry);
    tidy(session);
  },

  async load(session, { state, again }) {
    const slot = slotOf(session, state);
    if (again) forgetCredentials();
    const project = session.projects.get(slot.project);
    // Its terragrunt.hcl may name another state by now.
    if (again && project && slot.root?.setup.unit) await openUnit(session, project, slot.root);
    if (!session.slots.has(state)) return;
    await (again ? reload : load)(session, slot);
    if (again && project && slot.root) await listRemoteWorkspaces(session, project, slot.root);
  },

  tryAgain,

  loadAll(session) {
    for (const slot of session.slots.values())
      if (slot.failure?.code === "cancelled" && !slot.reading) slot.failure = undefined;
    loadInBackground(session, slotsInOrder(session));
    session.changed();
  },

  cancelLoading(session, { state }) {
    if (state) slotOf(session, state).stopLoading?.abort();
    else session.background.cancel();
  },

  setReadOnly: (session, { state, readOnly }) =>
    changeSettings(session, (settings) => ({
      readOnly: [
        ...settings.readOnly.filter((id) => !isAmong(slotOf(session, state).store, [id])),
        ...(readOnly ? [state] : []),
      ],
    })),
} satisfies Partial<Handlers>;
