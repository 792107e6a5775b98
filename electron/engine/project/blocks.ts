// The blocks of a configuration or migration file, in either of HCL's two syntaxes.
import { join } from "node:path";
import { fail } from "../../../shared/failure.ts";
import { compareText } from "../../../shared/state/order.ts";
import { readText } from "../files.ts";
import { type Block, type Env, readHcl, template, type Value } from "./hcl.ts";

export const isConfigurationFile = (name: string): boolean => /^[^.#].*\.(tf|tofu)(\.json)?$/.test(name);

const isOverride = (name: string): boolean => /(^|_)override\.(tf|tofu)(\.json)?$/.test(name);

/** Overrides apply last, in name order, and `x.tofu` hides `x.tf`. */
function inLoadOrder(names: readonly string[]): string[] {
  const files = new Set(names.filter(isConfigurationFile));
  return [...files]
    .filter((name) => name.includes(".tofu") || !files.has(name.replace(/\.tf(\.json)?$/, ".tofu$1")))
    .sort((a, b) => Number(isOverride(a)) - Number(isOverride(b)) || compareText(a, b));
}

/** In the JSON syntax, any body may also be a list of bodies. */
const entriesOf = (value: unknown): [string, unknown][] =>
  [value].flat().flatMap((body) => (typeof body === "object" && body !== null ? Object.entries(body) : []));

/** JSON does not say which keys are labels. */
const LABELS = new Map([
  ...["resource", "data", "migration"].map((type) => [type, 2] as const),
  ...["module", "provider", "backend", "credentials", "credentials_helper"].map((type) => [type, 1] as const),
]);

function jsonValue(value: unknown, env: Env | undefined): Value {
  if (Array.isArray(value)) return value.map((item) => jsonValue(item, env));
  if (typeof value === "object" && value !== null)
    return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, jsonValue(inner, env)]));
  return typeof value === "string" ? template(value, env) : typeof value === "boolean" ? value : undefined;
}

function jsonBlocks(source: string, type: string, labels: string[], content: unknown, env: Env | undefined): Block[] {
  if (labels.length < (LABELS.get(type) ?? 0))
    return entriesOf(content).flatMap(([label, inner]) => jsonBlocks(source, type, [...labels, label], inner, env));
  const line = source.slice(0, Math.max(0, source.indexOf(JSON.stringify(labels.at(-1) ?? type)))).split("\n").length;
  return [content].flat().map((body) => {
    const entries = entriesOf(body).filter(([name, value]) => name !== "//" && value !== null);
    return {
      type,
      labels,
      attributes: new Map(entries.map(([name, value]) => [name, jsonValue(value, env)])),
      sources: new Map(
        entries.map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)]),
      ),
      blocks: type === "terraform" ? entries.flatMap(([name, inner]) => jsonBlocks(source, name, [], inner, env)) : [],
      line,
      text: JSON.stringify(
        [type, ...labels].reduceRight((inner, name) => ({ [name]: inner }), body),
        null,
        2,
      ),
    };
  });
}

export async function parseBlocks(path: string, text: string, env?: Env): ReturnType<typeof readHcl> {
  if (!path.endsWith(".json")) return readHcl(text, env);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    fail("unreadable", `${path} is not valid JSON.`);
  }
  return { blocks: entriesOf(json).flatMap(([type, content]) => jsonBlocks(text, type, [], content, env)) };
}

/** Files that do not mention any of `words` are not parsed. */
export async function* blocksOfFolder(
  folder: string,
  names: readonly string[],
  words: RegExp,
): AsyncGenerator<{ name: string; text: string; blocks: Block[]; errorLine?: number }> {
  for (const name of inLoadOrder(names)) {
    const text = (await readText(join(folder, name))) ?? "";
    if (words.test(text)) yield { name, text, ...(await parseBlocks(join(folder, name), text)) };
  }
}
