// Runs before any package is installed, so it imports none.
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";

const modified = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (modified("node_modules/.package-lock.json") < modified("package-lock.json")) {
  const { _PACOTE_NO_PREPARE_: gitSource, npm_config_global, npm_config_install_links } = process.env;
  // Without that flag, npm links the install to its temporary clone, and then deletes the clone.
  if (gitSource && npm_config_global === "true" && npm_config_install_links !== "true") {
    console.error("To install from git, use `npm install --global --install-links URL`.");
    process.exit(1);
  }
  // This also runs within `npm install --global` from git and `npm pack --dry-run`, whose flags are inherited.
  const { status } = spawnSync("npm ci --no-global --no-dry-run --ignore-scripts --include=dev --loglevel=error", {
    shell: true,
    stdio: "inherit",
  });
  if (status !== 0) {
    console.error("The npm packages could not be installed: check your connection, then run `npm ci`.");
    process.exit(1);
  }
}
