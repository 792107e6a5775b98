import { createHash } from "node:crypto";
import { join, resolve } from "node:path";
import type { RootSettings } from "../../../shared/api/roots.ts";

/** One way of running a root: as it stands, or as one of its named targets. */
export interface Setup {
  key: string;
  path: string;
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
  const plain: Setup = { key: path, path, settings, env, dataFolder, varFiles, backendConfig: [] };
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
