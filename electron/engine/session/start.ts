import { toFailure } from "../../../shared/failure.ts";
import { interruptedJournals } from "../apply/journal.ts";
import { DEFAULT_SETTINGS, readSettings } from "../data/settings.ts";
import { openVault } from "../data/vault.ts";
import { removeAbandonedWork } from "../data/work-folder.ts";
import { createBackground } from "./background.ts";
import { currentIds, renameInChanges } from "./reopen.ts";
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
    stagingRequests: new Set(),
    interrupted: [],
    listings: new Map(),
    background: createBackground(hooks.changed),
    acceptedExposures: new Set(),
    applying: false,
  };
  const warn = (error: unknown): undefined => {
    session.warning = toFailure(error).message;
  };

  await removeAbandonedWork(home).catch(warn);
  session.settings = (await readSettings(home).catch(warn)) ?? DEFAULT_SETTINGS;
  session.interrupted = (await interruptedJournals(vault).catch(warn)) ?? [];
  const staged = await readStaged(vault).catch(warn);
  const steps = staged?.steps ?? [];
  const states = [...(staged?.states ?? []), ...session.interrupted.flatMap(({ states }) => states)];
  const rename = await currentIds(session, states, warn);
  session.staging = {
    steps: steps.map((step) => ({ ...step, changes: renameInChanges(step.changes, rename) })),
    undone: [],
  };
  loadInBackground(
    session,
    states.flatMap(({ id }) => session.slots.get(rename(id)) ?? []),
  );
  return session;
}
