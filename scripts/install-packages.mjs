// Plain JavaScript, because it runs before anything that could compile TypeScript is installed.
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";

/** @type {(path: string) => number} */
const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (modified("node_modules/.package-lock.json") < modified("package-lock.json")) {
  const { status } = spawnSync("npm ci --ignore-scripts --include=dev --loglevel=error", {
    shell: true,
    stdio: "inherit",
  });
  if (status !== 0) {
    console.error("The npm packages could not be installed: check your connection, then run `npm ci`.");
    process.exit(1);
  }
}
