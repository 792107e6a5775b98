import { join } from "node:path";
import { execa } from "execa";
import { aptInstall } from "./apt.ts";
import { installOnce, toolsFolder } from "./conda.ts";

const lintPrefix = join(toolsFolder, "actionlint");

export const actionlint: string = join(lintPrefix, "bin/actionlint");
export const shellcheck: string = join(lintPrefix, "bin/shellcheck");

export const installActionlint = (): Promise<void> => installOnce(lintPrefix, ["actionlint", "shellcheck"]);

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
  if (missing.length > 0) await aptInstall(missing);
}
