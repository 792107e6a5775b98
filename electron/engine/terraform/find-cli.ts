import which from "which";
import type { CliKind } from "../../../shared/api/overview.ts";
import { fail } from "../../../shared/failure.ts";
import type { Cli } from "./runner.ts";

async function installed(kinds: readonly CliKind[]): Promise<Cli[]> {
  const paths = await Promise.all(kinds.map((kind) => which(kind, { nothrow: true })));
  const found = kinds.flatMap((kind, index) => (paths[index] ? [{ kind, path: paths[index] }] : []));
  return found.length > 0 ? found : fail("cli-missing", `This needs ${kinds.join(" or ")}, which is not on the PATH.`);
}

/** A root is read and written by the one CLI that it uses, since each drops some of what the other writes. */
export async function cliForRoot(uses: CliKind | undefined): Promise<Cli> {
  const [cli, other] = await installed(uses ? [uses] : ["terraform", "tofu"]);
  if (other) fail("cli-unclear", "Both terraform and tofu are installed, and nothing in this root says which it uses.");
  return cli as Cli;
}

/** Formats 1 to 3 are older than OpenTofu, and both CLIs upgrade them alike. */
export const cliForUpgrade = async (uses: CliKind | undefined): Promise<Cli> =>
  (await installed(uses ? [uses] : ["terraform", "tofu"]))[0] as Cli;
