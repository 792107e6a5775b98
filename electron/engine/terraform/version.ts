import gte from "semver/functions/gte.js";
import type { CliKind } from "../../../shared/api/overview.ts";
import { fail } from "../../../shared/failure.ts";
import type { Cli } from "./cli.ts";
import { run } from "./runner.ts";

export interface CliVersion {
  kind: CliKind;
  number: string;
  /** Such as "OpenTofu 1.11.5". */
  name: string;
}

/** By folder too, since version managers choose by it. */
const known = new Map<string, CliVersion>();
const keyOf = (cli: Cli, folder: string): string =>
  JSON.stringify([cli.command, cli.env?.PATH, cli.env?.TG_TF_PATH, folder]);

export const forgetVersions = (): void => known.clear();

export async function versionOf(cli: Cli, folder: string): Promise<CliVersion> {
  const found = known.get(keyOf(cli, folder));
  if (found) return found;
  const [, product, number] =
    /^(Terraform|OpenTofu) v(\d+\.\d+\.\d+)/m.exec(String(await run(cli, folder, ["version"]))) ?? [];
  if (!number) fail("cli-missing", `\`${cli.command.join(" ")}\` does not answer as Terraform or OpenTofu would.`);
  const version: CliVersion = {
    kind: product === "OpenTofu" ? "tofu" : "terraform",
    number,
    name: `${product} ${number}`,
  };
  known.set(keyOf(cli, folder), version);
  return version;
}

/** The Terraform that first had each. Every OpenTofu has them all. */
const SINCE = { "saved plans as JSON": "0.13.0", "-chdir": "0.14.0", "refresh-only plans": "0.15.4" };

export const supports = ({ kind, number }: CliVersion, feature: keyof typeof SINCE): boolean =>
  kind === "tofu" || gte(number, SINCE[feature]);

export function expectSupport(version: CliVersion, feature: keyof typeof SINCE): void {
  if (!supports(version, feature))
    fail(
      "version-mismatch",
      `This needs ${feature}, from Terraform ${SINCE[feature]} on, but the root uses ${version.name}.`,
    );
}
