// Where a remote state really is, by the settings that decide it. Credentials are no part of that.
import { posix } from "node:path";
import type { BackendConfig, ResolvedBackend } from "./backend.ts";
import { shortHash } from "./setup.ts";

const PLACING = [
  ...[
    "hostname",
    "organization",
    "address",
    "conn_str",
    "host",
    "config_context",
    "endpoint",
    "endpoints",
    "storage_custom_endpoint",
  ],
  ...["storage_account_name", "container_name", "bucket", "namespace", "schema_name", "table_name"],
  ...["workspace_key_prefix", "prefix", "path", "key", "secret_suffix", "workspaces"],
];

const textsIn = (value: unknown): string[] =>
  typeof value === "string" ? [value] : typeof value === "object" ? Object.values(value ?? {}).flatMap(textsIn) : [];

const withoutCredentials = (text: string): string =>
  text.replace(/(:\/\/)[^/]*@/, "$1").replace(/\b\w*(password|token|secret|sig\w*)=('[^']*'|[^\s&]*)/gi, "");

/** The fingerprint also covers a URL's query, which can choose the state but is not shown. */
export function locationOf({ type, config }: ResolvedBackend): { text: string; fingerprint: string } {
  const parts = PLACING.flatMap((name) => textsIn(config[name])).map(withoutCredentials);
  const shown = parts
    .map((part) => part.replace(/\?.*/, ""))
    .filter(Boolean)
    .join(" / ");
  return {
    text: type === "http" && shown ? shown : `${type}: ${shown || "as set by the environment"}`,
    fingerprint: shortHash(JSON.stringify([type, parts])),
  };
}

export function s3KeyOf({ key, workspace_key_prefix: prefix = "env:" }: BackendConfig, workspace: string): string {
  return workspace === "default" ? String(key) : posix.join(String(prefix), workspace, String(key));
}
