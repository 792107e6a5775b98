import { aptInstall } from "./apt.ts";
import { isInstalled } from "./conda.ts";

export const usesXvfb: boolean = process.platform === "linux";

export async function installDisplay(): Promise<void> {
  if (!usesXvfb || (isInstalled("xvfb-run") && isInstalled("xauth"))) return;
  await aptInstall(["xvfb", "xauth"]);
}
