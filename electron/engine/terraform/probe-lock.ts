import { toFailure } from "../../../shared/failure.ts";
import { type Cli, run } from "./runner.ts";

/** The CLI has no command that only takes the lock, but a dry run of removing nothing does just that. */
export async function probeLock(cli: Cli, root: string, workspace: string): Promise<void> {
  await run(cli, root, ["state", "rm", "-no-color", "-dry-run", "statecraft_lock.probe"], { workspace }).catch(
    (error) => {
      if (toFailure(error).code === "locked") throw error;
    },
  );
}
