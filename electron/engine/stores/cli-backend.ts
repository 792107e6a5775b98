// Any backend, through the user's own CLI. Writes are compare-and-swap: re-pull, push base + 1, pull again.
import { FailureError, fail, toFailure } from "../../../shared/failure.ts";
import { concat } from "../../../shared/json/slice.ts";
import { diffObjects, sameContent } from "../../../shared/reconcile/diff.ts";
import { areUnrelated } from "../../../shared/reconcile/verdict.ts";
import { CURRENT_FORMAT, isEmpty, type StateDocument } from "../../../shared/state/document.ts";
import { readState } from "../../../shared/state/read.ts";
import { formatTarget } from "../../../shared/state/target.ts";
import { writeState } from "../../../shared/state/write.ts";
import { probeLock } from "../terraform/probe-lock.ts";
import type { Cli } from "../terraform/runner.ts";
import { statePull } from "../terraform/state-pull.ts";
import { statePush } from "../terraform/state-push.ts";
import { workspaceDelete, workspaceList } from "../terraform/workspace.ts";
import { faultForTerraform, type Reading, type Store, type Transaction } from "./store.ts";

export interface Backend {
  id: string;
  root: string;
  workspace: string;
  location: string;
  /** What to tell the user when the CLI cannot parse the stored state. */
  whenDamaged?: string;
  /** Fails while the root is untrusted, or its CLI is unclear or missing. */
  cli(): Promise<Cli>;
  /** The bytes as stored, for backends where they are in reach. */
  fetchStored?(giveUp: AbortSignal): Promise<Uint8Array | undefined>;
}

/** How much longer than the pull the stored bytes may take before they count as out of reach. */
const STORED_PATIENCE_MS = 3000;

export const isSameState = (a: StateDocument, b: StateDocument): boolean =>
  a.serial === b.serial && a.lineage === b.lineage && sameContent(a, b);

/** A pull is a re-encoding that can leave resources out. The stored bytes are the truth. */
function checkAgainstStored(pulled: Reading, original: Uint8Array, { kind }: Cli): Reading {
  let document: StateDocument;
  try {
    document = readState(original);
  } catch (error) {
    if (error instanceof FailureError) return { ...pulled, original };
    throw error;
  }
  // Pushing the pull back would upgrade it unasked.
  if (document.format < CURRENT_FORMAT) return { bytes: original, document, exists: true };
  // Someone wrote between the two reads.
  if (document.serial !== pulled.document.serial) return pulled;
  const lost = diffObjects(document, pulled.document).find(({ after }) => !after);
  const unwritable =
    lost &&
    `${kind} leaves ${formatTarget(lost.target)} out when it reads this state, so writing it back would lose that.`;
  return lost || sameContent(document, pulled.document)
    ? { ...pulled, bytes: original, document, unwritable }
    : { ...pulled, original };
}

async function read(backend: Backend): Promise<Reading> {
  const { root, workspace } = backend;
  const cli = await backend.cli();
  // Pulling a workspace that does not exist would create it.
  if (workspace !== "default" && !(await workspaceList(cli, root)).includes(workspace)) {
    fail("not-found", `The backend has no workspace named ${workspace}.`);
  }
  const giveUp = new AbortController();
  const fetching = backend.fetchStored?.(giveUp.signal);
  const bytes = await statePull(cli, root, workspace)
    .catch((error) =>
      toFailure(error).code === "unreadable" && backend.whenDamaged
        ? fail("unreadable", backend.whenDamaged)
        : Promise.reject(error),
    )
    .finally(() => setTimeout(() => giveUp.abort(), STORED_PATIENCE_MS).unref());
  const document = readState(bytes);
  const pulled = { bytes, document, exists: document.lineage !== "" || document.serial > 0 || !isEmpty(document) };
  const stored = await fetching;
  return stored?.length ? checkAgainstStored(pulled, stored, cli) : pulled;
}

async function begin(backend: Backend, base: Reading): Promise<Transaction> {
  const { root, workspace, location } = backend;
  let current = base.document;
  const expectUnchanged = async (): Promise<void> => {
    const now = await read(backend);
    if (!isSameState(now.document, current)) fail("changed", `${location} has changed since it was reviewed.`);
    if (now.unwritable) fail("refused", now.unwritable);
  };
  await expectUnchanged();

  return {
    backUp: async () => undefined,

    expectUnlocked: async () => probeLock(await backend.cli(), root, workspace),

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
      if (pushFailure?.code === "locked" || pushFailure?.code === "changed") throw new FailureError(pushFailure);

      // A push can land and still report failure, so only reading back tells.
      const { document: now, bytes: stored } = await read(backend).catch((error) =>
        fail("interrupted", `It is unknown whether ${location} took the push. ${toFailure(error).message}`),
      );
      if (pushFailure && isSameState(now, current)) throw new FailureError(pushFailure);
      if (!sameContent(now, document))
        fail("interrupted", `${location} does not hold what was pushed. Someone may have written at the same moment.`);
      current = now;
      return [stored];
    },

    async remove() {
      await expectUnchanged();
      await workspaceDelete(await backend.cli(), root, workspace);
    },

    end: async () => {},
  };
}

export function cliBackendStore(backend: Backend): Store {
  return {
    id: backend.id,
    location: backend.location,
    remote: true,
    read: () => read(backend),
    begin: (base) => begin(backend, base),
    faultIn: async (document) => ((await backend.cli()).kind === "terraform" ? faultForTerraform(document) : undefined),
  };
}
