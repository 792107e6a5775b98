// The states that `check` covers: one file, or all under a folder.
import { stat } from "node:fs/promises";
import { join, posix, relative } from "node:path";
import { type Failure, fail, toFailure } from "../../../shared/failure.ts";
import { parseNamespace } from "../../../shared/namespace.ts";
import type { OpenState } from "../apply/proposal.ts";
import { readSettings } from "../data/settings.ts";
import type { Vault } from "../data/vault.ts";
import { isInside, realPath, unlessMissing } from "../files.ts";
import { locateState } from "../locate.ts";
import { discover, looseFiles } from "../project/discover.ts";
import { type Root, readRoot } from "../project/root.ts";
import { setupsOf } from "../project/setup.ts";
import type { Site } from "../project/site.ts";
import { storeAt } from "../project/store-at.ts";
import { preparedRoot } from "../project/terragrunt/prepare.ts";
import { listWorkspaces } from "../project/workspaces.ts";
import { localFileStore } from "../stores/local-file.ts";
import { cliForRoot } from "../terraform/find-cli.ts";
import { rootBeside } from "./root-beside.ts";

export type Found = Omit<OpenState, "reading">;

/** A root's own state is judged with that root's code and stray files, however it is named. */
async function fileAt(vault: Vault, path: string): Promise<Pick<Found, "store" | "site">> {
  const file = await localFileStore(path);
  const root = await rootBeside(vault, path);
  const cli: Site["cli"] = async () => fail("untrusted", "No CLI is run for a single file.");
  if (!root?.backend.local) return { store: file };
  for (const workspace of await listWorkspaces(root, cli)) {
    const site = { root, workspace, cli };
    const store = await storeAt(site);
    // Only tofu reads an encrypted one.
    if (store.id === file.id) return { store: store.remote ? file : store, site };
  }
  return { store: file };
}

export async function findStates(
  vault: Vault,
  given: string,
): Promise<{ states: Found[]; skipped: { label: string; failure: Failure }[] }> {
  if (parseNamespace(posix.dirname(given))) return { states: [await locateState(vault, given, {})], skipped: [] };
  const project = await realPath(given);
  const stats = (await unlessMissing(stat(project))) ?? fail("not-found", `${given} does not exist.`);
  if (!stats.isDirectory())
    return { states: [{ label: given, project, ...(await fileAt(vault, project)) }], skipped: [] };

  const settings = await readSettings(vault.home);
  const discovery = await discover(project);
  const labelOf = (path: string): string => join(given, relative(project, path));
  const states: Found[] = [];
  const skipped: { label: string; failure: Failure }[] = [];
  const roots: Root[] = [];
  for (const [path, configuration] of discovery.roots) {
    try {
      const isTrusted = settings.trusted.some((folder) => isInside(path, folder));
      const found = await readRoot(setupsOf(vault.home, path, settings.roots[path])[0], configuration);
      const root = isTrusted ? await preparedRoot(found) : found;
      roots.push(root);
      const cli: Site["cli"] = async () =>
        isTrusted
          ? cliForRoot(root)
          : fail(
              "untrusted",
              "Its remote state is not checked, because the folder has not been trusted in the window.",
            );
      if (!root.backend.local) await cli();
      for (const workspace of await listWorkspaces(root, cli)) {
        const site = { root, workspace, cli };
        const own = await storeAt(site);
        // Untrusted, an encrypted file can still be named as such.
        const store = own.remote && !isTrusted ? await localFileStore(own.location) : own;
        states.push({ label: `${labelOf(path)} / ${workspace}`, project, site, store });
      }
    } catch (error) {
      skipped.push({ label: labelOf(path), failure: toFailure(error) });
    }
  }
  for (const path of looseFiles(discovery, roots)) {
    const store = await localFileStore(path);
    if (!states.some((state) => state.store.id === store.id)) states.push({ label: labelOf(path), project, store });
  }
  return { states, skipped };
}
