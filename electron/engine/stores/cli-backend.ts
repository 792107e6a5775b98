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
import { faultForTerraform, type Reading, type Store, type Transaction } from "./store.ts";

export const isSameState = (a: StateDocument, b: StateDocument): boolean =>
  a.serial === b.serial && a.lineage === b.lineage && sameContent(a, b);

async function begin(backend: Backend, base: Reading): Promise<Transaction> {
  const { root, workspace, location } = backend;
  let current = base.document;
  const expectUnchanged = async (): Promise<void> => {
    const now = await readBackend(backend);
    if (!isSameState(now.document, current)) fail("changed", `${location} has changed since it was reviewed.`);
    if (now.unwritable) fail("refused", now.unwritable);
  };
  const expectUnlocked = async (): Promise<void> => {
    const lock = await probeLock(await backend.cli(), root, workspace);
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
      // Only a force push changes the lineage, and the CLI takes that no other way.
      const pushFailure = await statePush(
        await backend.cli(),
        root,
        workspace,
        bytes,
        areUnrelated(current, document),
      ).catch(toFailure);
      if (pushFailure?.code === "locked" || pushFailure?.code === "changed")
        return withRealHolder(backend, new FailureError(pushFailure));

      // A push can land and still report failure, so only reading back tells.
      const {
        document: now,
        bytes: stored,
        versionId,
      } = await readBackend(backend).catch((error) =>
        fail("interrupted", `It is unknown whether ${location} took the push. ${toFailure(error).message}`),
      );
      if (pushFailure && isSameState(now, current)) throw new FailureError(pushFailure);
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

export const cliBackendStore = (backend: Backend): Store => ({
  id: backend.id,
  location: backend.location,
  remote: true,
  lock: backendLock(backend),
  read: (signal) => readBackend(backend, signal),
  begin: (base) => begin(backend, base),
  faultIn: async (document) =>
    ((await backend.cli()).kind === "terraform" && faultForTerraform(document)) || backend.fault?.(),
});
