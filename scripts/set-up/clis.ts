import { cp } from "node:fs/promises";
import { join } from "node:path";
import { installOnce, toolsFolder } from "./conda.ts";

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
    // OpenTofu looks for the same providers under its own registry's name.
    const share = (): Promise<void> =>
      cp(join(pluginFolder, "registry.terraform.io"), join(pluginFolder, "registry.opentofu.org"), { recursive: true });
    await installOnce(toolsetFolder(name as Toolset), packages, name === "current" ? share : undefined);
  }
}
