import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { micromamba, toolsFolder } from "./conda.ts";

const lintPrefix = join(toolsFolder, "actionlint");

export const actionlint: string = join(lintPrefix, "bin/actionlint");
export const shellcheck: string = join(lintPrefix, "bin/shellcheck");

export async function installActionlint(): Promise<void> {
  if (existsSync(actionlint) && existsSync(shellcheck)) return;
  console.log("Installing actionlint…");
  await rm(lintPrefix, { recursive: true, force: true });
  await micromamba("create", ["-y", "-p", lintPrefix, "actionlint", "shellcheck"]).catch(() => {
    throw new Error("actionlint could not be installed from conda-forge: install micromamba, and run again.");
  });
}

/** The Debian package that holds each library. */
const DESKTOP_LIBRARIES = {
  "libgtk-3.so.0": "libgtk-3-0",
  "libnss3.so": "libnss3",
  "libasound.so.2": "libasound2",
  "libgbm.so.1": "libgbm1",
};

/** A packaged app uses the system's libraries, which a server may lack. */
export async function installDesktopLibraries(): Promise<void> {
  const { stdout: present } = await execa("/sbin/ldconfig", ["-p"]);
  const missing = Object.entries(DESKTOP_LIBRARIES).flatMap(([file, name]) => (present.includes(file) ? [] : [name]));
  if (missing.length === 0) return;
  const asRoot = (args: string[]) => (process.getuid?.() === 0 ? execa("env", args) : execa("sudo", ["-n", ...args]));
  try {
    console.log(`Installing ${missing.join(", ")}…`);
    await asRoot(["apt-get", "update"]);
    await asRoot(["apt-get", "install", "-y", "--no-install-recommends", ...missing]);
  } catch {
    throw new Error(`Run \`sudo apt-get install ${missing.join(" ")}\`, or your system's equivalent.`);
  }
}
