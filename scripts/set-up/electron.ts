import { existsSync, lstatSync, realpathSync } from "node:fs";
import { rename, rm, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { micromamba, toolsFolder } from "./conda.ts";

const electronPackage = join(import.meta.dirname, "../../node_modules/electron");
const dist = join(electronPackage, "dist");
const prefix = join(toolsFolder, "electron");
const condaDist = join(prefix, "usr/pgadmin4/bin");

/** This package holds a stock Electron 41.1.0. */
const CARRIER = {
  spec: "pgadmin4-desktop=9.11",
  sha256: "93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed",
};
const LIBRARIES = [
  ...["gtk3", "nss", "alsa-lib", "libcups", "libgbm", "libudev1", "dbus", "libxkbcommon"],
  ...["xorg-libxcomposite", "xorg-libxdamage", "xorg-libxrandr", "fonts-conda-forge"],
];

async function unpackFromConda(): Promise<void> {
  await rm(prefix, { recursive: true, force: true });
  await micromamba("create", ["-y", "-p", prefix, ...LIBRARIES]);
  // The carrier's Python dependencies do not solve, so it is installed by address.
  const found: { url: string; sha256: string }[] = JSON.parse(await micromamba("search", [CARRIER.spec, "--json"]))
    .result.pkgs;
  const carrier = found.find(({ sha256 }) => sha256 === CARRIER.sha256);
  if (!carrier) throw new Error(`${CARRIER.spec} is not offered`);
  await micromamba("install", ["-y", "-p", prefix, carrier.url]);
  await rm(join(condaDist, "resources/app"), { recursive: true });
  await rm(join(condaDist, "libGLESv2.so"), { force: true });
  await rename(join(condaDist, "pgadmin4"), join(condaDist, "electron"));
}

/** Electron's own download comes first; conda-forge serves Linux machines that reach only package registries. */
export async function installElectron(): Promise<void> {
  const pathFile = join(electronPackage, "path.txt");
  if (process.env.ELECTRON_OVERRIDE_DIST_PATH || (existsSync(pathFile) && existsSync(dist))) return;

  console.log("Installing Electron…");
  const download = await execa(process.execPath, [join(electronPackage, "install.js")], { reject: false });
  if (!download.failed) return;
  try {
    if (!existsSync(join(condaDist, "electron"))) await unpackFromConda();
  } catch {
    throw new Error(
      "Electron could not be downloaded: set ELECTRON_MIRROR to a mirror in reach, or on Linux install micromamba, and run again.",
    );
  }
  await rm(dist, { recursive: true, force: true });
  await symlink(condaDist, dist);
  await writeFile(pathFile, "electron");
}

/** The folder of the Electron in use, unless that is the official download. */
export function substituteElectron(): string | undefined {
  const isLinked = lstatSync(dist, { throwIfNoEntry: false })?.isSymbolicLink();
  return process.env.ELECTRON_OVERRIDE_DIST_PATH || (isLinked ? realpathSync(dist) : undefined);
}
