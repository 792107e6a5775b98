// Finds the one state that a command line names: a file, or a workspace of a root's folder.
import { stat } from "node:fs/promises";
import { fail } from "../../shared/failure.ts";
import type { OpenState } from "./apply/proposal.ts";
import type { Vault } from "./data/vault.ts";
import { unlessMissing } from "./files.ts";
import type { Locator } from "./project/open-workspace.ts";
import { openFile } from "./stores/open-file.ts";

export async function locateState(vault: Vault, given: string, locator: Locator): Promise<OpenState> {
  const stats = (await unlessMissing(stat(given))) ?? fail("not-found", `${given} does not exist.`);
  if (stats.isDirectory()) {
    // A plain file needs none of that, and is listed the quicker for not loading it.
    return (await import("./project/open-workspace.ts")).openWorkspace(vault, given, locator);
  }
  if (locator.workspace !== undefined)
    fail("bad-request", `--workspace goes with a root's folder, but ${given} is a file.`);
  return openFile(given, given);
}
