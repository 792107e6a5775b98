// Finds the version from which two sides forked. Only our own record proves one; lineage and serial make a guess.
import { sameContent } from "../../../shared/reconcile/diff.ts";
import type { Ancestor } from "../../../shared/reconcile/merge.ts";
import { areUnrelated } from "../../../shared/reconcile/verdict.ts";
import type { StateDocument } from "../../../shared/state/document.ts";
import type { OpenState } from "../apply/proposal.ts";
import type { Vault } from "../data/vault.ts";
import { addRecord, readRecords } from "../history/records.ts";
import { storeSnapshot } from "../history/snapshots.ts";
import { backupFilesOf, type PastEntry, timelineOf } from "../history/timeline.ts";
import { type PastVersion, readVersion } from "../history/versions.ts";
import type { Reading } from "../stores/store.ts";

export interface NamedAncestor extends Ancestor {
  content: StateDocument;
  name: string;
  /** Proves the two sides related even where a backend gave our push a new lineage. */
  fromOurRecord?: boolean;
}

/** An unreadable candidate is simply no ancestor. */
const tryVersion = (vault: Vault, version: PastVersion): Promise<StateDocument | undefined> =>
  readVersion(vault, version).then(
    ({ document }) => document,
    () => undefined,
  );

/** After a pull, push or merge, `common` is a version from which both the file and the state descend. */
export async function recordSync(
  vault: Vault,
  file: OpenState,
  state: OpenState,
  common: Reading,
  stateNow: StateDocument,
): Promise<void> {
  const snapshot = await storeSnapshot(vault, [common.bytes]);
  await addRecord(vault, state.store.id, {
    reason: "synced",
    snapshot,
    file: file.store.id,
    stateLineage: stateNow.lineage,
    stateSerial: stateNow.serial,
  });
}

async function provenAncestor(vault: Vault, file: OpenState, state: OpenState): Promise<NamedAncestor | undefined> {
  const records = await readRecords(vault, state.store.id);
  const record = records.find((record) => record.reason === "synced" && record.file === file.store.id);
  const content = record && (await tryVersion(vault, { kind: "snapshot", id: record.snapshot }));
  if (record?.reason !== "synced" || !content) return undefined;
  // A side that has since been swapped for an older or unrelated state, or rewritten in place, no longer descends from it.
  const [local, remote] = [file.reading.document, state.reading.document];
  const localDescends =
    local.lineage === content.lineage &&
    (local.serial > content.serial || (local.serial === content.serial && sameContent(local, content)));
  const remoteDescends = remote.lineage === record.stateLineage && remote.serial >= record.stateSerial;
  const name = `serial ${content.serial}, from when they were last brought together here`;
  return localDescends && remoteDescends ? { content, name, proven: true, fromOurRecord: true } : undefined;
}

/** Candidates are tried newest first, and this many is far enough back for any fork still worth merging. */
const CANDIDATES_TRIED = 12;

async function guessAncestor(
  vault: Vault,
  candidates: readonly PastEntry[],
  local: StateDocument,
  remote: StateDocument,
): Promise<NamedAncestor | undefined> {
  if (!local.lineage || areUnrelated(local, remote)) return undefined;
  const lower = local.serial < remote.serial ? local : remote;
  let best: NamedAncestor | undefined;
  for (const { version, source } of candidates.slice(0, CANDIDATES_TRIED)) {
    const content = await tryVersion(vault, version);
    if (content?.lineage !== lower.lineage || content.serial <= (best?.content.serial ?? -1)) continue;
    // The lower side's own history says nothing; the higher side having once been equal to it does.
    const isLowerSide = content.serial === local.serial && local.serial < remote.serial && sameContent(content, local);
    if (content.serial < lower.serial || isLowerSide) {
      best = {
        content,
        proven: false,
        name: `serial ${content.serial}, from ${version.kind === "file" ? source : "this state's history"}`,
      };
    }
    if (best && best.content.serial >= lower.serial - 1) break;
  }
  return best;
}

export async function findAncestor(
  vault: Vault,
  local: StateDocument,
  file: OpenState | undefined,
  state: OpenState,
): Promise<NamedAncestor | undefined> {
  // Without the key there is no history, but two states can still be compared.
  const proven = file && (await provenAncestor(vault, file, state).catch(() => undefined));
  if (proven) return proven;
  const history = await timelineOf(vault, state.store).catch(() => []);
  const candidates = [...(file ? await backupFilesOf(file.store.location) : []), ...history];
  return guessAncestor(vault, candidates, local, state.reading.document);
}
