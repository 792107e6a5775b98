import { execa } from "execa";

const asRoot = (args: string[]) => (process.getuid?.() === 0 ? execa("env", args) : execa("sudo", ["-n", ...args]));

export async function aptInstall(packages: string[]): Promise<void> {
  try {
    console.log(`Installing ${packages.join(", ")}…`);
    await asRoot(["apt-get", "update"]);
    await asRoot(["apt-get", "install", "-y", "--no-install-recommends", ...packages]);
  } catch {
    throw new Error(
      `The tests need more: run \`sudo apt-get install ${packages.join(" ")}\`, or your system's equivalent.`,
    );
  }
}
