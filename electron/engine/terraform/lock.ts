import { type LockHolder, toFailure } from "../../../shared/failure.ts";
import type { Cli } from "./cli.ts";
import { run } from "./runner.ts";

/** The CLI has no command that only takes the lock, but a dry run of removing nothing does just that. */
export const probeLock = (
  cli: Cli,
  root: string,
  workspace: string,
  signal?: AbortSignal,
): Promise<LockHolder | undefined> =>
  run(cli, root, ["state", "rm", "-no-color", "-dry-run", "statecraft_lock.probe"], { workspace, signal }).then(
    () => undefined,
    (error) => {
      const { code, lock, message } = toFailure(error);
      if (code === "locked") return lock;
      // It gets as far as these complaints only once it has had the lock.
      return /No matching objects|No state file was found/i.test(message) ? undefined : Promise.reject(error);
    },
  );

export async function forceUnlock(cli: Cli, root: string, workspace: string, { id = "" }: LockHolder): Promise<void> {
  await run(cli, root, ["force-unlock", "-no-color", "-force", "--", id], { workspace });
}
