import type { Cli } from "./cli.ts";
import { run } from "./runner.ts";

/** By pipe, so that no plain copy touches the disk. */
export async function statePush(
  cli: Cli,
  root: string,
  workspace: string,
  input: Uint8Array,
  force: boolean,
  signal?: AbortSignal,
): Promise<undefined> {
  await run(cli, root, ["state", "push", "-no-color", ...(force ? ["-force"] : []), "-"], { workspace, input, signal });
}
