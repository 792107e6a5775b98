// Finds the version from which two sides forked. Only our own record proves one; lineage and serial make a guess.
import { basename } from "node:path";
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
import type { Store } from "../stores/store.ts";

export interface NamedAncestor extends Ancestor {
  content: StateDocument;
  name: string;
}

/** An unreadable candidate is simply no ancestor. */
const tryVersion = (vault: Vault, version: PastVersion, store?: Store): Promise<StateDocument | undefined> =>
  readVersion(vault, version, store).then(
    ({ document }) => document,
    () => undefined,
  );

/** After a pull, push or merge, both the file and the state descend from `common`. */
export async function recordSync(
  vault: Vault,
  file: OpenState,
  state: OpenState,
  common: OpenState["reading"],
  stateNow: StateDocument,
): Promise<void> {
  const snapshot = await storeSnapshot(vault, [common.bytes]);
  const { lineage, serial } = stateNow;
  await addRecord(vault, state.store.id, {
    reason: "synced",
    snapshot,
    file: file.store.id,
    state: { lineage, serial, isEqual: sameContent(stateNow, common.document) },
  });
}

/** Whether `side` may descend from what had this content at this serial. */
const mayDescend = (
  side: StateDocument,
  from: Pick<StateDocument, "lineage" | "serial">,
  content: StateDocument | undefined,
): boolean =>
  side.lineage === from.lineage &&
  (side.serial > from.serial || (side.serial === from.serial && (!content || sameContent(side, content))));

async function provenAncestor(vault: Vault, file: OpenState, state: OpenState): Promise<NamedAncestor | undefined> {
  // Each failed run writes this file anew, from whatever the state then was.
  if (basename(file.store.location) === "errored.tfstate") return undefined;
  const records = await readRecords(vault, state.store.id);
  const record = records.find((record) => record.reason === "synced" && record.file === file.store.id);
  const content = record && (await tryVersion(vault, { kind: "snapshot", id: record.snapshot }, state.store));
  if (record?.reason !== "synced" || !record.state || !content) return undefined;

  // A path proves nothing once another state has been copied over it, which the file's later backups can show.
  const since = (await backupFilesOf(file.store.location)).filter(({ time }) => time > record.time);
  let isUnbroken =
    mayDescend(file.reading.document, content, content) &&
    mayDescend(state.reading.document, record.state, record.state.isEqual ? content : undefined);
  // One at a time, since there may be dozens, each as large as the state.
  for (const { version } of since) {
    const backup = isUnbroken && (await tryVersion(vault, version));
    if (backup) isUnbroken = mayDescend(backup, content, content);
  }
  if (isUnbroken)
    return {
      content,
      name: `serial ${content.serial}, from when they were last brought together here`,
      proven: true,
      isOurRecord: true,
    };
  await addRecord(vault, state.store.id, { reason: "synced", snapshot: record.snapshot, file: record.file });
  return undefined;
}

/** Candidates are tried newest first, and this many is far enough back for any fork still worth merging. */
const CANDIDATES_TRIED = 40;

async function guessAncestor(
  vault: Vault,
  candidates: readonly PastEntry[],
  local: StateDocument,
  { store, reading: { document: remote } }: OpenState,
): Promise<NamedAncestor | undefined> {
  if (!local.lineage || areUnrelated(local, remote)) return undefined;
  const lower = local.serial < remote.serial ? local : remote;
  let best: NamedAncestor | undefined;
  for (const { version, source } of candidates.slice(0, CANDIDATES_TRIED)) {
    const content = await tryVersion(vault, version, store);
    if (content?.lineage !== lower.lineage || content.serial <= (best?.content.serial ?? -1)) continue;
    // The lower side's own history says nothing; the higher side having once been equal to it does.
    const isLowerSide = content.serial === local.serial && local.serial < remote.serial && sameContent(content, local);
    if (content.serial < lower.serial || isLowerSide) {
      best = {
        content,
        proven: false,
        name: `serial ${content.serial}, from ${version.kind === "file" ? source : version.kind === "backend" ? "the backend's versions" : "this state's history"}`,
      };
    }
    // A backend's versions only get older from here, and each is a download.
    if (best && (best.content.serial >= lower.serial - 1 || version.kind === "backend")) break;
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
  const history = await timelineOf(vault, state.store, 2).then(
    ({ entries }) => entries,
    () => [],
  );
  const candidates = [...(file ? await backupFilesOf(file.store.location) : []), ...history];
  const others = candidates.filter(({ version }) => version.kind !== "file" || version.path !== file?.store.location);
  return guessAncestor(vault, others, local, state);
}
