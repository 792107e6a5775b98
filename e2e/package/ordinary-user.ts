// Under root, Chromium's sandbox is off and file permissions mean nothing, so the app is handed to `nobody`.
import { chmodSync, copyFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { execaSync } from "execa";
import which from "which";
import { scratch } from "../support/scratch.ts";

const NOBODY = 65_534;

export interface User {
  uid?: number;
  gid?: number;
  env: NodeJS.ProcessEnv;
}

export function ordinaryUser(...owned: string[]): User {
  if (process.getuid?.() !== 0) return { env: process.env };
  const home = scratch();
  // Root's own copies are in folders that nobody else may enter.
  const { DISPLAY, XAUTHORITY = "", TF_CLI_CONFIG_FILE = "" } = process.env;
  const copy = (path: string): string => {
    copyFileSync(path, join(home, basename(path)));
    return join(home, basename(path));
  };
  chmodSync(copy(which.sync("terraform")), 0o755);
  const env = {
    HOME: home,
    PATH: [home, "/usr/bin", "/bin"].join(delimiter),
    DISPLAY,
    XAUTHORITY: copy(XAUTHORITY),
    TF_CLI_CONFIG_FILE: copy(TF_CLI_CONFIG_FILE),
  };
  execaSync("chown", ["-R", `${NOBODY}:${NOBODY}`, home, ...owned]);
  return { uid: NOBODY, gid: NOBODY, env };
}
