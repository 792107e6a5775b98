import { FailureError, type LockHolder, toFailure } from "../../../shared/failure.ts";
import { forceUnlock, probeLock } from "../terraform/lock.ts";
import { askService, type Backend } from "./backend.ts";
import type { StateLock } from "./store.ts";

/** Boxed, to tell "nobody holds it" from "the service cannot say". */
const holderByService = (backend: Backend): Promise<[LockHolder | undefined] | undefined> =>
  backend
    .service()
    .then(({ peek, probe }) => (peek ?? probe)?.(backend.workspace).then((holder): [typeof holder] => [holder]))
    .catch((error) => (toFailure(error).code === "interrupted" ? Promise.reject(error) : undefined));

/** The CLI's report of a lock often describes its own attempt, so the service is asked who really holds it. */
export async function withRealHolder(backend: Backend, error: unknown): Promise<never> {
  const failure = toFailure(error);
  if (failure.code !== "locked") throw error;
  throw new FailureError({ ...failure, lock: (await holderByService(backend))?.[0] ?? failure.lock });
}

export function backendLock(backend: Backend): StateLock {
  const { root, workspace, lockAdvice } = backend;
  async function release(holder: LockHolder): Promise<void> {
    const direct = await askService(backend, async (service) => service.release);
    return direct ? direct(workspace, holder) : forceUnlock(await backend.cli(), root, workspace, holder);
  }
  return {
    peek: async () => (await backend.service()).peek?.(workspace),
    async holder() {
      const cli = await backend.cli();
      await backend.expectExists();
      const [holder] = (await holderByService(backend)) ?? [await probeLock(cli, root, workspace)];
      return holder;
    },
    ...(lockAdvice ? { advice: lockAdvice } : { release }),
  };
}
