// What the CLI finds in its environment once a wrapper, such as aws-vault or terragrunt, has had its say.

import type { Cli } from "./cli.ts";
import { rememberBriefly } from "./remember.ts";
import { run } from "./runner.ts";

/** With no wrapper, or one that is a single script and cannot be asked, this is what we pass in. */
export function cliEnvironment(cli: Cli, folder: string): Promise<NodeJS.ProcessEnv> {
  const passed = { ...process.env, ...cli.env };
  const { wrapping } = cli;
  if (!wrapping || process.platform === "win32") return Promise.resolve(passed);
  return rememberBriefly([wrapping, cli.env, folder], async () => {
    // Terragrunt and its hooks may print things of their own, before and after.
    const printed = await run({ ...cli, command: wrapping.runner }, folder, ["sh", "-c", 'printf "\\0"; exec env -0']);
    const pairs = printed
      .toString()
      .split("\0")
      .slice(1, -1)
      .map((variable) => variable.split(/=(.*)/s));
    // We take TF_WORKSPACE out for our own commands, but it may be what names a cloud block's workspace.
    return { TF_WORKSPACE: passed.TF_WORKSPACE, ...Object.fromEntries(pairs) };
  });
}

/** The CLI itself, with the environment that its wrapper would give it, which can then be added to. */
export async function unwrapped(cli: Cli, folder: string): Promise<Cli> {
  if (!cli.wrapping) return cli;
  return { ...cli, wrapping: undefined, command: [cli.wrapping.program], env: await cliEnvironment(cli, folder) };
}
