// Finds the one state that a command line names: a file, a workspace of a root's folder, or a ConfigMap.
import { stat } from "node:fs/promises";
import { posix } from "node:path";
import { fail } from "../../shared/failure.ts";
import { parseNamespace } from "../../shared/namespace.ts";
import type { OpenState } from "./apply/proposal.ts";
import type { Vault } from "./data/vault.ts";
import { unlessMissing } from "./files.ts";
import type { Locator } from "./project/open-workspace.ts";
import { openFile } from "./stores/open-file.ts";
import type { Kin } from "./stores/store.ts";

export async function locateState(vault: Vault, given: string, locator: Locator, kin?: Kin): Promise<OpenState> {
  const namespace = parseNamespace(posix.dirname(given));
  if (namespace) {
    const store = await (await import("./stores/config-map.ts")).existingConfigMapStore(
      namespace,
      posix.basename(given),
    );
    const { readAndKeep } = await import("./history/keep.ts");
    return {
      label: posix.basename(given),
      project: posix.dirname(given),
      store,
      reading: await readAndKeep(vault, store),
    };
  }
  const stats = (await unlessMissing(stat(given))) ?? fail("not-found", `${given} does not exist.`);
  if (stats.isDirectory()) {
    // A plain file needs none of that, and is listed the quicker for not loading it.
    return (await import("./project/open-workspace.ts")).openWorkspace(vault, given, locator);
  }
  if (locator.workspace !== undefined)
    fail("bad-request", `--workspace goes with a root's folder, but ${given} is a file.`);
  return openFile(given, given, kin);
}
