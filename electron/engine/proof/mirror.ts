// Plans and imports against any state, in a private copy of a root.
import { rm } from "node:fs/promises";
import { concat } from "../../../shared/json/slice.ts";
import { type RunPlan, readPlan } from "../../../shared/plan/read-plan.ts";
import type { StateDocument } from "../../../shared/state/document.ts";
import { readState } from "../../../shared/state/read.ts";
import { stateChunks, writeState } from "../../../shared/state/write.ts";
import { createFile } from "../files.ts";
import { varFileArguments } from "../project/setup.ts";
import type { Site } from "../project/site.ts";
import { preparedRoot } from "../project/terragrunt/prepare.ts";
import { expectSealedPlan, isEncrypting, sealingPlans } from "../terraform/encryption.ts";
import { forgetCredentials } from "../terraform/remember.ts";
import { expectSupport, versionOf } from "../terraform/version.ts";
import { type MirrorOptions, withPrivateRoot } from "./private-root.ts";

export interface Mirror {
  /** Refreshes nothing, or else only the given addresses, which are then all that is planned. An empty list means all. */
  plan(document: StateDocument, refreshing?: readonly string[]): Promise<RunPlan>;
  import(document: StateDocument, address: string, id: string): Promise<StateDocument>;
}

/** Beyond this many, everything is refreshed, since a command line has a limit. */
const MOST_TARGETS = 200;

export async function withMirror<T>(
  site: Site,
  options: MirrorOptions,
  work: (mirror: Mirror) => Promise<T>,
): Promise<T> {
  // A unit's inputs come with its environment, and may just have been edited.
  if (site.root.isUnit) forgetCredentials();
  // A mirror writes nothing, so a new root may be planned with the CLI of the one that it is split from.
  const found = await site.cli(options.neighbours?.find(({ uses }) => uses)?.uses);
  expectSupport(await versionOf(found, site.root.path), "saved plans as JSON");
  const root = await preparedRoot(site.root, options.signal);
  const isEncrypted = (await isEncrypting(found, root.path)) ?? site.isEncrypted?.();
  const cli = isEncrypted ? await sealingPlans(found, root.path) : found;
  const variables = [...(root.unit?.planArguments ?? []), ...varFileArguments(root)];

  return withPrivateRoot({ root, workspace: site.workspace, cli }, options, ({ statePath, planPath, run, init }) => {
    let seeded: StateDocument | undefined;
    const seed = async (document: StateDocument): Promise<void> => {
      if (seeded === document) return;
      await rm(statePath, { force: true });
      if (isEncrypted)
        await init().then(() => run(["state", "push", "-no-color", "-force", "-"], concat(writeState(document))));
      else await createFile(statePath, stateChunks(document));
      await init();
      seeded = document;
    };

    return work({
      async plan(document, refreshing) {
        await seed(document);
        const targets = refreshing && refreshing.length <= MOST_TARGETS ? refreshing : [];
        const scope = refreshing ? targets.map((address) => `-target=${address}`) : ["-refresh=false"];
        await run(["plan", "-no-color", "-input=false", `-out=${planPath}`, ...scope, ...variables]);
        if (isEncrypted) await expectSealedPlan(planPath);
        const plan = readPlan(await run(["show", "-json", planPath]));
        // The code's own moved and import blocks harm nothing.
        return { ...plan, changes: plan.changes.filter(({ action }) => action !== "move" && action !== "import") };
      },

      async import(document, address, id) {
        await seed(document);
        seeded = undefined;
        await run(["import", "-no-color", "-input=false", ...variables, "--", address, id]);
        return readState(await run(["state", "pull", "-no-color"]));
      },
    });
  });
}
