import { chmodSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { FuseV1Options, getCurrentFuseWire } from "@electron/fuses";
import { type Browser, expect, test } from "@playwright/test";
import { build, Platform } from "electron-builder";
import { execa } from "execa";
import { backupsIn, read, removeScratch, scratch } from "../support/scratch.ts";
import { APP_FOLDER } from "../support/window.ts";
import { type Mirror, startEmptyMirror } from "./empty-mirror.ts";
import { dragAndApply, expectMoved, projectAwaitingMove } from "./first-move.ts";
import { withWindow } from "./installed-window.ts";
import { ordinaryUser } from "./ordinary-user.ts";

const SYSTEMS: Record<string, { program: string; installers: string[] }> = {
  linux: { program: "statecraft", installers: ["AppImage", "deb"] },
  darwin: { program: "Contents/MacOS/Statecraft", installers: ["dmg"] },
  win32: { program: "Statecraft.exe", installers: ["nsis"] },
};
const system = SYSTEMS[process.platform];
if (!system) throw new Error(`Statecraft is not packaged for ${process.platform}.`);
const isLinux = process.platform === "linux";

let mirror: Mirror;
let report: string;
let program: string;

const packageInto = (output: string, ...flags: string[]) =>
  execa("npm", ["run", "package", "--", "--output", output, ...flags], {
    cwd: APP_FOLDER,
    all: true,
    reject: false,
    env: {
      ELECTRON_BUILDER_BINARIES_MIRROR: mirror.url,
      ELECTRON_BUILDER_BINARIES_ALLOW_HTTP: "true",
      ELECTRON_BUILDER_CACHE: scratch(),
    },
  });

test.beforeAll(async () => {
  mirror = await startEmptyMirror();
  const output = scratch();
  chmodSync(output, 0o755);
  const { exitCode, all } = await packageInto(output);
  expect(exitCode, all).toBe(0);
  report = all;
  program = join(/^Unpacked app: (.+)$/m.exec(report)?.[1] ?? "", system.program);
});

test.afterAll(() => {
  mirror.close();
  removeScratch();
});

test("without the installers' helpers, packaging yields the unpacked app and says what is missing", () => {
  expect(statSync(program).isFile()).toBe(true);
  expect(mirror.requested).not.toEqual([]);
  for (const installer of system.installers)
    expect(report).toContain(`${installer}: not built, because its helper could not be downloaded`);
});

test("with --require-installers, a missing helper is a failure", async () => {
  expect(await packageInto(scratch(), "--require-installers")).toMatchObject({
    exitCode: 1,
    all: expect.stringContaining("its helper could not be downloaded"),
  });
});

test("the fuses are set", async () => {
  const wire = await getCurrentFuseWire(program);
  const isOn = (fuse: keyof typeof FuseV1Options): boolean => wire[FuseV1Options[fuse]] === "1".charCodeAt(0);
  const expected = {
    RunAsNode: false,
    EnableNodeOptionsEnvironmentVariable: false,
    EnableNodeCliInspectArguments: false,
    GrantFileProtocolExtraPrivileges: false,
    OnlyLoadAppFromAsar: true,
    EnableEmbeddedAsarIntegrityValidation: true,
  };
  const fuses = Object.keys(expected) as (keyof typeof expected)[];
  expect(Object.fromEntries(fuses.map((fuse) => [fuse, isOn(fuse)]))).toEqual(expected);
});

/** What electron-builder would give an installer's helper. */
async function inputTo<Input>(installer: string, toText: (input: Input) => string): Promise<string> {
  let text = "";
  await build({
    projectDir: APP_FOLDER,
    targets: Platform.LINUX.createTarget(installer),
    prepackaged: dirname(program),
    config: { directories: { output: scratch() } },
    async effectiveOptionComputed(input: Input) {
      text = toText(input);
      // Stops before the helper is needed.
      return true;
    },
  });
  return text;
}

if (isLinux)
  test("the Linux installers are given the icon and the association, and leave the sandbox on", async () => {
    const deb = await inputTo<[string[], string]>("deb", ([args, entry]) => {
      const [mimeTypes = ""] = args.find((arg) => arg.includes("=/usr/share/mime/"))?.split("=") ?? [];
      return [...args, read(entry), read(mimeTypes)].join("\n");
    });
    expect(deb).toContain("assets/icons/512x512.png=/usr/share/icons/hicolor/512x512/apps/statecraft.png");
    expect(deb).toContain('<glob pattern="*.tfstate"/>');
    expect(deb).toContain("Exec=/opt/Statecraft/statecraft %F\n");
    const appImage = await inputTo<{ desktop: string }>("AppImage", ({ desktop }) => desktop);
    expect(appImage).toContain("Exec=AppRun %U\n");
    for (const entry of [deb, appImage]) expect(entry).toContain("MimeType=application/x-terraform-state;");
  });

/** What Linux says about each of the app's processes of one type. */
async function processFiles(browser: Browser, type: string, file: string): Promise<string> {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  return processInfo
    .filter((found) => found.type.includes(type))
    .map(({ id }) => read(`/proc/${id}/${file}`))
    .join("");
}

test("outside the checkout, an ordinary user opens a project, drags a resource and applies", async () => {
  const [project, home] = [await projectAwaitingMove(), scratch()];
  const user = ordinaryUser(project, home);
  // The user's own keychain is left alone. On Linux its module is still loaded, and finds no bus.
  const keychain = isLinux
    ? { DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(home, "no-bus")}` }
    : { STATECRAFT_KEY_STORE: "file" };
  const env = { ...user.env, ...keychain, STATECRAFT_HOME: home, TERM: "dumb" };
  const options = { ...user, env, extendEnv: false, cwd: project };

  await withWindow(program, ["--remote-debugging-port=0", "."], options, async (w, browser) => {
    await dragAndApply(w);
    if (!isLinux) return;
    expect(await processFiles(browser, "renderer", "status")).toMatch(/^NoNewPrivs:\s+1\nSeccomp:\s+2$/m);
    expect(await processFiles(browser, "NodeService", "maps")).toMatch(/app\.asar\.unpacked\/.*keyring.*\.node$/m);
    expect(statSync(backupsIn(join(project, "a"))[0] as string).uid).not.toBe(0);
  });
  await expectMoved(project);
});
