// Where a remote state really is, by the settings that decide it. Credentials are no part of that.
import { posix } from "node:path";
import type { BackendConfig } from "./backend.ts";
import type { Root } from "./root.ts";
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

/** Settings that also decide it, each with the variables that stand in for it. */
const ALSO_PLACING: Record<string, Record<string, string[]>> = {
  http: { address: ["TF_HTTP_ADDRESS"] },
  pg: { conn_str: ["PG_CONN_STR", "PGHOST", "PGPORT", "PGDATABASE"], schema_name: ["PG_SCHEMA_NAME"] },
  consul: { address: ["CONSUL_HTTP_ADDR"], datacenter: [] },
  cloud: { hostname: ["TF_CLOUD_HOSTNAME"], organization: ["TF_CLOUD_ORGANIZATION"] },
  kubernetes: {
    host: ["KUBE_HOST"],
    config_path: ["KUBE_CONFIG_PATH"],
    config_paths: ["KUBE_CONFIG_PATHS"],
    config_context: ["KUBE_CTX"],
    config_context_cluster: ["KUBE_CTX_CLUSTER"],
    namespace: ["KUBE_NAMESPACE"],
  },
};

/** Of PostgreSQL's `key = value` pairs, only those that say where. */
const shownPart = (part: string): string =>
  /^\s*\w+\s*=/.test(part)
    ? (part.match(/\b(host|port|dbname)\s*=\s*[\w.:/-]+/g) ?? []).join(" ")
    : part.replace(/\?.*/, "");

export interface Location {
  text: string;
  /** It also covers a URL's query, which can choose the state but is not shown. */
  fingerprint: string;
  /** By the first list of settings alone. Version 1 of the stored formats may know the state by this. */
  formerFingerprint: string;
}

export function locationOf(root: Pick<Root, "backend" | "env">): Location {
  const { type, config } = root.backend;
  const env = { ...process.env, ...root.env };
  const parts = PLACING.flatMap((name) => textsIn(config[name])).map(withoutCredentials);
  const more = Object.entries(ALSO_PLACING[type] ?? {})
    .flatMap(([name, variables]) =>
      config[name]
        ? PLACING.includes(name)
          ? []
          : textsIn(config[name])
        : variables.flatMap((variable) => env[variable] || []),
    )
    .map(withoutCredentials);
  const shown = [...more, ...parts].map(shownPart).filter(Boolean).join(" / ");
  return {
    text: type === "http" && shown ? shown : `${type}: ${shown || "as set by the environment"}`,
    fingerprint: shortHash(JSON.stringify([type, [...parts, ...more]])),
    formerFingerprint: shortHash(JSON.stringify([type, parts])),
  };
}

export function s3KeyOf({ key, workspace_key_prefix: prefix = "env:" }: BackendConfig, workspace: string): string {
  return workspace === "default" ? String(key) : posix.join(String(prefix), workspace, String(key));
}
