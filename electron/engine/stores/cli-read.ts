// Reads a backend's state through the user's own CLI.
import pRetry from "p-retry";
import { FailureError, fail, toFailure } from "../../../shared/failure.ts";
import { diffObjects, sameContent } from "../../../shared/reconcile/diff.ts";
import { CURRENT_FORMAT, isEmpty, type StateDocument } from "../../../shared/state/document.ts";
import { envelopeHeader } from "../../../shared/state/envelope.ts";
import { readState } from "../../../shared/state/read.ts";
import { formatTarget } from "../../../shared/state/target.ts";
import type { Stored } from "../services/service.ts";
import type { Cli } from "../terraform/cli.ts";
import { isEncrypting } from "../terraform/encryption.ts";
import { statePull } from "../terraform/state-pull.ts";
import { askService, type Backend } from "./backend.ts";
import type { Reading } from "./store.ts";

/** How much longer than the pull the stored bytes may take before they count as out of reach. */
const STORED_PATIENCE_MS = 3000;

export const retryingReads = <T>(read: () => Promise<T>, signal?: AbortSignal): Promise<T> =>
  pRetry(read, {
    retries: 2,
    minTimeout: 400,
    // A CLI that took this long has been trying again by itself.
    maxRetryTime: 10_000,
    signal,
    shouldRetry: ({ error }) => toFailure(error).code === "unreachable",
  });

/** A pull is a re-encoding that can leave resources out. The stored bytes are the truth. */
function checkAgainstStored(pulled: Reading, { bytes: original, versionId }: Stored, { kind }: Cli): Reading {
  const envelope = envelopeHeader(original);
  if (envelope)
    return { ...pulled, encrypted: true, ...(envelope.serial === pulled.document.serial && { original, versionId }) };
  let document: StateDocument;
  try {
    document = readState(original);
  } catch (error) {
    if (error instanceof FailureError) return { ...pulled, original };
    throw error;
  }
  // Pushing the pull back would upgrade it unasked.
  if (document.format < CURRENT_FORMAT) return { bytes: original, document, exists: true, versionId };
  // Someone wrote between the two reads, or a wrapper points the CLI elsewhere.
  if (document.serial !== pulled.document.serial || document.lineage !== pulled.document.lineage) return pulled;
  const lost = diffObjects(document, pulled.document).find(({ after }) => !after);
  const unwritable =
    lost &&
    `${kind} leaves ${formatTarget(lost.target)} out when it reads this state, so writing it back would lose that.`;
  return lost || sameContent(document, pulled.document)
    ? { ...pulled, bytes: original, document, unwritable, versionId }
    : { ...pulled, original, versionId };
}

async function readOnce(backend: Backend, signal: AbortSignal | undefined): Promise<Reading> {
  const { root, workspace, whenDamaged } = backend;
  const cli = await backend.cli();
  // Loading the service's client must not count against the patience below.
  await Promise.all([backend.expectExists(), askService(backend, () => undefined)]);
  const giveUp = new AbortController();
  const fetching = Promise.race([
    askService(backend, (service) => service.stored?.(workspace, giveUp.signal)),
    new Promise<undefined>((resolve) => giveUp.signal.addEventListener("abort", () => resolve(undefined))),
  ]);
  const bytes = await statePull(cli, root, workspace, signal)
    .finally(() => setTimeout(() => giveUp.abort(), STORED_PATIENCE_MS).unref())
    .catch(async (error) => {
      const { code } = toFailure(error);
      if (code === "unreadable" && whenDamaged) fail("unreadable", whenDamaged);
      // Consul locks a named workspace even to read it.
      const stored = code === "locked" ? (await fetching)?.bytes : undefined;
      return stored && !envelopeHeader(stored) ? stored : Promise.reject(error);
    });
  const document = readState(bytes);
  const encrypts = await isEncrypting(cli, root);
  const pulled: Reading = {
    bytes,
    document,
    exists: document.lineage !== "" || document.serial > 0 || !isEmpty(document),
    encrypted: encrypts,
    savesPlain: encrypts === false,
  };
  const stored = await fetching;
  return stored?.bytes.length ? checkAgainstStored(pulled, stored, cli) : pulled;
}

export const readBackend = (backend: Backend, signal?: AbortSignal): Promise<Reading> =>
  retryingReads(() => readOnce(backend, signal), signal);
