// Every place where a root can keep its state, each as a block that points at somewhere new.
import { randomBytes } from "node:crypto";
import { startHttpBackend } from "../../support/http-backend.ts";
import { startGcs } from "./gcs.ts";
import { HCP_TOKEN, type Hcp, startHcp } from "./hcp.ts";
import { BUCKET, runningServers } from "./servers.ts";

export interface Place {
  block: string;
  /** The workspace that exists from the start. */
  workspace: string;
  close?(): Promise<void>;
}

export const freshName = (): string => `t${randomBytes(5).toString("hex")}`;

const assignments = (settings: object): string =>
  Object.entries(settings)
    .map(([name, value]) => `    ${name} = ${JSON.stringify(value)}\n`)
    .join("");

export const backendBlock = (type: string, settings: object): string =>
  `terraform {\n  backend "${type}" {\n${assignments(settings)}  }\n}\n`;

export const s3Settings = (key: string): object => ({
  bucket: BUCKET,
  key,
  region: "us-east-1",
  use_lockfile: true,
  use_path_style: true,
  endpoints: { s3: `http://127.0.0.1:${runningServers().s3}` },
  skip_credentials_validation: true,
  skip_metadata_api_check: true,
  skip_requesting_account_id: true,
});

export const pgAddress = (): string => `postgres://tf@127.0.0.1:${runningServers().pg}/postgres?sslmode=disable`;

export function hcpBlock(
  type: "remote" | "cloud",
  { hostname }: Hcp,
  workspaces: object,
  more: object = { token: HCP_TOKEN },
): string {
  const body = `${assignments({ hostname, organization: "acme", ...more })}    workspaces {\n${assignments(workspaces)}    }\n`;
  return `terraform {\n  ${type === "cloud" ? "cloud" : 'backend "remote"'} {\n${body}  }\n}\n`;
}

export const PASSPHRASE = "correct-horse-battery-staple";

export const encryptionBlock = (passphrase = JSON.stringify(PASSPHRASE)): string => `terraform {
  encryption {
    key_provider "pbkdf2" "team" {
      passphrase = ${passphrase}
      iterations = 200000
    }
    method "aes_gcm" "team" { keys = key_provider.pbkdf2.team }
    state { method = method.aes_gcm.team }
  }
}
`;

const inBackend = (type: string, settings: object): Place => ({
  block: backendBlock(type, settings),
  workspace: "default",
});

async function onHcp(type: "remote" | "cloud", name: string, workspaces: object): Promise<Place> {
  const hcp = await startHcp();
  hcp.add(name, { tags: ["app"] });
  return { block: hcpBlock(type, hcp, workspaces), workspace: "main", close: hcp.close };
}

async function onGcs(): Promise<Place> {
  const { host, close } = await startGcs();
  // Without these, the client would look for Google's own hosts.
  Object.assign(process.env, { STORAGE_EMULATOR_HOST: host, GCE_METADATA_HOST: host });
  const settings = {
    bucket: "b",
    prefix: "app",
    access_token: "none",
    storage_custom_endpoint: `http://${host}/storage/v1/`,
  };
  return { ...inBackend("gcs", settings), close };
}

export const PLACES = {
  local: () => ({ block: "", workspace: "default" }),
  encrypted: () => ({ block: encryptionBlock(), workspace: "default" }),
  http: async () => ({ ...(await startHttpBackend()), workspace: "default" }),
  s3: () => inBackend("s3", s3Settings(`${freshName()}/app.tfstate`)),
  pg: () => inBackend("pg", { conn_str: pgAddress(), schema_name: freshName() }),
  consul: () =>
    inBackend("consul", {
      address: `127.0.0.1:${runningServers().consul}`,
      scheme: "http",
      path: `${freshName()}/app`,
    }),
  kubernetes: () => inBackend("kubernetes", { secret_suffix: freshName(), config_path: runningServers().kubeconfig }),
  gcs: onGcs,
  remote: () => onHcp("remote", "app-main", { prefix: "app-" }),
  cloud: () => onHcp("cloud", "main", { tags: ["app"] }),
} satisfies Record<string, () => Place | Promise<Place>>;
