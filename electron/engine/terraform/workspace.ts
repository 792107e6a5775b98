import type { Cli } from "./cli.ts";
import { run } from "./runner.ts";

export async function workspaceList(cli: Cli, root: string, signal?: AbortSignal): Promise<string[]> {
  const output = (await run(cli, root, ["workspace", "list", "-no-color"], { signal })).toString();
  return [...output.matchAll(/^[* ] (\S+)\r?$/gm)].map(([, name]) => name as string);
}

/** The CLI also selects it. */
export async function workspaceNew(cli: Cli, root: string, name: string): Promise<void> {
  await run(cli, root, ["workspace", "new", "-no-color", "--", name]);
}

export async function workspaceDelete(cli: Cli, root: string, name: string): Promise<void> {
  await run(cli, root, ["workspace", "delete", "-no-color", "-force", "--", name], { workspace: "default" });
}
