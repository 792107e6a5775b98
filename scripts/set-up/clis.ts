import { existsSync } from "node:fs";
import { join } from "node:path";
import { isInstalled, micromamba, toolsFolder } from "./conda.ts";

const PACKAGES = ["terraform=1.15.5", "opentofu=1.11.5"];
const PROGRAMS = ["terraform", "tofu"];
const prefix = join(toolsFolder, "clis");

export const cliFolder: string = join(prefix, "bin");

/** Prefers the pinned versions, and settles for those on the PATH. */
export async function installClis(): Promise<void> {
  if (PROGRAMS.every((program) => existsSync(join(cliFolder, program)))) return;
  try {
    console.log("Installing terraform and tofu…");
    await micromamba("create", ["-y", "-p", prefix, ...PACKAGES]);
  } catch {
    const missing = PROGRAMS.filter((program) => !isInstalled(program));
    if (missing.length === 0) return;
    throw new Error(`The tests need ${missing.join(" and ")} on the PATH: install that, or micromamba, and run again.`);
  }
}
