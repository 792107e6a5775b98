import { type Cli, run } from "./runner.ts";

/** The CLI prints some warnings to standard output, ahead of the state. */
export function withoutPreamble(output: Buffer): Buffer {
  const start = output.indexOf("\n{");
  return output[0] === 0x7b || start === -1 ? output : output.subarray(start + 1);
}

export const statePull = async (cli: Cli, root: string, workspace: string): Promise<Buffer> =>
  withoutPreamble(await run(cli, root, ["state", "pull", "-no-color"], { workspace }));
