import { existsSync } from "node:fs";
import { cp, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { isInstalled, micromamba, toolsFolder } from "./conda.ts";

const provider = (name: string): string => `terraform-provider-${name}`;

/** One conda environment each, since they all have a program named terraform. */
const ENVIRONMENTS = {
  current: ["terraform=1.15.5", "opentofu=1.11.5", ...["null", "random", "local", "tls"].map(provider)],
  "1.5": ["terraform=1.5.7"],
  "0.13": ["terraform=0.13.7"],
  "0.12": ["terraform=0.12.31", provider("null=2.1.2")],
  "0.11": ["terraform=0.11.14", provider("null=2.1.2")],
};

export type Toolset = keyof typeof ENVIRONMENTS;

export const toolsetFolder = (name: Toolset): string => join(toolsFolder, `terraform-${name}`);

export const pluginFolder: string = join(toolsetFolder("current"), "plugins");

export async function installClis(): Promise<void> {
  for (const [name, packages] of Object.entries(ENVIRONMENTS)) {
    const prefix = toolsetFolder(name as Toolset);
    const finished = join(prefix, "installed");
    if (existsSync(finished)) continue;
    if (!isInstalled("micromamba"))
      throw new Error("The tests need several versions of Terraform: install micromamba, and run again.");
    console.log(`Installing ${packages.join(", ")}…`);
    await rm(prefix, { recursive: true, force: true });
    await micromamba("create", ["-y", "-p", prefix, ...packages]).catch(() => {
      throw new Error(
        `${packages.join(", ")} could not be installed from conda-forge: check your connection, and run again.`,
      );
    });
    // OpenTofu looks for the same providers under its own registry's name.
    if (name === "current")
      await cp(join(pluginFolder, "registry.terraform.io"), join(pluginFolder, "registry.opentofu.org"), {
        recursive: true,
      });
    await writeFile(finished, "");
  }
}
