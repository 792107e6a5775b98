import { dirname } from "node:path";
import type { OpenState } from "../apply/proposal.ts";
import { readSettings } from "../data/settings.ts";
import type { Vault } from "../data/vault.ts";
import { readRoot } from "../project/root.ts";
import { setupsOf } from "../project/setup.ts";

/** `init -migrate-state` leaves each local state as zero bytes beside a full backup, just as a crash would. */
export async function isLeftByMigration({ home }: Vault, { site, store, reading }: OpenState): Promise<boolean> {
  if (site || store.remote || reading.bytes.length > 0) return false;
  const [, folder, workspace] =
    /^(.*?)[\\/](terraform\.tfstate\.d[\\/][^\\/]+[\\/])?terraform\.tfstate$/.exec(store.location) ?? [];
  if (folder === undefined) return false;
  const [setup] = setupsOf(home, folder, (await readSettings(home)).roots[folder]);
  const backend = (await readRoot(setup).catch(() => undefined))?.backend;
  if (!backend?.local) return backend !== undefined;
  return workspace
    ? backend.local.workspaceFolder !== dirname(dirname(store.location))
    : backend.local.defaultPath !== store.location;
}
