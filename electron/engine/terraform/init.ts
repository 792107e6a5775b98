import { type Cli, run } from "./runner.ts";

/** With input off, an init that would migrate state fails instead. */
export async function init(cli: Cli, root: string): Promise<void> {
  await run(cli, root, ["init", "-no-color", "-input=false"]);
}
