import { basename, join } from "node:path";
import { cliBackendStore } from "../stores/cli-backend.ts";
import { fetchHttpState, httpLocation } from "../stores/http-stored.ts";
import { localFileStore } from "../stores/local-file.ts";
import type { Store } from "../stores/store.ts";
import type { Cli } from "../terraform/runner.ts";
import type { Root } from "./root.ts";
import { DEFAULT_WORKSPACE } from "./workspaces.ts";

export async function workspaceStore(
  { path, backend, uses }: Root,
  workspace: string,
  cli: () => Promise<Cli>,
): Promise<Store> {
  const { local, type, config } = backend;
  if (local) {
    const workspaceFolder = workspace === DEFAULT_WORKSPACE ? undefined : join(local.workspaceFolder, workspace);
    const file = workspaceFolder ? join(workspaceFolder, "terraform.tfstate") : local.defaultPath;
    return localFileStore(file, { workspaceFolder, forTerraform: uses === "terraform" });
  }
  const address = type === "http" ? httpLocation(config) : undefined;
  return cliBackendStore({
    root: path,
    workspace,
    cli,
    location: address ?? `${type} backend of ${basename(path)}, workspace ${workspace}`,
    fetchStored: address ? (signal) => fetchHttpState(config, signal) : undefined,
  });
}
