import type { CliKind } from "../../../shared/api/overview.ts";
import { FailureError, toFailure } from "../../../shared/failure.ts";
import { readSettings } from "../data/settings.ts";
import { realPath } from "../files.ts";
import { readRoot } from "../project/root.ts";
import { setupsOf } from "../project/setup.ts";
import { cliForRoot } from "../terraform/find-cli.ts";
import { init } from "../terraform/init.ts";

/** With the root's own settings. It fails rather than migrate a state. */
export async function initRoot(home: string, dir: string, cli: CliKind | undefined): Promise<void> {
  const path = await realPath(dir);
  const settings = (await readSettings(home)).roots[path];
  const root = await readRoot(setupsOf(home, path, { ...settings, cli: cli ?? settings?.cli })[0]);
  await init(await cliForRoot(root), root).catch((error) => {
    const failure = toFailure(error);
    throw new FailureError({ ...failure, message: `${dir} could not be initialised. ${failure.message}` });
  });
}
