import { toFailure } from "../../../shared/failure.ts";
import type { Root } from "../project/root.ts";
import { listWorkspaces } from "../project/workspaces.ts";
import { isHcp } from "../services/hcp/settings.ts";
import type { Cli } from "./cli.ts";
import { run } from "./runner.ts";

/** With input off, an init that would migrate state fails instead. */
export const initArguments = ({ backendConfig }: Root): string[] => [
  "init",
  "-no-color",
  "-input=false",
  ...backendConfig.map((setting) => `-backend-config=${setting}`),
];

/** HCP Terraform has no default workspace, and init would stop to ask for one. */
export async function workspaceForInit(cli: Cli, root: Root): Promise<string | undefined> {
  if (!isHcp(root.backend)) return undefined;
  const names = await listWorkspaces(root, async () => cli);
  return names.includes(root.selected) ? root.selected : names[0];
}

export async function init(cli: Cli, root: Root): Promise<void> {
  await run(cli.forRuns ?? cli, root.path, initArguments(root), { workspace: await workspaceForInit(cli, root) }).catch(
    (error) => {
      // By then the backend is set up, which is all that it takes to replace those addresses.
      if (!/legacy provider address|provider\s+-\/|\/-\//.test(toFailure(error).message)) throw error;
    },
  );
}
