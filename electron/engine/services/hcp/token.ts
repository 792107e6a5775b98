// Finds a host's token where Terraform would, in Terraform's order.
import { homedir } from "node:os";
import { join } from "node:path";
import { domainToASCII } from "node:url";
import { execa } from "execa";
import { fail } from "../../../../shared/failure.ts";
import { listFolder, readText } from "../../files.ts";
import { parseBlocks } from "../../project/blocks.ts";
import type { Block } from "../../project/hcl.ts";
import type { Access } from "../service.ts";

function isSameHost(given: string, hostname: string): boolean {
  const normal = (host: string): string => host.replace(/:443$/, "").replace(/^[^:]+/, domainToASCII);
  return normal(given) === normal(hostname);
}

const fromVariables = (env: NodeJS.ProcessEnv, hostname: string): string | undefined =>
  Object.entries(env).find(
    ([name, token]) =>
      token &&
      name.startsWith("TF_TOKEN_") &&
      isSameHost(name.slice(9).replaceAll("__", "-").replaceAll("_", "."), hostname),
  )?.[1];

function placesOf(env: NodeJS.ProcessEnv): { file: string; folder: string } {
  if (process.platform === "win32")
    return { file: join(env.APPDATA ?? "", "terraform.rc"), folder: join(env.APPDATA ?? "", "terraform.d") };
  const home = env.HOME ?? homedir();
  return { file: join(home, ".terraformrc"), folder: join(home, ".terraform.d") };
}

/** Later files win. Naming one file in the environment turns the folder of them off. */
async function cliConfiguration(env: NodeJS.ProcessEnv): Promise<Block[]> {
  const { file, folder } = placesOf(env);
  const named = env.TF_CLI_CONFIG_FILE || env.TERRAFORM_CONFIG;
  const inFolder = (await listFolder(folder)).filter((name) => /\.tfrc(\.json)?$/.test(name)).sort();
  const tofuFile = file.replace(/terraform(\.?rc)$/, "tofu$1");
  const blocks: Block[] = [];
  for (const path of named ? [named] : [file, tofuFile, ...inFolder.map((name) => join(folder, name))])
    blocks.push(...(await parseBlocks(path, (await readText(path)) || (path.endsWith(".json") ? "{}" : ""))).blocks);
  return blocks;
}

async function fromHelper({ labels, attributes }: Block, env: NodeJS.ProcessEnv, hostname: string): Promise<unknown> {
  const plugins = join(placesOf(env).folder, "plugins");
  const platform = `${process.platform.replace("win32", "windows")}_${process.arch.replace("x64", "amd64")}`;
  const stem = `terraform-credentials-${labels[0]}`;
  for (const folder of [plugins, join(plugins, platform)]) {
    const name = (await listFolder(folder)).sort().findLast((file) => file.replace(/(_v.*|\.exe)$/, "") === stem);
    if (!name) continue;
    const args = [attributes.get("args") ?? []].flat().map(String);
    const { failed, stdout } = await execa(join(folder, name), [...args, "get", hostname], {
      env,
      extendEnv: false,
      timeout: 60_000,
      reject: false,
    });
    if (failed) fail("credentials", `The credentials helper ${stem} failed for ${hostname}.`);
    return /"token"\s*:\s*"([^"]+)"/.exec(stdout)?.[1];
  }
  return undefined;
}

export async function findToken({ config, env }: Access, hostname: string): Promise<string> {
  let token: unknown = config.token || fromVariables(env, hostname);
  if (!token) {
    const blocks = await cliConfiguration(env);
    const own = blocks.findLast(({ type, labels }) => type === "credentials" && isSameHost(labels[0] ?? "", hostname));
    const helper = blocks.find(({ type }) => type === "credentials_helper");
    token = own?.attributes.get("token") ?? (helper && (await fromHelper(helper, env, hostname)));
  }
  return token
    ? String(token)
    : fail("credentials", `There is no token for ${hostname}. Run \`terraform login ${hostname}\`, then retry.`);
}
