import { fail, type LockHolder, toFailure } from "../../../shared/failure.ts";
import { type Cli, run } from "./runner.ts";

/** The CLI has no command that only takes the lock, but a dry run of removing nothing does just that. */
export const probeLock = (cli: Cli, root: string, workspace: string): Promise<LockHolder | undefined> =>
  run(cli, root, ["state", "rm", "-no-color", "-dry-run", "statecraft_lock.probe"], { workspace }).then(
    () => undefined,
    (error) => {
      const { code, lock } = toFailure(error);
      if (code === "locked") return lock;
      // It complains that the address matches nothing, which shows that it had the lock.
      return code === "cli-failed" ? undefined : Promise.reject(error);
    },
  );

export async function forceUnlock(cli: Cli, root: string, workspace: string, { id }: LockHolder): Promise<void> {
  const known =
    id ?? fail("refused", "The backend does not tell this lock's ID, so it cannot be told from a newer one.");
  await run(cli, root, ["force-unlock", "-no-color", "-force", "--", known], { workspace });
}
