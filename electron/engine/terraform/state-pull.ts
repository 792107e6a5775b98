import type { Cli } from "./cli.ts";
import { run } from "./runner.ts";

export const statePull = (cli: Cli, root: string, workspace: string, signal?: AbortSignal): Promise<Buffer> =>
  run(cli, root, ["state", "pull", "-no-color"], { workspace, signal });
