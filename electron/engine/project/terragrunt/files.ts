// What can be told of a Terragrunt unit without running anything.
import { readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { readText } from "../../files.ts";
import { isConfigurationFile, parseBlocks } from "../blocks.ts";
import { isLocalSource } from "../configuration.ts";

const UNIT_FILES = ["terragrunt.hcl", "terragrunt.hcl.json"];

/** `undefined` for a folder that is no unit. A file that units only include has neither code nor a source of its own. */
export async function readUnitFile(folder: string, names: readonly string[]): Promise<{ calls: string[] } | undefined> {
  const name = UNIT_FILES.find((file) => names.includes(file));
  if (!name) return undefined;
  const { blocks } = await parseBlocks(name, (await readText(join(folder, name))) ?? "").catch(() => ({ blocks: [] }));
  const settings = blocks.find(({ type, sources }) => type === "terraform" && sources.has("source"));
  if (!settings && !blocks.some(({ type }) => type === "include") && !names.some(isConfigurationFile)) return undefined;
  const source = settings?.attributes.get("source");
  return { calls: isLocalSource(source) ? [resolve(folder, source)] : [] };
}

/** Two levels of hashes, and then the module's own path within its repository. */
const CACHE_DEPTH = 6;

async function erroredUnder(folder: string, depth: number): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const inner = depth > 0 ? entries.filter((entry) => entry.isDirectory() && !entry.name.startsWith(".")) : [];
  return [
    ...entries.filter(({ name }) => name === "errored.tfstate").map(({ name }) => join(folder, name)),
    ...(await Promise.all(inner.map(({ name }) => erroredUnder(join(folder, name), depth - 1)))).flat(),
  ];
}

/** A failed run leaves its state where it ran, which may be a folder that Terragrunt no longer uses. */
export const erroredInCache = (unit: string): Promise<string[]> =>
  erroredUnder(join(unit, ".terragrunt-cache"), CACHE_DEPTH);
