import { toFailure } from "../../../shared/failure.ts";
import type { Root } from "../project/root.ts";
import { type Cli, run } from "./runner.ts";

/** With input off, an init that would migrate state fails instead. */
export const initArguments = ({ backendConfig }: Root): string[] => [
  "init",
  "-no-color",
  "-input=false",
  ...backendConfig.map((setting) => `-backend-config=${setting}`),
];

export async function init(cli: Cli, root: Root): Promise<void> {
  await run(cli, root.path, initArguments(root)).catch((error) => {
    // By then the backend is set up, which is all that it takes to replace those addresses.
    if (!/legacy provider address|provider\s+-\/|\/-\//.test(toFailure(error).message)) throw error;
  });
}
