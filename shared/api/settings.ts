import type { z } from "zod";
import type { preferences } from "./preferences.ts";

/** Backups, and written versions, that each state keeps unless the user says otherwise. */
export const VERSIONS_KEPT = 200;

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
