import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fail } from "../../../shared/failure.ts";

/** The user's data folder, which the window and the command line share. */
export function homeFolder(): string {
  const { STATECRAFT_HOME, LOCALAPPDATA, XDG_DATA_HOME } = process.env;
  if (STATECRAFT_HOME) return resolve(STATECRAFT_HOME);
  if (process.platform === "darwin") return join(homedir(), "Library", "Application Support", "Statecraft");
  if (process.platform === "win32") return join(LOCALAPPDATA || join(homedir(), "AppData", "Local"), "Statecraft");
  return join(XDG_DATA_HOME || join(homedir(), ".local", "share"), "statecraft");
}

export function expectVersion(what: string, found: unknown, known: number): void {
  if (found !== known) {
    fail(
      "unreadable",
      `${what} has format ${found}, but this Statecraft reads format ${known}. Use a newer Statecraft.`,
    );
  }
}
