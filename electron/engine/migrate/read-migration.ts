// tfmigrate's migration files, in HCL or JSON.

import { stat } from "node:fs/promises";
import { fail } from "../../../shared/failure.ts";
import { readText, unlessMissing } from "../files.ts";
import { parseBlocks } from "../project/blocks.ts";
import { splitCommand } from "../project/command.ts";

export interface MigrationEnd {
  dir: string;
  workspace: string;
  skipPlan: boolean;
}

export interface Migration {
  name: string;
  from: MigrationEnd;
  /** The same as `from` in a `state` migration. */
  to: MigrationEnd;
  force: boolean;
  actions: string[][];
}

const ATTRIBUTES = new Map([
  ["state", ["dir", "workspace", "skip_plan", "to_skip_plan", "force", "actions"]],
  [
    "multi_state",
    ["from_dir", "from_workspace", "from_skip_plan", "to_dir", "to_workspace", "to_skip_plan", "force", "actions"],
  ],
]);

/** Each takes two operands, except `rm`, which takes any number. */
const VERBS = new Map([
  ["state", ["mv", "xmv", "rm", "import", "replace-provider"]],
  ["multi_state", ["mv", "xmv"]],
]);

export const looksLikeMigration = async (path: string): Promise<boolean> =>
  path.endsWith(".hcl") || (path.endsWith(".json") && /^\s*\{\s*"migration"/.test((await readText(path)) ?? ""));

export async function readMigration(path: string): Promise<Migration> {
  const bad = (problem: string): never => fail("unreadable", `${path}: ${problem}`);
  const env = (name: string): string => process.env[name] ?? bad(`it uses env.${name}, which is not set.`);
  if ((await unlessMissing(stat(path)))?.isDirectory()) bad("this is a folder. Name one migration file.");
  const { blocks, errorLine } = await parseBlocks(
    path,
    (await readText(path)) ?? fail("not-found", `${path} does not exist.`),
    env,
  );
  if (errorLine) bad(`there is a syntax error near line ${errorLine}.`);
  const [block] = blocks;
  if (blocks.length !== 1 || block?.type !== "migration") return bad("it must hold exactly one migration block.");
  const [type = "", name = ""] = block.labels;
  const known = ATTRIBUTES.get(type) ?? bad(`"${type}" is not a kind of migration: use "state" or "multi_state".`);
  for (const [attribute, value] of block.attributes) {
    if (!known.includes(attribute)) bad(`a ${type} migration has no "${attribute}".`);
    if ([value].flat().includes(undefined))
      bad(`"${attribute}" is computed. Only plain values and env.NAME are understood.`);
  }

  const text = (attribute: string, fallback?: string): string => {
    const value = block.attributes.get(attribute) ?? fallback;
    return typeof value === "string" ? value || (fallback ?? "") : bad(`"${attribute}" must be given, as a string.`);
  };
  const flag = (attribute: string): boolean => {
    const value = String(block.attributes.get(attribute) ?? false);
    return /^(true|false)$/.test(value) ? value === "true" : bad(`"${attribute}" must be true or false.`);
  };
  const end = (prefix: string): MigrationEnd => ({
    dir: text(`${prefix}dir`, prefix ? undefined : "."),
    workspace: text(`${prefix}workspace`, "default"),
    skipPlan: flag(`${prefix}skip_plan`) || (!prefix && flag("to_skip_plan")),
  });

  const lines = block.attributes.get("actions");
  if (!Array.isArray(lines) || lines.length === 0) return bad('"actions" must list at least one action.');
  const actions = lines.map((line) => {
    const words = splitCommand(String(line));
    const [verb = "", ...operands] = words;
    if (!VERBS.get(type)?.includes(verb)) bad(`"${verb}" is not an action of a ${type} migration.`);
    const unquoted = words.find((word) => /\[[^\d"*$\]][^"]*\]/.test(word) && !word.includes('"'));
    if (unquoted && String(line).includes('["') && (verb !== "import" || unquoted === operands[0]))
      bad(
        `${unquoted} has lost its key's quotes. Actions are split as a shell would, so put the address in single quotes.`,
      );
    return operands.length === 2 || (verb === "rm" && operands.length > 0)
      ? words
      : bad(`"${String(line).trim()}" has the wrong number of operands.`);
  });
  const from = end(type === "state" ? "" : "from_");
  return { name, from, to: type === "state" ? from : end("to_"), force: flag("force"), actions };
}
