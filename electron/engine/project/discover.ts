import { readdir } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { compareText } from "../../../shared/state/order.ts";
import { isConfigurationFile } from "./blocks.ts";
import { type Configuration, readConfiguration } from "./configuration.ts";
import { awaitsTerragrunt, type Root } from "./root.ts";
import { readUnitFile } from "./terragrunt/files.ts";

export interface Discovery {
  /** With the configuration, where it could be read. */
  roots: Map<string, Configuration | undefined>;
  stateFiles: string[];
}

interface Candidate {
  path: string;
  configuration: Configuration | undefined;
  /** It has been run, or is a Terragrunt unit. */
  isCertain: boolean;
  calls: string[];
}

/** Dot folders cover .git, .terraform and .terragrunt-cache. */
const isSkipped = (name: string): boolean => name.startsWith(".") || name === "node_modules";

/** So that svc-2 comes before svc-10. */
const inNumberOrder = (path: string): string => path.replace(/\d+/g, (digits) => digits.padStart(12, "0"));

const SIGNS_OF_A_RUN = ["terraform.tfstate", "terraform.tfstate.d", "errored.tfstate"];

export async function discover(project: string): Promise<Discovery> {
  const candidates: Candidate[] = [];
  const stateFiles: string[] = [];

  const visit = async (path: string): Promise<void> => {
    // One folder that we may not read should not hide the rest.
    const entries = await readdir(path, { withFileTypes: true }).catch((error) =>
      path === project ? Promise.reject(error) : [],
    );
    const files = entries.filter((entry) => !entry.isDirectory()).map(({ name }) => name);
    for (const name of files) if (name.endsWith(".tfstate")) stateFiles.push(join(path, name));
    const unit = await readUnitFile(path, files);
    if (unit || files.some(isConfigurationFile)) {
      const configuration = await readConfiguration(path, files).catch(() => undefined);
      const calls = [...(configuration?.calls ?? []), ...(unit?.calls ?? [])];
      const isCertain = Boolean(unit) || entries.some(({ name }) => SIGNS_OF_A_RUN.includes(name));
      candidates.push({ path, configuration, calls, isCertain });
    }
    await Promise.all(
      entries
        .filter((entry) => entry.isDirectory() && !isSkipped(entry.name))
        .map(({ name }) => visit(join(path, name))),
    );
  };
  await visit(project);

  const called = new Set(candidates.flatMap(({ calls }) => calls));
  const looksLikeModule = (path: string): boolean =>
    called.has(path) || relative(project, path).split(sep).includes("modules");
  const roots = candidates
    .filter(({ path, configuration, isCertain }) => configuration?.backend || isCertain || !looksLikeModule(path))
    .sort((a, b) => compareText(inNumberOrder(a.path), inNumberOrder(b.path)));
  return {
    roots: new Map(roots.map(({ path, configuration }) => [path, configuration])),
    stateFiles: stateFiles.sort(compareText),
  };
}

/** The state files that are neither a stray side of a root nor what a migration to its remote backend left behind. */
export function looseFiles({ stateFiles }: Pick<Discovery, "stateFiles">, roots: readonly Root[]): string[] {
  const taken = new Set(
    roots.flatMap((root) => [
      ...root.localSides.map((side) => side.path),
      ...(root.backend.local || awaitsTerragrunt(root) ? [] : [join(root.path, "terraform.tfstate")]),
    ]),
  );
  return stateFiles.filter((path) => !taken.has(path));
}
