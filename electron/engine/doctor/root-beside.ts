// The root that a state file lies in, for a file that is named on its own.
import { basename, dirname } from "node:path";
import type { OpenState } from "../apply/proposal.ts";
import { readSettings } from "../data/settings.ts";
import type { Vault } from "../data/vault.ts";
import { listFolder } from "../files.ts";
import { isConfigurationFile } from "../project/blocks.ts";
import { type Root, readRoot } from "../project/root.ts";
import { setupsOf } from "../project/setup.ts";

const IN_WORKSPACE = /[\\/]terraform\.tfstate\.d[\\/][^\\/]+$/;

export async function rootBeside({ home }: Vault, file: string): Promise<Root | undefined> {
  const folder = dirname(file).replace(IN_WORKSPACE, "");
  if (!(await listFolder(folder).catch(() => [])).some(isConfigurationFile)) return undefined;
  const [setup] = setupsOf(home, folder, (await readSettings(home)).roots[folder]);
  return readRoot(setup).catch(() => undefined);
}

/** `init -migrate-state` leaves each local state as zero bytes beside a full backup, just as a crash would. */
export async function isLeftByMigration(vault: Vault, { site, store, reading }: OpenState): Promise<boolean> {
  const { location, remote } = store;
  if (site || remote || reading.bytes.length > 0 || basename(location) !== "terraform.tfstate") return false;
  const backend = (await rootBeside(vault, location))?.backend;
  if (!backend?.local) return backend !== undefined;
  return IN_WORKSPACE.test(dirname(location))
    ? backend.local.workspaceFolder !== dirname(dirname(location))
    : backend.local.defaultPath !== location;
}
