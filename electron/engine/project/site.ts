import { join } from "node:path";
import type { CliKind } from "../../../shared/api/overview.ts";
import { fail } from "../../../shared/failure.ts";
import { stepsForDamagedRemote } from "../doctor/remote-steps.ts";
import { cliBackendStore } from "../stores/cli-backend.ts";
import { fetchHttpState } from "../stores/http-stored.ts";
import { localFileStore } from "../stores/local-file.ts";
import type { Store } from "../stores/store.ts";
import type { Cli } from "../terraform/runner.ts";
import { locationOf } from "./location.ts";
import { type Root, readRoot } from "./root.ts";
import { environmentOf } from "./setup.ts";
import { DEFAULT_WORKSPACE } from "./workspaces.ts";

/** A workspace of a root, and the way to run Terraform on it. */
export interface Site {
  root: Root;
  workspace: string;
  /** Fails while the root is untrusted, or its CLI is unclear or missing. */
  cli(otherwise?: CliKind): Promise<Cli>;
}

export const backendPrefix = (root: string): string => `backend:${root}#`;

/** Someone may have run init for another environment since the state was read. */
export async function expectSameBackend(root: Root): Promise<void> {
  const [was, now] = [locationOf(root.backend), locationOf((await readRoot(root)).backend)];
  if (now.fingerprint !== was.fingerprint)
    fail("changed", `This root's backend was ${was.text}, and is now ${now.text}.`);
}

export async function storeAt({ root, workspace, cli }: Site): Promise<Store> {
  const { local, type, config } = root.backend;
  if (local) {
    const workspaceFolder = workspace === DEFAULT_WORKSPACE ? undefined : join(local.workspaceFolder, workspace);
    const file = workspaceFolder ? join(workspaceFolder, "terraform.tfstate") : local.defaultPath;
    return localFileStore(file, { workspaceFolder, forTerraform: root.uses === "terraform" });
  }
  const { text, fingerprint } = locationOf(root.backend);
  return cliBackendStore({
    id: `${backendPrefix(root.path)}${fingerprint}#${workspace}`,
    root: root.path,
    whenDamaged: stepsForDamagedRemote(root, workspace),
    workspace,
    cli: () => expectSameBackend(root).then(() => cli()),
    location: workspace === DEFAULT_WORKSPACE ? text : `${text}, workspace ${workspace}`,
    fetchStored: type === "http" ? (signal) => fetchHttpState(config, environmentOf(root), signal) : undefined,
  });
}
