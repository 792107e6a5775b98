// Finds the one state that a command line names: a file, or a workspace of a root's folder.
import { stat } from "node:fs/promises";
import type { CliKind } from "../../shared/api/overview.ts";
import { fail } from "../../shared/failure.ts";
import type { OpenState } from "./apply/proposal.ts";
import { readSettings } from "./data/settings.ts";
import type { Vault } from "./data/vault.ts";
import { listFolder, realPath, unlessMissing } from "./files.ts";
import { readAndKeep } from "./history/keep.ts";
import { openFile } from "./stores/open-file.ts";

export interface Locator {
  workspace?: string;
  cli?: CliKind;
}

async function openWorkspace(vault: Vault, given: string, { workspace, cli: chosen }: Locator): Promise<OpenState> {
  // A plain file needs none of this, and is listed the quicker for not loading it.
  const [{ isConfigurationFile }, { readRoot }, { workspaceStore }, workspaces, { cliForRoot }] = await Promise.all([
    import("./project/configuration.ts"),
    import("./project/root.ts"),
    import("./project/workspace-store.ts"),
    import("./project/workspaces.ts"),
    import("./terraform/find-cli.ts"),
  ]);
  const path = await realPath(given);
  if (!(await listFolder(path)).some((name) => isConfigurationFile(name) || name.startsWith("terraform.tfstate"))) {
    fail("not-found", `${given} is not a root: it has no .tf files and no state.`);
  }
  const root = await readRoot(path);
  const name = workspace ?? root.selected;
  workspaces.checkWorkspaceName(name);
  // Naming a root is consent to run its CLI, as running terraform there would be.
  const cli = async () => cliForRoot(chosen ?? root.uses ?? (await readSettings(vault.home)).cli[path]);
  const known = name === workspaces.DEFAULT_WORKSPACE ? [name] : await workspaces.listWorkspaces(root, cli);
  if (!known.includes(name)) fail("not-found", `${given} has no workspace named ${name}. It has ${known.join(", ")}.`);
  const store = await workspaceStore(root, name, cli);
  return { label: `${given} / ${name}`, project: path, store, reading: await readAndKeep(vault, store) };
}

export async function locateState(vault: Vault, given: string, locator: Locator): Promise<OpenState> {
  const stats = (await unlessMissing(stat(given))) ?? fail("not-found", `${given} does not exist.`);
  if (stats.isDirectory()) return openWorkspace(vault, given, locator);
  if (locator.workspace !== undefined)
    fail("bad-request", `--workspace goes with a root's folder, but ${given} is a file.`);
  return openFile(given, given);
}
