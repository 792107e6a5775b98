// What outlasts a window: preferences, trust, the history as a whole, and the projects that were open.
import { fail } from "../../../shared/failure.ts";
import { preferencesIn, readSettings } from "../data/settings.ts";
import { clearHistory, historyUsage } from "../history/storage.ts";
import { openProject, rescan, tryAgain } from "../session/projects.ts";
import { changeSettings } from "../session/session.ts";
import type { Handlers } from "./handlers.ts";

export const settingsHandlers = {
  async settings({ vault }) {
    const settings = await readSettings(vault.home);
    return { preferences: await preferencesIn(settings), trusted: settings.trusted };
  },

  async setPreferences(session, changed) {
    await changeSettings(session, ({ preferences }) => ({
      preferences: { ...preferences, ...changed },
    }));
    if ("defaultCli" in changed) await tryAgain(session);
  },

  async revokeTrust(session, { path }) {
    if (session.applying) fail("refused", "An Apply is under way. Revoke trust once it has finished.");
    await changeSettings(session, ({ trusted }) => ({
      trusted: trusted.filter((folder) => folder !== path),
    }));
    await rescan(session);
  },

  historyUsage: ({ vault }) => historyUsage(vault),

  async clearHistory({ vault, applying }) {
    if (applying) fail("refused", "An Apply is under way. Clear the history once it has finished.");
    await clearHistory(vault);
  },

  /** As `open`, but the recent projects keep their order. */
  async reopenProject(session, { path }) {
    return { show: (await openProject(session, path)).show };
  },
} satisfies Partial<Handlers>;
