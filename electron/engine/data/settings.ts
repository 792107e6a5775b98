import { join } from "node:path";
import type { RootSettings } from "../../../shared/api/roots.ts";
import type { Preferences } from "../../../shared/api/settings.ts";
import { fail } from "../../../shared/failure.ts";
import { installFile, readText } from "../files.ts";
import { expectVersion } from "./home.ts";

export interface Settings {
  version: 1;
  recents: string[];
  trusted: string[];
  /** State IDs. */
  readOnly: string[];
  /** By root. */
  roots: Record<string, RootSettings>;
  preferences?: Preferences;
}

export const DEFAULT_SETTINGS: Settings = { version: 1, recents: [], trusted: [], readOnly: [], roots: {} };

const pathIn = (home: string): string => join(home, "settings.json");

export async function readSettings(home: string): Promise<Settings> {
  const text = await readText(pathIn(home));
  let stored: Partial<Settings>;
  try {
    stored = text === undefined ? DEFAULT_SETTINGS : JSON.parse(text);
  } catch {
    fail("unreadable", `${pathIn(home)} is not valid JSON. Correct it, or delete it to start afresh.`);
  }
  expectVersion(pathIn(home), stored.version, 1);
  return { ...DEFAULT_SETTINGS, ...stored };
}

/** The file can be edited by hand, and a value that makes no sense there counts as not set. */
export async function preferencesIn({ preferences: stored }: Settings): Promise<Preferences> {
  if (!stored) return {};
  // Loading zod is a tenth of a small command's time.
  const { theme, defaultCli, versionsKept } = (await import("../../../shared/api/preferences.ts")).preferences.shape;
  return {
    theme: theme.safeParse(stored.theme).data,
    defaultCli: defaultCli.safeParse(stored.defaultCli).data,
    versionsKept: versionsKept.safeParse(stored.versionsKept).data,
  };
}

/** `undefined` while the settings cannot be read. */
export const readPreferences = (home: string): Promise<Preferences | undefined> =>
  readSettings(home).then(preferencesIn, () => undefined);

let lastUpdate: Promise<unknown> = Promise.resolve();

export function updateSettings(home: string, update: (settings: Settings) => Partial<Settings>): Promise<Settings> {
  const result = lastUpdate.then(async () => {
    const before = await readSettings(home);
    const after = { ...before, ...update(before) };
    await installFile(pathIn(home), [Buffer.from(`${JSON.stringify(after, null, 2)}\n`)]);
    return after;
  });
  lastUpdate = result.catch(() => {});
  return result;
}
