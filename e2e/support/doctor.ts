import { cpSync } from "node:fs";
import { join } from "node:path";
import type { Finding } from "../../electron/engine/doctor/check.ts";
import { damageProblem } from "../../shared/doctor/damage/problem.ts";
import { type Recovery, recover } from "../../shared/doctor/damage/recover.ts";
import { changesFor } from "../../shared/doctor/examine.ts";
import type { Problem, Staging } from "../../shared/doctor/problem.ts";
import { encode } from "../../shared/json/text.ts";
import { finalOf, planOf } from "./changes.ts";
import { statecraft } from "./clis.ts";
import { scratch } from "./scratch.ts";
import { parse, print } from "./states.ts";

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

interface Diagnosis extends Problem {
  recovery: Recovery;
  stagings: Staging[];
  /** The text that a repair would write; by default, the first. */
  repaired(repair?: Staging): string;
}

export function diagnose(damaged: string | Uint8Array, backup?: string): Diagnosis {
  const recovery = recover(typeof damaged === "string" ? encode(damaged) : damaged) as Recovery;
  const backups = backup ? [{ name: "the backup", document: parse(backup), isOfARun: true }] : [];
  const problem = damageProblem("s", recovery, { backups });
  const stagings = problem.repairs.filter((repair) => repair.kind === "stage");
  const repaired = (repair = stagings[0] as Staging): string => {
    const bases = { s: { ...recovery.document, damage: "hash" } };
    const plan = planOf(bases, changesFor("s", repair.actions()));
    const [fault] = [...plan.faults, ...plan.troubles.values()];
    if (fault) throw new Error(fault.message);
    return print(finalOf(bases, plan, "s"));
  };
  return { ...problem, recovery, stagings, repaired };
}
