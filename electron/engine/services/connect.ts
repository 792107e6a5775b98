// Reaches a root's backend directly. Holding a `Cli` for the root is what shows that the user trusts it.
import type { Root } from "../project/root.ts";
import type { Cli } from "../terraform/cli.ts";
import { cliEnvironment } from "../terraform/environment.ts";
import { rememberBriefly } from "../terraform/remember.ts";
import { hcpSettings, isHcp } from "./hcp/settings.ts";
import type { Host } from "./hcp/workspaces.ts";
import type { Access, Service } from "./service.ts";

/** Each client is loaded when it is first needed: together they would double the time to start. */
const SERVICES = new Map<string, (access: Access) => Promise<Service>>([
  ["http", async (access) => (await import("./http.ts")).httpService(access)],
  ["s3", async (access) => (await import("./s3.ts")).s3Service(access)],
  ["pg", async (access) => (await import("./pg.ts")).pgService(access)],
  ["consul", async (access) => (await import("./consul.ts")).consulService(access)],
  ["kubernetes", async (access) => (await import("./kubernetes/backend.ts")).kubernetesService(access)],
]);

const accessOf = async (root: Root, cli: Cli): Promise<Access> => ({
  config: root.backend.config,
  env: await cliEnvironment(cli, root.path),
  folder: root.workingFolder,
});

export async function hostOf(root: Root, cli: Cli): Promise<Host> {
  const access = await accessOf(root, cli);
  const settings = hcpSettings(root.backend, access.env);
  const api = await rememberBriefly([settings.hostname, access.config.token, access.env], async () =>
    (await import("./hcp/api.ts")).connectHcp(access, settings.hostname),
  );
  return { api, settings };
}

export async function serviceOf(root: Root, cli: Cli): Promise<Service> {
  if (isHcp(root.backend)) return (await import("./hcp/service.ts")).hcpService(await hostOf(root, cli));
  const connect = SERVICES.get(root.backend.type);
  if (!connect) return {};
  const access = await accessOf(root, cli);
  return rememberBriefly([root.backend.type, access], () => connect(access));
}
