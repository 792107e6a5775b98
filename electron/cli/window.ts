import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { fail } from "../../shared/failure.ts";
import { parseNamespace } from "../../shared/namespace.ts";

const load = createRequire(import.meta.url);

/** Outside Electron, its package is the path of its program, which it downloads on first use. */
function electronProgram(): string {
  try {
    return load("electron");
  } catch (error) {
    fail(
      "system",
      (error as NodeJS.ErrnoException).code === "MODULE_NOT_FOUND"
        ? "The window needs the package electron, a peer dependency: install it beside statecraft."
        : "The window needs Electron, which could not be downloaded: check your connection, or set ELECTRON_MIRROR to a mirror in reach. The subcommands work without it.",
    );
  }
}

export async function openWindow(paths: readonly string[]): Promise<number> {
  const missing = paths.find((path) => !parseNamespace(path) && !existsSync(path));
  if (missing !== undefined) fail("not-found", `${missing} is neither a path nor a subcommand. See statecraft --help.`);
  if (process.platform === "linux" && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    fail("system", "There is no display to open the window on. The subcommands need none: see statecraft --help.");
  }
  const app = dirname(load.resolve("statecraft/package.json"));
  // Chromium refuses to start as root with its sandbox on.
  const flags = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const child = spawn(
    electronProgram(),
    [app, ...flags, ...paths.map((path) => (parseNamespace(path) ? path : resolve(path)))],
    {
      stdio: "inherit",
      // The first would make Electron act as plain Node. The second tells it that this is the user's shell's environment.
      env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined, TERM: process.env.TERM ?? "dumb" },
    },
  );
  for (const signal of ["SIGINT", "SIGTERM"] as const) process.on(signal, () => child.kill(signal));
  const [status] = await once(child, "exit");
  return status ?? 1;
}
