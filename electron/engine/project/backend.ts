// Joins the backend block with what `init` recorded, which includes -backend-config values.
import { stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { fail } from "../../../shared/failure.ts";
import { readText, unlessMissing } from "../files.ts";
import type { Configuration } from "./configuration.ts";

/** May hold credentials, so it never leaves the engine. */
export type BackendConfig = Record<string, unknown>;

export interface BackendRecord {
  terraform_version?: string;
  backend?: { type?: string; config?: BackendConfig };
  /** Before 0.9 this file was a cached copy of the remote state. */
  remote?: { type?: string };
  modules?: unknown[];
}

export interface LocalLayout {
  defaultPath: string;
  workspaceFolder: string;
}

export interface ResolvedBackend {
  type: string;
  config: BackendConfig;
  local?: LocalLayout;
}

export const dataFolder = (root: string): string => resolve(root, process.env.TF_DATA_DIR || ".terraform");

export const recordPath = (root: string): string => join(dataFolder(root), "terraform.tfstate");

const LARGEST_RECORD = 64 << 20;

export async function readBackendRecord(root: string): Promise<BackendRecord> {
  const size = (await unlessMissing(stat(recordPath(root))))?.size ?? 0;
  try {
    return (size <= LARGEST_RECORD && JSON.parse((await readText(recordPath(root))) ?? "")) || {};
  } catch {
    return {};
  }
}

function localLayout(root: string, config: BackendConfig): LocalLayout {
  const setting = (name: string): string | undefined => {
    if (!(name in config)) return undefined;
    if (config[name] === undefined)
      fail("init-required", `The local backend's ${name} is computed, so it is unknown until init has run.`);
    return String(config[name]);
  };
  const path = setting("path");
  const [workspaceDir, environmentDir] = [setting("workspace_dir"), setting("environment_dir")];
  if (path === "") fail("unreadable", 'The local backend\'s "path" is empty. Name a file, or leave the setting out.');
  if (workspaceDir !== undefined && environmentDir !== undefined) {
    fail(
      "unreadable",
      'The local backend sets both "workspace_dir" and its older name "environment_dir". Keep only "workspace_dir".',
    );
  }
  return {
    defaultPath: resolve(root, path ?? "terraform.tfstate"),
    workspaceFolder: resolve(root, workspaceDir || environmentDir || "terraform.tfstate.d"),
  };
}

export function resolveBackend(root: string, { backend }: Configuration, record: BackendRecord): ResolvedBackend {
  const type = backend?.type ?? "local";
  // Until the next init, the state is where the last one put it.
  const recorded = backend && record.backend?.type === type ? Object.entries(record.backend.config ?? {}) : [];
  const config = Object.fromEntries([
    ...(backend?.attributes ?? []),
    ...recorded.filter(([, value]) => value !== null),
  ]);
  return { type, config, local: type === "local" ? localLayout(root, config) : undefined };
}
