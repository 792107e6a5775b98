import { resolve } from "node:path";
import gte from "semver/functions/gte.js";
import which from "which";
import type { CliKind } from "../../../shared/api/overview.ts";
import { fail } from "../../../shared/failure.ts";
import { commandOf } from "../project/command.ts";
import { awaitsTerragrunt, type Root } from "../project/root.ts";
import { environmentOf, varFileArguments } from "../project/setup.ts";
import { expectNoStateAtRisk } from "../project/terragrunt/files.ts";
import { type Cli, isPlainCli } from "./cli.ts";
import { unwrapped } from "./environment.ts";
import { versionOf } from "./version.ts";

async function installed(uses: CliKind | undefined, path: string | undefined): Promise<[Cli, ...Cli[]]> {
  const kinds: CliKind[] = uses ? [uses] : ["terraform", "tofu"];
  const programs = await Promise.all(kinds.map((kind) => which(kind, { nothrow: true, path })));
  const [first, ...rest] = kinds.flatMap((kind, at): Cli[] =>
    programs[at] ? [{ kind, command: [programs[at]] }] : [],
  );
  return first ? [first, ...rest] : fail("cli-missing", `This needs ${kinds.join(" or ")}, which is not on the PATH.`);
}

async function programOf(word: string, root: Root, whose: string): Promise<string> {
  const { PATH } = environmentOf(root);
  const program = await which(/[/\\]/.test(word) ? resolve(root.path, word) : word, { nothrow: true, path: PATH });
  return program ?? fail("cli-missing", `${whose} ${word}, which was not found.`);
}

/** Reading a unit must not create its bucket, or reach beyond the unit. */
const TERRAGRUNT_SETTINGS = {
  TG_NON_INTERACTIVE: "true",
  TG_TF_FORWARD_STDOUT: "true",
  TG_LOG_FORMAT: "bare",
  TG_NO_TIPS: "true",
  TG_BACKEND_BOOTSTRAP: "false",
  TG_DISABLE_BUCKET_UPDATE: "true",
  TG_ALL: undefined,
  TG_GRAPH: undefined,
  TG_WORKING_DIR: undefined,
};

/** Terragrunt itself, for its own commands. A unit's custom command stands for it. */
export async function findTerragrunt(root: Root): Promise<Cli> {
  await expectNoStateAtRisk(root.path);
  const { cli } = root.settings;
  const [word = "terragrunt", ...rest] = commandOf(root);
  return {
    kind: cli ?? "tofu",
    isTerragrunt: true,
    command: [await programOf(word, root, "This Terragrunt unit needs"), ...rest],
    env: { ...root.env, ...TERRAGRUNT_SETTINGS, ...(cli && { TG_TF_PATH: cli }) },
  };
}

async function throughTerragrunt(root: Root): Promise<Cli> {
  const terragrunt = await findTerragrunt(root);
  const wrapping: Cli["wrapping"] = root.unit && {
    runner: [...terragrunt.command, "exec", "--in-download-dir", "--"],
    program: root.unit.program,
  };
  return { ...terragrunt, command: [...terragrunt.command, "run", "--"], wrapping };
}

/** A root is read and written by the one CLI that it uses, since each drops some of what the other writes. Runs nothing. */
export async function findCli(root: Root, otherwise?: CliKind): Promise<Cli & { isCustom?: boolean }> {
  if (root.isUnit) return { ...(await throughTerragrunt(root)), isCustom: true };
  const [word, ...rest] = commandOf(root);
  if (word) {
    const [first, last = ""] = [await programOf(word, root, "This root's command starts with"), rest.at(-1)];
    const wrapping: Cli["wrapping"] = isPlainCli(last)
      ? { runner: [first, ...rest.slice(0, -1)], program: last }
      : undefined;
    return { kind: "terraform", command: [first, ...rest], env: root.env, wrapping, isCustom: true };
  }
  const [cli, other] = await installed(root.uses ?? otherwise, environmentOf(root).PATH);
  if (other) fail("cli-unclear", "Both terraform and tofu are installed, and nothing in this root says which it uses.");
  return { ...cli, env: root.env };
}

/**
 * The CLI in the folder, and with the environment, that Terragrunt has prepared. Through `terragrunt run`, hooks would
 * print into a pull, and a workspace's name would reach the unit's dependencies and create a state in each.
 */
const insideUnit = async (root: Root, terragrunt: Cli): Promise<Cli> => ({
  ...(await unwrapped(terragrunt, root.path)),
  folder: root.workingFolder,
  isTerragrunt: false,
  forRuns: terragrunt,
});

/** Only asking a wrapper tells which CLI it runs. */
export async function cliForRoot(root: Root, otherwise?: CliKind): Promise<Cli> {
  const { isCustom, ...outer } = { ...(await findCli(root, otherwise)), encrypts: root.encrypts };
  const found = root.unit && !awaitsTerragrunt(root) ? await insideUnit(root, outer) : outer;
  const cli = isCustom ? { ...found, kind: (await versionOf(found, root.path)).kind } : found;
  const isEarly =
    cli.kind === "tofu" && root.varFiles.length > 0 && gte((await versionOf(cli, root.path)).number, "1.8.0");
  return isEarly ? { ...cli, earlyVariables: varFileArguments(root) } : cli;
}

/** Formats 1 to 3 are older than OpenTofu, and both CLIs upgrade them alike. */
export const cliForUpgrade = async (uses: CliKind | undefined): Promise<Cli> => (await installed(uses, undefined))[0];
