// What a folder's configuration files say about its backend and the modules that it calls.
import { join, resolve } from "node:path";
import { fail } from "../../../shared/failure.ts";
import { compareText } from "../../../shared/state/order.ts";
import { readText } from "../files.ts";
import { type Block, readHcl } from "./hcl.ts";

export interface Configuration {
  backend?: Pick<Block, "type" | "attributes">;
  /** Folders that it calls as modules. */
  calls: string[];
  /** Has `.tofu` files or an `encryption` block. */
  needsTofu: boolean;
}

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

function jsonBlocks(body: unknown): Block[] {
  return entriesOf(body).flatMap(([type, value]): Block[] => {
    const block = (labels: string[], content: unknown): Block => ({
      type,
      labels,
      attributes: new Map(
        entriesOf(content).flatMap(([name, item]) => (typeof item === "string" ? [[name, item]] : [])),
      ),
      blocks: type === "terraform" ? jsonBlocks(content) : [],
    });
    if (type === "module" || type === "backend")
      return entriesOf(value).map(([label, content]) => block([label], content));
    return [block([], value)];
  });
}

async function blocksIn(path: string): Promise<Block[]> {
  const text = (await readText(path)) ?? "";
  if (!/\b(backend|cloud|module|encryption)\b/.test(text)) return [];
  if (!path.endsWith(".json")) return readHcl(text, ["terraform", "module"]);
  try {
    return jsonBlocks(JSON.parse(text));
  } catch {
    fail("unreadable", `${path} is not valid JSON, so this root's backend is unknown.`);
  }
}

export async function readConfiguration(folder: string, names: readonly string[]): Promise<Configuration> {
  const files = inLoadOrder(names);
  const configuration: Configuration = { calls: [], needsTofu: files.some((name) => /\.tofu(\.json)?$/.test(name)) };
  for (const name of files) {
    for (const { type, attributes, blocks } of await blocksIn(join(folder, name))) {
      const source = type === "module" ? attributes.get("source") : undefined;
      if (source && /^\.\.?[/\\]/.test(source)) configuration.calls.push(resolve(folder, source));
      for (const inner of type === "terraform" ? blocks : []) {
        if (inner.type === "backend")
          configuration.backend = { type: inner.labels[0] ?? "", attributes: inner.attributes };
        else if (inner.type === "cloud") configuration.backend = inner;
        else if (inner.type === "encryption") configuration.needsTofu = true;
      }
    }
  }
  return configuration;
}
