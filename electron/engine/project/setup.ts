import { createHash } from "node:crypto";
import { join, resolve } from "node:path";
import type { RootSettings } from "../../../shared/api/roots.ts";

/** What Terragrunt has made of a unit. */
export interface Unit {
  folder: string;
  /** The terraform or tofu that it runs. */
  program: string;
  /** What its `extra_arguments` add to a plan. */
  planArguments: string[];
  env: Record<string, string>;
  /** The folder of its module, where that is on this machine. */
  source?: string;
}

/** One way of running a root: as it stands, or as one of its named targets. */
export interface Setup {
  key: string;
  path: string;
  /** Our own data folder. */
  home: string;
  /** Where Terraform itself runs: `path`, or a folder in Terragrunt's cache. */
  workingFolder: string;
  unit?: Unit;
  target?: string;
  settings: RootSettings;
  /** What the root's settings add to the environment. */
  env: Record<string, string>;
  /** `.terraform`, unless that has been moved. */
  dataFolder: string;
  varFiles: string[];
  backendConfig: string[];
}

export const shortHash = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 16);

export function setupsOf(home: string, path: string, settings: RootSettings = {}): [Setup, ...Setup[]] {
  const { env = {}, varFiles = [], targets = [] } = settings;
  const dataFolder = resolve(path, env.TF_DATA_DIR || process.env.TF_DATA_DIR || ".terraform");
  const plain: Setup = {
    key: path,
    path,
    home,
    workingFolder: path,
    settings,
    env,
    dataFolder,
    varFiles,
    backendConfig: [],
  };
  // A data folder of its own lets a target be initialised without disturbing the user's.
  const named = targets.map(({ name, backendConfig, varFiles: more }): Setup => {
    const key = `${path}\n${name}`;
    const own = join(home, "targets", shortHash(JSON.stringify([key, backendConfig])));
    return {
      ...plain,
      key,
      target: name,
      env: { ...env, TF_DATA_DIR: own },
      dataFolder: own,
      varFiles: [...varFiles, ...more],
      backendConfig,
    };
  });
  return [plain, ...named];
}

export const environmentOf = ({ env }: Setup): NodeJS.ProcessEnv => ({ ...process.env, ...env });

export function withUnit(setup: Setup, unit: Unit | undefined): Setup {
  if (!unit) return setup;
  const env = { ...setup.env, ...unit.env };
  const dataFolder = resolve(unit.folder, env.TF_DATA_DIR || process.env.TF_DATA_DIR || ".terraform");
  return { ...setup, unit, env, dataFolder, workingFolder: unit.folder };
}

export const varFileArguments = ({ path, varFiles }: Setup): string[] =>
  varFiles.map((file) => `-var-file=${resolve(path, file)}`);
