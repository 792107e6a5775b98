import type { CliKind } from "../../../shared/api/overview.ts";
import { FailureError, toFailure } from "../../../shared/failure.ts";
import { namedRoot } from "../project/open-workspace.ts";
import { cliForRoot } from "../terraform/find-cli.ts";
import { init } from "../terraform/init.ts";

/** With the root's own settings. It fails rather than migrate a state. */
export async function initRoot(home: string, dir: string, cli: CliKind | undefined): Promise<void> {
  const root = await namedRoot(home, dir, cli);
  await init(await cliForRoot(root), root).catch((error) => {
    const failure = toFailure(error);
    throw new FailureError({ ...failure, message: `${dir} could not be initialised. ${failure.message}` });
  });
}
