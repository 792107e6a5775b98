// The comparison that the window has open. Decisions outlive a refresh for as long as their entries do.
import { basename } from "node:path";
import type { Requests, Version } from "../../../shared/api/requests.ts";
import { fail } from "../../../shared/failure.ts";
import { mergeEntries } from "../../../shared/reconcile/merge.ts";
import { carryDecisions, type Resolution, resolveMerge } from "../../../shared/reconcile/resolve.ts";
import { expectNoRivals } from "../../../shared/reconcile/rivals.ts";
import { CURRENT_FORMAT } from "../../../shared/state/document.ts";
import { findAncestor } from "../compare/ancestor.ts";
import { comparableDocument, fileInput, type LocalInput } from "../compare/sides.ts";
import { readVersion } from "../history/versions.ts";
import { openFile } from "../stores/open-file.ts";
import type { Reading } from "../stores/store.ts";
import { kinOf } from "../stores/store.ts";
import { type OpenComparison, type Session, slotOf } from "./session.ts";
import { freshState, loadedState } from "./states.ts";

const otherSideOf = (session: Session, state: string) =>
  slotOf(session, state).reading?.recovery?.other ?? fail("not-found", "That file no longer holds two versions.");

export async function readingAt(session: Session, version: Version): Promise<Reading> {
  if (version.kind !== "state" && version.kind !== "other-side") {
    const slot = session.slots.get(version.state ?? "");
    return readVersion(session.vault, version, slot?.store, slot?.reading?.document);
  }
  const { reading } = await loadedState(session, version.id);
  return version.kind === "state" ? reading : { ...reading, document: otherSideOf(session, version.id).document };
}

export function nameOfVersion(session: Session, version: Version): string {
  if (version.kind === "other-side") return otherSideOf(session, version.id).name;
  return version.kind === "state"
    ? slotOf(session, version.id).label
    : version.kind === "file"
      ? basename(version.path)
      : "a version from the history";
}

/** The stray file that the sidebar found, if that is what is being compared. */
export const foundSide = (session: Session, { state, local }: Requests["compare"]) =>
  slotOf(session, state).root?.root?.localSides.find(({ path }) => local.kind === "file" && path === local.path);

async function localInput(session: Session, request: Requests["compare"]): Promise<LocalInput> {
  const { local } = request;
  if (local.kind === "file")
    return fileInput(
      session.vault,
      await openFile(local.path, foundSide(session, request)?.name, kinOf(slotOf(session, request.state))),
    );
  const reading =
    local.kind === "state" ? (await freshState(session, local.id)).reading : await readingAt(session, local);
  return {
    label: nameOfVersion(session, local),
    document: await comparableDocument(session.vault, reading),
    encrypted: reading.encrypted,
  };
}

/** Reads both sides as they are now. */
export async function compareNow(session: Session, earlier: Omit<OpenComparison, "pairing">): Promise<OpenComparison> {
  const { request, chosen } = earlier;
  const [remote, local] = await Promise.all([freshState(session, request.state), localInput(session, request)]);
  const { document } = remote.reading;
  if (document.format < CURRENT_FORMAT)
    fail("refused", `${remote.label} has format ${document.format}. Upgrade it before comparing.`);
  if (local.file?.store.id === remote.store.id) fail("refused", `That file is ${remote.label} itself. Choose another.`);
  expectNoRivals(local.label, local.document);
  expectNoRivals(remote.label, document);
  const base = request.local.kind === "other-side" ? otherSideOf(session, request.state).base : undefined;
  const gitBase = base && { content: base, proven: true, name: `serial ${base.serial}, git's base` };
  const ancestor = chosen
    ? chosen.ancestor
    : (gitBase ?? (local.document && (await findAncestor(session.vault, local.document, local.file, remote))));
  // One that was given up can end last, and must be neither merged in place of the one on show nor shown over it.
  if (request !== session.wantedComparison) fail("cancelled", "That comparison has been closed.");
  // Another refresh may have ended meanwhile, and decisions been made on that.
  const latest = session.comparison?.request === request ? session.comparison : earlier;
  const { firstRemote = document } = latest;
  const entries = local.document ? mergeEntries(local.document, document, ancestor, firstRemote) : [];
  const decisions = carryDecisions(latest.decisions, latest.entries, entries);
  session.comparison = { request, chosen, decisions, entries, firstRemote, pairing: { local, remote, ancestor } };
  return session.comparison;
}

export const comparisonIn = ({ comparison }: Session): OpenComparison =>
  comparison ?? fail("not-found", "No comparison is open.");

export function resolutionOf(comparison: OpenComparison): Resolution {
  const { pairing, entries, decisions } = comparison;
  const { store, reading } = pairing.remote;
  const resolution = resolveMerge(store.id, reading.document, entries, decisions);
  comparison.clashing = resolution.clashing;
  return resolution;
}
