import type { StateId } from "../../../shared/changes/change.ts";
import { toFailure } from "../../../shared/failure.ts";
import { interruptedJournals } from "../apply/journal.ts";
import { DEFAULT_SETTINGS, readSettings } from "../data/settings.ts";
import { openVault } from "../data/vault.ts";
import { removeAbandonedWork } from "../data/work-folder.ts";
import { createBackground } from "./background.ts";
import { underCurrentIds } from "./former-ids.ts";
import { openUnit, reopen } from "./projects.ts";
import type { Session } from "./session.ts";
import { readStaged } from "./staged-file.ts";
import { loadInBackground } from "./states.ts";

/** Picks up where the last window left off: its staged changes, and any Apply that it did not finish. */
export async function startSession(home: string, hooks: Pick<Session, "changed" | "progressed">): Promise<Session> {
  const vault = openVault(home);
  const session: Session = {
    ...hooks,
    vault,
    settings: DEFAULT_SETTINGS,
    projects: new Map(),
    slots: new Map(),
    staging: { steps: [], undone: [] },
    interrupted: [],
    listings: new Map(),
    background: createBackground(hooks.changed),
    acceptedExposures: new Set(),
    prepareUnit: (project, entry, signal) => openUnit(session, project, entry, signal),
    applying: false,
  };
  const warn = (error: unknown): undefined => {
    session.warning = toFailure(error).message;
  };

  await removeAbandonedWork(home).catch(warn);
  session.settings = (await readSettings(home).catch(warn)) ?? DEFAULT_SETTINGS;
  session.interrupted = (await interruptedJournals(vault).catch(warn)) ?? [];
  const staged = await readStaged(vault).catch(warn);
  const current = new Map<StateId, StateId>();
  session.staging = { steps: staged?.steps ?? [], undone: [] };
  for (const state of [...(staged?.states ?? []), ...session.interrupted.flatMap(({ states }) => states)]) {
    const slot = await reopen(session, state).catch(warn);
    if (slot) current.set(state.id, slot.store.id);
    loadInBackground(session, slot ? [slot] : []);
  }
  const steps = session.staging.steps.map((step) => ({ ...step, changes: underCurrentIds(step.changes, current) }));
  session.staging = { steps, undone: [] };
  return session;
}
