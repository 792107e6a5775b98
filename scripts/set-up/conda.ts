import { existsSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import which from "which";

/** Outside the checkout, so that every clone shares one download. */
export const toolsFolder: string = process.env.STATECRAFT_TOOLS ?? join(homedir(), ".cache", "statecraft-tools");

export const isInstalled = (program: string): boolean => which.sync(program, { nothrow: true }) !== null;

export async function micromamba(command: string, args: string[]): Promise<string> {
  const { stdout } = await execa("micromamba", [command, "--override-channels", "-c", "conda-forge", ...args]);
  return stdout;
}

export async function installOnce(prefix: string, packages: string[], finish?: () => Promise<void>): Promise<void> {
  const finished = join(prefix, "installed");
  if (existsSync(finished)) return;
  if (!isInstalled("micromamba"))
    throw new Error(`The tests need ${packages.join(", ")}: install micromamba, and run again.`);
  console.log(`Installing ${packages.join(", ")}…`);
  await rm(prefix, { recursive: true, force: true });
  await micromamba("create", ["-y", "-p", prefix, ...packages]).catch(() => {
    throw new Error(
      `${packages.join(", ")} could not be installed from conda-forge: check your connection, and run again.`,
    );
  });
  await finish?.();
  await writeFile(finished, "");
}
