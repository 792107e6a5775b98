import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { fail } from "../../shared/failure.ts";

export async function openWindow(paths: readonly string[]): Promise<number> {
  const missing = paths.find((path) => !existsSync(path));
  if (missing !== undefined) fail("not-found", `${missing} is neither a path nor a subcommand. See statecraft --help.`);
  if (process.platform === "linux" && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    fail("system", "There is no display to open the window on. The subcommands need none: see statecraft --help.");
  }
  const require = createRequire(import.meta.url);
  // Outside Electron, this package is the path of its program.
  const electron: string = require("electron");
  const app = dirname(require.resolve("statecraft/package.json"));
  // Chromium refuses to start as root with its sandbox on.
  const flags = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const child = spawn(electron, [app, ...flags, ...paths.map((path) => resolve(path))], {
    stdio: "inherit",
    // The first would make Electron act as plain Node. The second tells it that this is the user's shell's environment.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined, TERM: process.env.TERM ?? "dumb" },
  });
  for (const signal of ["SIGINT", "SIGTERM"] as const) process.on(signal, () => child.kill(signal));
  const [status] = await once(child, "exit");
  return status ?? 1;
}
