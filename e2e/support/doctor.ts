import { cpSync } from "node:fs";
import { join } from "node:path";
import type { Finding } from "../../electron/engine/doctor/check.ts";
import { statecraft } from "./clis.ts";
import { scratch } from "./scratch.ts";

/** One of the damaged cases, in a folder of its own. */
export function copyOf(name: string, folder = scratch()): string {
  cpSync(join(import.meta.dirname, "../../electron/engine/doctor/fixtures", name), folder, { recursive: true });
  return folder;
}

interface Checked {
  exitCode: number | undefined;
  problems: Finding[];
  kinds: string[];
}

export async function checkWith(home: string, folder: string, ...args: string[]): Promise<Checked> {
  const { stdout, exitCode } = await statecraft(home, folder, "check", "--json", ...args);
  const problems: Finding[] = JSON.parse(stdout).problems;
  return { exitCode, problems, kinds: problems.map(({ kind }) => kind) };
}

/** The whole folder, with a fresh data folder. */
export const check = (folder: string, ...flags: string[]): Promise<Checked> =>
  checkWith(scratch(), folder, ".", ...flags);
