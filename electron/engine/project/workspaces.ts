import { mkdir, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fail } from "../../../shared/failure.ts";
import { compareText } from "../../../shared/state/order.ts";
import { readText, unlessMissing } from "../files.ts";
import { hostOf } from "../services/connect.ts";
import { isHcp, onlyWorkspace } from "../services/hcp/settings.ts";
import { createHcpWorkspace, listHcpWorkspaces } from "../services/hcp/workspaces.ts";
import { retryingReads } from "../stores/cli-read.ts";
import type { Cli } from "../terraform/cli.ts";
import { workspaceList, workspaceNew } from "../terraform/workspace.ts";
import type { Root } from "./root.ts";
import { environmentOf, type Setup } from "./setup.ts";

export const DEFAULT_WORKSPACE = "default";

const selectionPath = (root: Setup): string => join(root.dataFolder, "environment");

const storedSelection = async (root: Setup): Promise<string> =>
  (await readText(selectionPath(root)))?.trim() || DEFAULT_WORKSPACE;

export const selectedWorkspace = async (root: Setup): Promise<string> =>
  environmentOf(root).TF_WORKSPACE || storedSelection(root);

async function storeSelection(root: Setup, name: string): Promise<void> {
  await mkdir(root.dataFolder, { recursive: true });
  await writeFile(selectionPath(root), name);
}

export async function selectWorkspace(root: Setup, name: string): Promise<void> {
  if (environmentOf(root).TF_WORKSPACE)
    fail("refused", "TF_WORKSPACE is set, and overrides any selection. Unset it first.");
  await storeSelection(root, name);
}

/** What is known to exist without asking the backend. */
export function evidentWorkspaces(root: Root): string[] {
  if (!isHcp(root.backend)) return [DEFAULT_WORKSPACE];
  const only = onlyWorkspace(root.backend, environmentOf(root));
  return only ? [only] : [];
}

export const hasWorkspaces = (root: Root): boolean =>
  isHcp(root.backend) ? evidentWorkspaces(root).length === 0 : !/^(http|terragrunt)$/.test(root.backend.type);

export function checkWorkspaceName(name: string): void {
  if (name === "") fail("bad-request", "A workspace needs a name.");
  // Terraform's rule is that a name must be the same once escaped for a URL path.
  if (!/^[\w.~$&+=:@-]+$/.test(name) || /^\.\.?$/.test(name)) {
    fail("bad-request", `"${name}" cannot name a workspace: use letters, digits, - and _, and nothing like a path.`);
  }
}

/** Default first, the rest sorted. */
export async function listWorkspaces(root: Root, cli: () => Promise<Cli>, signal?: AbortSignal): Promise<string[]> {
  const { local } = root.backend;
  if (!hasWorkspaces(root)) return evidentWorkspaces(root);
  const entries = local && ((await unlessMissing(readdir(local.workspaceFolder, { withFileTypes: true }))) ?? []);
  const ask = async (): Promise<string[]> =>
    isHcp(root.backend)
      ? listHcpWorkspaces(await hostOf(root, await cli()))
      : workspaceList(await cli(), root.path, signal);
  const names = entries
    ? [DEFAULT_WORKSPACE, ...entries.filter((entry) => entry.isDirectory()).map(({ name }) => name)]
    : await retryingReads(ask, signal);
  return [...new Set(names)].sort(
    (a, b) => Number(b === DEFAULT_WORKSPACE) - Number(a === DEFAULT_WORKSPACE) || compareText(a, b),
  );
}

export async function createWorkspace(root: Root, name: string, cli: () => Promise<Cli>): Promise<void> {
  checkWorkspaceName(name);
  if (!hasWorkspaces(root))
    fail("refused", `This ${root.backend.type} backend holds one state, and has no workspaces.`);
  if ((await listWorkspaces(root, cli)).includes(name)) fail("occupied", `The workspace ${name} already exists.`);
  const { local } = root.backend;
  if (local) {
    await mkdir(join(local.workspaceFolder, name), { recursive: true });
    return;
  }
  if (isHcp(root.backend)) return createHcpWorkspace(await hostOf(root, await cli()), name);
  // The user's next run must not land in a workspace that they did not select.
  const selected = await storedSelection(root);
  await workspaceNew(await cli(), root.path, name).finally(() => storeSelection(root, selected));
}
