// Has Terragrunt fetch, generate and initialise a unit, and asks it what came of that.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { fail } from "../../../../shared/failure.ts";
import { realPath } from "../../files.ts";
import { findCli, findTerragrunt } from "../../terraform/find-cli.ts";
import { run } from "../../terraform/runner.ts";
import { awaitsTerragrunt, type Root, readRoot } from "../root.ts";
import { type Setup, type Unit, withUnit } from "../setup.ts";

interface ExtraArguments {
  commands?: string[];
  arguments?: string[];
  env_vars?: Record<string, string>;
  required_var_files?: string[];
  optional_var_files?: string[];
}

interface Rendered {
  terraform?: { source?: string; extra_arguments?: Record<string, ExtraArguments> };
}

export async function prepareUnit(root: Root, signal?: AbortSignal): Promise<Unit> {
  const terragrunt = await findTerragrunt(root);
  async function ask<T>(...args: string[]): Promise<T> {
    const printed = (await run(terragrunt, root.path, args, { signal })).toString();
    // What `run_cmd` prints comes first.
    const start = `\n${printed}`.lastIndexOf("\n{");
    return start === -1
      ? fail("cli-failed", `\`terragrunt ${args[0]}\` printed no JSON.`)
      : JSON.parse(printed.slice(start));
  }
  // Any command that needs the backend has Terragrunt run init if that is due. This one reads and creates no state.
  await run(await findCli(root), root.path, ["workspace", "show"], { signal });
  const [info, { terraform }] = await Promise.all([
    ask<{ working_dir: string; terraform_binary: string }>("info", "print"),
    ask<Rendered>("render", "--json"),
  ]);
  const folder = await realPath(resolve(root.path, info.working_dir));
  const extras = Object.values(terraform?.extra_arguments ?? {}).filter(({ commands }) => commands?.includes("plan"));
  const source = terraform?.source && resolve(root.path, terraform.source);
  return {
    folder,
    program: info.terraform_binary,
    env: Object.assign({}, ...extras.map(({ env_vars }) => env_vars)),
    planArguments: extras.flatMap((extra) => [
      ...(extra.arguments ?? []).filter(
        (argument, at, all) => /^--?var/.test(argument) || /^--?var(-file)?$/.test(all[at - 1] ?? ""),
      ),
      ...[
        ...(extra.required_var_files ?? []),
        ...(extra.optional_var_files ?? []).filter((file) => existsSync(resolve(folder, file))),
      ].map((file) => `-var-file=${file}`),
    ]),
    source: source && existsSync(source) ? source : undefined,
  };
}

/** With the cache brought up to date. Only for a root that may run its CLI. */
export const preparedRoot = async (root: Root, signal?: AbortSignal): Promise<Root> =>
  root.isUnit ? readRoot(withUnit(root, await prepareUnit(root, signal))) : root;

export async function readPreparedRoot(setup: Setup): Promise<Root> {
  const root = await preparedRoot(await readRoot(setup));
  return awaitsTerragrunt(root) ? fail("unreadable", "Terragrunt finds no Terraform code for this unit.") : root;
}
