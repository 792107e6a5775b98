import { cpSync, existsSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import { execa } from "execa";
import { read, removeScratch, scratch, writeFiles } from "../support/scratch.ts";
import { APP_FOLDER } from "../support/window.ts";
import { startEmptyMirror } from "./empty-mirror.ts";
import { dragAndApply, expectMoved, projectAwaitingMove } from "./first-move.ts";
import { withWindow } from "./installed-window.ts";

/** Without what `npm run` adds, which would lead back to the checkout's packages. */
const SHELL_ENV: NodeJS.ProcessEnv = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_registry)|path$)/i.test(name)),
  ),
  PATH: process.env.PATH?.split(delimiter)
    .filter((folder) => !folder.includes("node_modules"))
    .join(delimiter),
  STATECRAFT_KEY_STORE: "file",
};

const run = (cwd: string, program: string, ...args: string[]) =>
  execa(program, args, { cwd, env: SHELL_ENV, extendEnv: false });

async function tarball(): Promise<string> {
  const folder = scratch();
  await run(APP_FOLDER, "npm", "pack", "--pack-destination", folder);
  return join(folder, readdirSync(folder)[0] as string);
}

/** A repository of the working tree, so that uncommitted changes are tested too. */
async function gitUrl(): Promise<string> {
  const folder = scratch();
  const { stdout } = await run(APP_FOLDER, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
  for (const file of stdout.split("\0"))
    if (file && existsSync(join(APP_FOLDER, file))) cpSync(join(APP_FOLDER, file), join(folder, file));
  const settings = ["user.name=Test", "user.email=test@example.invalid", "commit.gpgsign=false"];
  await run(folder, "git", "init");
  await run(folder, "git", "add", ".");
  await run(folder, "git", ...settings.flatMap((setting) => ["-c", setting]), "commit", "--message=Working tree");
  return `git+${pathToFileURL(folder)}`;
}

async function installGlobally(...source: string[]): Promise<{ statecraft: string; electronPackage: string }> {
  const prefix = scratch();
  await run(scratch(), "npm", "install", "--global", "--prefix", prefix, "--prefer-offline", ...source);
  const isWindows = process.platform === "win32";
  const installed = join(prefix, isWindows ? "" : "lib", "node_modules/statecraft/package.json");
  return {
    statecraft: join(prefix, isWindows ? "statecraft.cmd" : "bin/statecraft"),
    electronPackage: dirname(createRequire(installed).resolve("electron")),
  };
}

/** In place of the download that Electron makes at its first start. */
function lendElectron(electronPackage: string): void {
  if (process.env.ELECTRON_OVERRIDE_DIST_PATH) return;
  const ours = join(APP_FOLDER, "node_modules/electron");
  symlinkSync(realpathSync(join(ours, "dist")), join(electronPackage, "dist"), "junction");
  cpSync(join(ours, "path.txt"), join(electronPackage, "path.txt"));
}

const INSTALLS = {
  "npm pack": async () => installGlobally(await tarball()),
  "a git URL": async () => installGlobally("--install-links", await gitUrl()),
};

test.afterAll(removeScratch);

test("a global install from git without --install-links stops, and names the flag", async () => {
  await expect(installGlobally(await gitUrl())).rejects.toThrow("use `npm install --global --install-links URL`");
});

for (const [name, install] of Object.entries(INSTALLS)) {
  test.describe(`installed from ${name}`, () => {
    test.describe.configure({ mode: "serial" });
    let statecraft: string;
    let electronPackage: string;

    test.beforeAll(async () => {
      ({ statecraft, electronPackage } = await install());
    });

    const optionsIn = (cwd: string, env: NodeJS.ProcessEnv = {}) => ({
      cwd,
      extendEnv: false,
      env: { ...SHELL_ENV, STATECRAFT_HOME: scratch(), ...env },
    });

    test("the subcommands read and write states, with no display and before Electron is downloaded", async () => {
      const project = await projectAwaitingMove();
      writeFiles(project, {
        "move.hcl": `migration "multi_state" "move" {
          from_dir = "a"
          to_dir   = "b"
          actions  = ["mv terraform_data.goes terraform_data.goes"]
        }\n`,
      });
      const options = optionsIn(project, { DISPLAY: "", WAYLAND_DISPLAY: "" });
      const printed = async (...args: string[]): Promise<string> => (await execa(statecraft, args, options)).stdout;
      expect(await printed("--version")).toBe(JSON.parse(read(APP_FOLDER, "package.json")).version);
      expect(await printed("list", "a")).toBe("terraform_data.goes\nterraform_data.stays");
      await printed("migrate", "move.hcl");
      await expectMoved(project);
    });

    test("when Electron cannot be downloaded, it says what to do", async () => {
      const mirror = await startEmptyMirror();
      const env = { ELECTRON_MIRROR: mirror.url, electron_config_cache: scratch(), ELECTRON_OVERRIDE_DIST_PATH: "" };
      const result = await execa(statecraft, [], { ...optionsIn(scratch(), env), reject: false });
      mirror.close();
      expect(mirror.requested).toEqual([expect.stringMatching(/electron-v.*\.zip$/)]);
      expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("set ELECTRON_MIRROR") });
    });

    test("the window opens a project, and a drag is applied", async () => {
      lendElectron(electronPackage);
      const project = await projectAwaitingMove();
      const NODE_OPTIONS = `--require ${JSON.stringify(join(import.meta.dirname, "open-debugging-port.cjs"))}`;
      await withWindow(statecraft, ["."], optionsIn(project, { NODE_OPTIONS }), dragAndApply);
      await expectMoved(project);
    });
  });
}
