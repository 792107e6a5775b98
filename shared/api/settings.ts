import { z } from "zod";

/** Backups, and written versions, that each state keeps unless the user says otherwise. */
export const VERSIONS_KEPT = 200;

/** What the user chooses for the whole app. It is stored as it is, in `settings.json`. */
export const preferences = z.object({
  /** Absent, it follows the system. */
  theme: z.enum(["light", "dark"]).optional(),
  /** For roots whose files point to neither. Absent, the user is asked. */
  defaultCli: z.enum(["terraform", "tofu"]).optional(),
  versionsKept: z.number().int().min(10).optional(),
});

export type Preferences = z.infer<typeof preferences>;

export interface SettingsView {
  preferences: Preferences;
  trusted: string[];
}

export interface HistoryUsage {
  folder: string;
  bytes: number;
  snapshots: number;
}
