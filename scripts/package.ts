// Builds the unpacked app, then each installer of this system whose helper can be downloaded.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { type AfterPackContext, build, type Configuration, Platform } from "electron-builder";
import { substituteElectron } from "./set-up/electron.ts";

const { values: options } = parseArgs({
  options: {
    output: { type: "string", default: "dist" },
    unpacked: { type: "boolean" },
    "require-installers": { type: "boolean" },
  },
});

function configuration(): Configuration {
  const electronDist = substituteElectron();
  return {
    directories: { output: options.output },
    ...(electronDist && { electronDist, electronVersion: readFileSync(join(electronDist, "version"), "utf8").trim() }),
  };
}

async function buildUnpacked(): Promise<{ app: string; installers: string[] }> {
  let packed: AfterPackContext | undefined;
  const afterPack = (context: AfterPackContext): void => {
    packed = context;
  };
  await build({ targets: Platform.current().createTarget("dir"), config: { ...configuration(), afterPack } });
  if (!packed) throw new Error("electron-builder packed nothing.");
  const { appOutDir, packager } = packed;
  return {
    app: process.platform === "darwin" ? join(appOutDir, `${packager.appInfo.productFilename}.app`) : appOutDir,
    installers: packager.platformSpecificBuildOptions.target as string[],
  };
}

/** These are the errors of electron-builder's HTTP client. Any other is a fault in our configuration. */
const isDownloadFailure = (error: unknown): error is Error =>
  error instanceof Error && ["RequestError", "HTTPError", "TimeoutError", "ReadError"].includes(error.name);

async function buildInstaller(installer: string, app: string): Promise<{ isBuilt: boolean; line: string }> {
  try {
    const targets = Platform.current().createTarget(installer);
    const files = await build({ targets, prepackaged: app, config: configuration() });
    return { isBuilt: true, line: `${installer}: ${files.filter((file) => !file.endsWith(".blockmap")).join(", ")}` };
  } catch (error) {
    if (!isDownloadFailure(error)) throw error;
    const line = `${installer}: not built, because its helper could not be downloaded (${error.message})`;
    return { isBuilt: false, line };
  }
}

const { app, installers } = await buildUnpacked();
const results = [];
for (const installer of options.unpacked ? [] : installers) results.push(await buildInstaller(installer, app));
console.log(["", `Unpacked app: ${app}`, ...results.map(({ line }) => line)].join("\n"));
// electron-builder overrules process.exitCode, and lingers for half a minute after a failed download.
process.exit(options["require-installers"] && results.some(({ isBuilt }) => !isBuilt) ? 1 : 0);
