import { resolve } from "node:path";
import { split } from "shlex";
import which from "which";
import type { CliKind } from "../../../shared/api/overview.ts";
import { fail } from "../../../shared/failure.ts";
import type { Root } from "../project/root.ts";
import { environmentOf } from "../project/setup.ts";
import type { Cli } from "./runner.ts";
import { versionOf } from "./version.ts";

async function installed(uses: CliKind | undefined, path: string | undefined): Promise<[Cli, ...Cli[]]> {
  const kinds: CliKind[] = uses ? [uses] : ["terraform", "tofu"];
  const programs = await Promise.all(kinds.map((kind) => which(kind, { nothrow: true, path })));
  const [first, ...rest] = kinds.flatMap((kind, at): Cli[] =>
    programs[at] ? [{ kind, command: [programs[at]] }] : [],
  );
  return first ? [first, ...rest] : fail("cli-missing", `This needs ${kinds.join(" or ")}, which is not on the PATH.`);
}

export function splitCommand(command: string): string[] {
  try {
    return split(command);
  } catch {
    fail("bad-request", `${command} has a quote that is never closed.`);
  }
}

/** A root is read and written by the one CLI that it uses, since each drops some of what the other writes. Runs nothing. */
export async function findCli(root: Root, otherwise?: CliKind): Promise<Cli & { isCustom?: boolean }> {
  const { PATH, TFMIGRATE_EXEC_PATH } = environmentOf(root);
  const [word, ...rest] = splitCommand(root.settings.command || TFMIGRATE_EXEC_PATH || "");
  if (word) {
    const program = await which(/[/\\]/.test(word) ? resolve(root.path, word) : word, { nothrow: true, path: PATH });
    return {
      kind: "terraform",
      command: [
        program ?? fail("cli-missing", `This root's command starts with ${word}, which was not found.`),
        ...rest,
      ],
      env: root.env,
      isCustom: true,
    };
  }
  const [cli, other] = await installed(root.uses ?? otherwise, PATH);
  if (other) fail("cli-unclear", "Both terraform and tofu are installed, and nothing in this root says which it uses.");
  return { ...cli, env: root.env };
}

/** Only asking a wrapper tells which CLI it runs. */
export async function cliForRoot(root: Root, otherwise?: CliKind): Promise<Cli> {
  const cli = await findCli(root, otherwise);
  return cli.isCustom ? { ...cli, kind: (await versionOf(cli, root.path)).kind } : cli;
}

/** Formats 1 to 3 are older than OpenTofu, and both CLIs upgrade them alike. */
export const cliForUpgrade = async (uses: CliKind | undefined): Promise<Cli> => (await installed(uses, undefined))[0];
