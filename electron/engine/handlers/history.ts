import pLimit from "p-limit";
import type { Requests } from "../../../shared/api/requests.ts";
import type { StateId } from "../../../shared/changes/change.ts";
import { effectsOfReplacing } from "../../../shared/changes/outcome.ts";
import { restoreChanges } from "../../../shared/changes/restore.ts";
import { fail } from "../../../shared/failure.ts";
import { diffOutputs } from "../../../shared/reconcile/diff.ts";
import { lostByOverwriting } from "../../../shared/reconcile/verdict.ts";
import { copiesInAny } from "../../../shared/secrets/copies.ts";
import { countInstances, type StateDocument } from "../../../shared/state/document.ts";
import { envelopeHeader } from "../../../shared/state/envelope.ts";
import { type Difference, itemsFor, tallyOf } from "../../../shared/view/differences.ts";
import { listed, plural } from "../../../shared/words.ts";
import { expectAccepted, wordExposure } from "../apply/exposure.ts";
import type { Participant } from "../apply/journal.ts";
import { comparableDocument } from "../compare/sides.ts";
import { createFile, errorCode } from "../files.ts";
import { readApplyRecord } from "../history/applies.ts";
import { revertApply } from "../history/revert.ts";
import { bytesOfVersion } from "../history/versions.ts";
import { readingAt } from "../session/comparison.ts";
import { addListing } from "../session/listings.ts";
import { lifeOf, timelineUpToNow } from "../session/past.ts";
import { currentIds, renameInRecord, reopen } from "../session/reopen.ts";
import { labelIn, type Session } from "../session/session.ts";
import { shownDocument } from "../session/shown.ts";
import { stage } from "../session/staging.ts";
import { isWanted } from "../session/staging-request.ts";
import { freshState, loadedState } from "../session/states.ts";
import type { Handlers } from "./handlers.ts";

const differencesBetween = (state: StateId, from: StateDocument, to: StateDocument): Difference[] => [
  ...effectsOfReplacing(state, from, to),
  ...diffOutputs(from, to).map((difference) => ({ state, ...difference })),
];

async function summarise(session: Session, { version, previous }: Requests["versionSummary"]) {
  const { document } = await readingAt(session, version);
  const before = previous && (await readingAt(session, previous).catch(() => undefined));
  const tally = before && tallyOf(differencesBetween("", before.document, document), "");
  return { serial: document.serial, instances: countInstances(document.resources), tally };
}

/** Every row in view asks at once. In turn, few versions are in memory, and each is read once for its two rows. */
const inTurn = pLimit(1);

export const historyHandlers = {
  timeline: (session, { state, pages }) => timelineUpToNow(session, state, pages),

  versionSummary(session, request) {
    // A backend that hangs must not hold up the rest.
    const asksBackend = [request.version, request.previous].some((version) => version?.kind === "backend");
    return asksBackend ? summarise(session, request) : inTurn(summarise, session, request);
  },

  async diffVersions(session, { state, from, to }) {
    const [before, after] = [(await readingAt(session, from)).document, (await readingAt(session, to)).document];
    const differences = differencesBetween(state, before, after);
    const items = itemsFor(differences, state, labelIn(session), "plain");
    return {
      id: addListing(
        session,
        differences,
        copiesInAny([before, after, (await loadedState(session, state)).reading.document]),
      ),
      items,
    };
  },

  follow: (session, { state, target }) => lifeOf(session, state, target),

  /** Never over another file, which might be a state that a run is using. */
  async exportVersion(session, { version, path }) {
    const isPast = version.kind !== "state" && version.kind !== "other-side";
    const slot = session.slots.get(isPast ? (version.state ?? "") : version.id);
    const bytes = isPast
      ? await bytesOfVersion(session.vault, version, slot?.store)
      : (await readingAt(session, version)).bytes;
    if (slot?.reading?.encrypted && !envelopeHeader(bytes))
      expectAccepted([wordExposure(slot.label, path)], (exposure) => session.acceptedExposures.delete(exposure));
    await createFile(path, [bytes]).catch((error) => {
      if (errorCode(error) === "EEXIST")
        fail("occupied", `${path} exists, and an export never overwrites a file. Choose a new name.`);
      throw error;
    });
  },

  async restore(session, { state, version, addresses }) {
    const { label } = await freshState(session, state);
    const past =
      (await comparableDocument(session.vault, await readingAt(session, version))) ??
      fail("refused", "That version holds no state.");
    const current = shownDocument(session, state);
    const changes = restoreChanges(state, current, past, addresses && new Set(addresses));
    if (changes.length === 0)
      fail("refused", `${addresses ? "That" : label} is already as it was at serial ${past.serial}.`);
    const subject = addresses
      ? addresses.length === 1
        ? addresses[0]
        : plural(addresses.length, "entry", "entries")
      : label;
    await stage(session, { label: `Restore ${subject} to serial ${past.serial}`, changes, indivisible: true });
    return {
      untracked: lostByOverwriting(current, shownDocument(session, state)).filter(
        (address) => !address.startsWith("output."),
      ),
    };
  },

  async revert(session, { apply }) {
    const stored = await readApplyRecord(session.vault, apply);
    const record = renameInRecord(stored, await currentIds(session, stored.states));
    const steeredFrom = new Map<StateId, StateDocument>();
    const currentOf = async (participant: Participant): Promise<StateDocument> => {
      const { id } = (await reopen(session, participant)).store;
      await freshState(session, id);
      return steeredFrom.getOrInsert(id, shownDocument(session, id));
    };
    const { changes, leftAlone } = await revertApply(session.vault, record, currentOf, isWanted);
    // The changes would remember the newer state as their target, and undo its work unasked.
    for (const [id, document] of steeredFrom)
      if (document !== shownDocument(session, id))
        fail("changed", `${labelIn(session)(id)} changed while the revert was worked out. Try again.`);
    const kept = leftAlone.map(({ state, address }) => `${address} in ${labelIn(session)(state)}`);
    if (changes.length === 0)
      fail(
        "refused",
        kept.length > 0
          ? `Nothing can be reverted without undoing later work on ${listed(kept)}.`
          : "That Apply has been undone already.",
      );
    await stage(session, { label: `Revert: ${record.title}`, changes, indivisible: true });
    return { leftAlone: kept };
  },
} satisfies Partial<Handlers>;
