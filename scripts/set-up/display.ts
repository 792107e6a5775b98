import { execa } from "execa";
import { isInstalled } from "./conda.ts";

export const usesXvfb: boolean = process.platform === "linux";

export async function installDisplay(): Promise<void> {
  if (!usesXvfb || (isInstalled("xvfb-run") && isInstalled("xauth"))) return;
  const asRoot = (args: string[]) => (process.getuid?.() === 0 ? execa("env", args) : execa("sudo", ["-n", ...args]));
  try {
    console.log("Installing Xvfb…");
    await asRoot(["apt-get", "update"]);
    await asRoot(["apt-get", "install", "-y", "xvfb", "xauth"]);
  } catch {
    throw new Error("The tests need Xvfb: run `sudo apt-get install xvfb xauth`, or your system's equivalent.");
  }
}
