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
