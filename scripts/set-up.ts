// Installs what the named job needs beyond its npm packages.

import { installClis } from "./set-up/clis.ts";
import { isInstalled } from "./set-up/conda.ts";
import { installDisplay } from "./set-up/display.ts";
import { installElectron } from "./set-up/electron.ts";
import { installActionlint, installDesktopLibraries } from "./set-up/packaging.ts";
import { installServers } from "./set-up/servers.ts";

async function installPackagingTools(): Promise<void> {
  // One job is run, which any Terraform can do. That spares macOS and Windows the old versions.
  if (!isInstalled("terraform")) await installClis();
  if (process.platform !== "linux") return;
  await installDesktopLibraries();
  await installActionlint();
}

const NEEDS = {
  app: [installElectron],
  tests: [installElectron, installClis, installDisplay],
  backends: [installElectron, installServers, installClis, installDisplay],
  packaging: [installElectron, installDisplay, installPackagingTools],
};

try {
  for (const install of NEEDS[process.argv[2] as keyof typeof NEEDS]) await install();
} catch (error) {
  console.error((error as Error).message);
  process.exit(1);
}
