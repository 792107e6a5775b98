// Any backend, through the user's own CLI. Writes are compare-and-swap: re-pull, push base + 1, pull again.
import { FailureError, fail, toFailure } from "../../../shared/failure.ts";
import { concat } from "../../../shared/json/slice.ts";
import { sameContent } from "../../../shared/reconcile/diff.ts";
import { areUnrelated } from "../../../shared/reconcile/verdict.ts";
import type { StateDocument } from "../../../shared/state/document.ts";
import { writeState } from "../../../shared/state/write.ts";
import { probeLock } from "../terraform/lock.ts";
import { statePush } from "../terraform/state-push.ts";
import type { Backend } from "./backend.ts";
import { backendLock, withRealHolder } from "./cli-lock.ts";
import { readBackend } from "./cli-read.ts";
import { withDeadline } from "./deadline.ts";
import { faultForTerraform, type Reading, type Store, type Transaction } from "./store.ts";

export const isSameState = (a: StateDocument, b: StateDocument): boolean =>
  a.serial === b.serial && a.lineage === b.lineage && sameContent(a, b);

async function begin(backend: Backend, base: Reading): Promise<Transaction> {
  const { root, workspace, location } = backend;
  let current = base.document;
  const patiently = <T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> =>
    withDeadline(location, base.bytes.length, work);
  const readAgain = (): Promise<Reading> => patiently((signal) => readBackend(backend, signal));
  const expectUnchanged = async (): Promise<void> => {
    const now = await readAgain();
    if (!isSameState(now.document, current)) fail("changed", `${location} has changed since it was reviewed.`);
    if (now.unwritable) fail("refused", now.unwritable);
  };
  const expectUnlocked = async (): Promise<void> => {
    const lock = await patiently(async (signal) => probeLock(await backend.cli(), root, workspace, signal));
    if (lock)
      await withRealHolder(backend, new FailureError({ code: "locked", message: "The state is locked.", lock }));
  };
  await backend.recheck?.();
  await expectUnchanged();

  return {
    backUp: async () => (base.exists ? backend.backUp?.(base.original ?? base.bytes) : undefined),

    expectUnlocked,

    async write(document) {
      const bytes = concat(writeState({ ...document, serial: current.serial + 1 }));
      await expectUnchanged();
      const cli = await backend.cli();
      // Only a force push changes the lineage, and the CLI takes that no other way.
      const pushFailure = await withDeadline(location, bytes.length, (signal) =>
        statePush(cli, root, workspace, bytes, areUnrelated(current, document), signal),
      ).catch(toFailure);
      if (pushFailure?.code === "locked" || pushFailure?.code === "changed")
        return withRealHolder(backend, new FailureError(pushFailure));

      // A push can land and still report failure, so only reading back tells.
      const {
        document: now,
        bytes: stored,
        versionId,
      } = await readAgain().catch((error) =>
        fail("interrupted", `It is unknown whether ${location} took the push. ${toFailure(error).message}`),
      );
      if (pushFailure && isSameState(now, current)) {
        if (pushFailure.code !== "unreachable") throw new FailureError(pushFailure);
        // A gateway that gave up, or a timeout, is no refusal: the server behind it may still be at work.
        fail("interrupted", `${location} has not stored the push, but may yet. ${pushFailure.message}`);
      }
      if (!sameContent(now, document))
        fail("interrupted", `${location} does not hold what was pushed. Someone may have written at the same moment.`);
      current = now;
      return { chunks: [stored], versionId };
    },

    async remove() {
      await expectUnchanged();
      // Told to delete a workspace that holds resources, the CLI does so under anyone's lock.
      await expectUnlocked();
      await backend.remove().catch((error) => withRealHolder(backend, error));
    },

    end: async () => {},
  };
}

/** By state, since stores are made anew at every scan. */
const lastSizes = new Map<string, number>();

/** A first read has no size to set a deadline by. It is never part of an Apply, and can be cancelled. */
async function read(backend: Backend, cancel: AbortSignal | undefined): Promise<Reading> {
  const size = lastSizes.get(backend.id);
  const reading = await (size === undefined
    ? readBackend(backend, cancel)
    : withDeadline(backend.location, size, (giveUp) =>
        readBackend(backend, AbortSignal.any([giveUp, cancel ?? []].flat())),
      ));
  lastSizes.set(backend.id, reading.bytes.length);
  return reading;
}

export const cliBackendStore = (backend: Backend): Store => ({
  id: backend.id,
  location: backend.location,
  remote: true,
  lock: backendLock(backend),
  read: (signal) => read(backend, signal),
  begin: (base) => begin(backend, base),
  faultIn: async (document) =>
    ((await backend.cli()).kind === "terraform" && faultForTerraform(document)) || backend.fault?.(),
});
