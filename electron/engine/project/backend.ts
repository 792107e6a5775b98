// Joins the backend block with what `init` recorded, which includes -backend-config values.
import { stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { fail } from "../../../shared/failure.ts";
import { readText, unlessMissing } from "../files.ts";
import type { Configuration } from "./configuration.ts";
import type { Setup } from "./setup.ts";

/** May hold credentials, so it never leaves the engine. */
export type BackendConfig = Record<string, unknown>;

export interface BackendRecord {
  terraform_version?: string;
  backend?: { type?: string; config?: BackendConfig };
  /** Before 0.9 this file was a cached copy of the remote state. */
  remote?: { type?: string };
  modules?: unknown[];
  /** Only where a real state has been put there by mistake. */
  resources?: unknown[];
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

export const recordPath = ({ dataFolder }: Setup): string => join(dataFolder, "terraform.tfstate");

const LARGEST_RECORD = 64 << 20;

export async function readBackendRecord(root: Setup): Promise<BackendRecord> {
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

/** Terraform refuses to run while the code and the last init disagree, and a state read then would be the wrong one. */
function expectAgreement({ backend }: Configuration, { backend: recorded }: BackendRecord): void {
  if (!recorded?.type) return;
  const settings = Object.entries(recorded.config ?? {});
  const isSameLocal = backend
    ? settings.every(([name, value]) => value !== null || !backend.attributes.has(name))
    : settings.every(([, value]) => value === null);
  if (recorded.type === (backend?.type ?? "local") && (recorded.type !== "local" || isSameLocal)) return;
  fail(
    "unreadable",
    `The backend has changed since the last init, which used "${recorded.type}". Run \`init -migrate-state\` or \`init -reconfigure\` yourself, or change it back.`,
  );
}

export function resolveBackend(root: string, configuration: Configuration, record: BackendRecord): ResolvedBackend {
  expectAgreement(configuration, record);
  const type = configuration.backend?.type ?? "local";
  // Until the next init, the state is where the last one put it.
  const recorded = Object.entries(record.backend?.config ?? {}).filter(([, value]) => value !== null);
  const config = Object.fromEntries([...(configuration.backend?.attributes ?? []), ...recorded]);
  return { type, config, local: type === "local" ? localLayout(root, config) : undefined };
}
