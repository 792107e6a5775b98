import type { CliKind } from "../../../shared/api/overview.ts";
import { fail } from "../../../shared/failure.ts";
import type { OpenState } from "../apply/proposal.ts";
import { readSettings } from "../data/settings.ts";
import type { Vault } from "../data/vault.ts";
import { listFolder, realPath } from "../files.ts";
import { readAndKeep } from "../history/keep.ts";
import { cliForRoot } from "../terraform/find-cli.ts";
import { isConfigurationFile } from "./blocks.ts";
import type { Root } from "./root.ts";
import { setupsOf } from "./setup.ts";
import type { Site } from "./site.ts";
import { storeAt } from "./store-at.ts";
import { readPreparedRoot } from "./terragrunt/prepare.ts";
import { checkWorkspaceName, evidentWorkspaces, hasWorkspaces, listWorkspaces } from "./workspaces.ts";

export interface Locator {
  workspace?: string;
  cli?: CliKind;
}

/** Naming a root is consent to run its CLI, as running terraform there would be. */
export async function namedRoot(home: string, given: string, cli: CliKind | undefined): Promise<Root> {
  const path = await realPath(given);
  if (
    !(await listFolder(path)).some(
      (name) => isConfigurationFile(name) || /^(terraform\.tfstate|terragrunt\.hcl)/.test(name),
    )
  ) {
    fail("not-found", `${given} is not a root: it has no .tf files and no state.`);
  }
  const settings = (await readSettings(home)).roots[path];
  return readPreparedRoot(setupsOf(home, path, { ...settings, cli: cli ?? settings?.cli })[0]);
}

export async function openWorkspace(vault: Vault, given: string, { workspace, cli }: Locator): Promise<OpenState> {
  const root = await namedRoot(vault.home, given, cli);
  const site: Site = {
    root,
    workspace: workspace ?? (hasWorkspaces(root) ? root.selected : (evidentWorkspaces(root)[0] ?? "")),
    cli: (otherwise) => cliForRoot(root, otherwise),
  };
  const name = site.workspace;
  checkWorkspaceName(name);
  const known = evidentWorkspaces(root).includes(name) ? [name] : await listWorkspaces(root, site.cli);
  if (!known.includes(name)) fail("not-found", `${given} has no workspace named ${name}. It has ${known.join(", ")}.`);
  const store = await storeAt(site);
  const reading = await readAndKeep(vault, store);
  return {
    label: `${given} / ${name}`,
    project: root.path,
    store,
    reading,
    site: { ...site, isEncrypted: () => reading.encrypted },
  };
}
