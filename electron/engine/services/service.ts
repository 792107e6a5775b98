// What a backend's own service can tell or do that the CLI cannot. Every part is optional: the CLI alone is enough to read and write.
import type { LockHolder } from "../../../shared/failure.ts";
import type { BackendConfig } from "../project/backend.ts";
import type { VersionPage } from "../stores/store.ts";

export interface Stored {
  bytes: Uint8Array;
  /** Where the backend keeps versions. */
  versionId?: string;
}

export interface Service {
  /** `undefined` where there is no state yet. */
  stored?(workspace: string, signal?: AbortSignal): Promise<Stored | undefined>;
  /** Who holds the lock, without taking it. */
  peek?(workspace: string): Promise<LockHolder | undefined>;
  /** Who holds the lock, where the only way to ask is to try for it. */
  probe?(workspace: string): Promise<LockHolder | undefined>;
  /** For backends where the CLI's force-unlock could release another lock, or none. */
  release?(workspace: string, holder: LockHolder): Promise<void>;
  versions?(workspace: string, cursor?: string): Promise<VersionPage>;
  version?(workspace: string, id: string): Promise<Uint8Array>;
}

/** The settings and the environment that the CLI would work with. Relative paths start at `folder`. */
export interface Access {
  config: BackendConfig;
  env: NodeJS.ProcessEnv;
  folder: string;
}

/** A setting's text or else that of the first of these variables to be set, and "" for none. */
export const settingOf =
  ({ config, env }: Access) =>
  (name: string, ...variables: string[]): string =>
    String(config[name] ?? "") || (variables.map((variable) => env[variable]).find(Boolean) ?? "");

/** A nested block, which init records as an object or as a list of one. */
export const nested = (config: BackendConfig, name: string): BackendConfig =>
  ([config[name]].flat()[0] ?? {}) as BackendConfig;

export const isOn = (setting: unknown): boolean => /^(true|1)$/.test(String(setting));
