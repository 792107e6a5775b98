// What can be told of a Terragrunt unit without running anything.

import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { fail } from "../../../../shared/failure.ts";
import { isInside, readText } from "../../files.ts";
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

async function filesUnder(folder: string, wanted: string, depth: number): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const inner = depth > 0 ? entries.filter((entry) => entry.isDirectory() && !entry.name.startsWith(".")) : [];
  return [
    ...entries.filter(({ name }) => name === wanted).map(({ name }) => join(folder, name)),
    ...(await Promise.all(inner.map(({ name }) => filesUnder(join(folder, name), wanted, depth - 1)))).flat(),
  ];
}

/** A failed run leaves its state where it ran, which may be a folder that Terragrunt no longer uses. */
export const erroredInCache = (unit: string): Promise<string[]> =>
  filesUnder(join(unit, ".terragrunt-cache"), "errored.tfstate", CACHE_DEPTH);

/** Whenever a unit's code changes, Terragrunt copies its folder into the cache again, over any state that is there. */
export async function expectNoStateAtRisk(unit: string): Promise<void> {
  const own = await readText(join(unit, "terraform.tfstate"));
  for (const path of own ? await filesUnder(join(unit, ".terragrunt-cache"), "terraform.tfstate", CACHE_DEPTH) : []) {
    const cached = await readText(path);
    if (cached && cached !== own && !path.includes("terraform.tfstate.d"))
      fail(
        "refused",
        `Terragrunt would copy this unit's terraform.tfstate over ${path}, which differs. Compare the two, and keep only one.`,
      );
  }
}

export function faultOfCachedState(unit: string, file: string): string | undefined {
  const own = join(unit, "terraform.tfstate");
  return existsSync(own) && isInside(file, join(unit, ".terragrunt-cache"))
    ? `This is Terragrunt's copy of ${own}, and it would be copied over again. Change that file, and delete the cache.`
    : undefined;
}
