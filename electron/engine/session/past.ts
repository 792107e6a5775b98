// An open state's versions, and one object's way through them.
import type { Life, Timeline, TimelineEntry } from "../../../shared/api/compare.ts";
import type { StateId } from "../../../shared/changes/change.ts";
import type { Located } from "../../../shared/changes/draft.ts";
import type { Effect } from "../../../shared/changes/outcome.ts";
import { textOf } from "../../../shared/json/slice.ts";
import { objectFinder } from "../../../shared/reconcile/diff.ts";
import { addressOfObject, identityFinder, targetOf } from "../../../shared/reconcile/tracks.ts";
import { detachedCopiesIn, type IsCopy } from "../../../shared/secrets/copies.ts";
import { type StateObject, sameObject } from "../../../shared/state/content.ts";
import type { StateDocument } from "../../../shared/state/document.ts";
import { parseInstance } from "../../../shared/state/instance.ts";
import type { Target } from "../../../shared/state/target.ts";
import { itemsFor } from "../../../shared/view/differences.ts";
import { timelineOf } from "../history/timeline.ts";
import { readingAt } from "./comparison.ts";
import { addListing } from "./listings.ts";
import { labelIn, type Session } from "./session.ts";
import { copiesFor, findShownObject } from "./shown.ts";
import { loadedState } from "./states.ts";

/** The state as it is now comes first, unless our newest record is just that. */
export async function timelineUpToNow(session: Session, state: StateId, pages?: number): Promise<Timeline> {
  const { store, reading } = await loadedState(session, state);
  const past = await timelineOf(session.vault, store, pages);
  const newest = past.entries[0]?.version;
  const isRecorded = newest?.kind === "snapshot" && newest.id === (await session.vault.nameOf([reading.bytes]));
  const isListed = newest?.kind === "backend" && newest.id === reading.versionId;
  const now: TimelineEntry = {
    version: { kind: "state", id: state },
    time: Date.now(),
    title: "As it is now",
    source: "current",
  };
  return isRecorded || isListed || !reading.exists ? past : { ...past, entries: [now, ...past.entries] };
}

/** A copy that does not keep its whole version in memory. */
function detached(effect: Effect): Effect {
  const copy = (side: Located | undefined) =>
    side && {
      ...side,
      resource: { ...side.resource, instances: [], stored: undefined },
      instance: parseInstance(textOf(side.instance)),
    };
  return { ...effect, before: copy(effect.before), after: copy(effect.after) } as Effect;
}

function stepOfLife(
  state: StateId,
  older: StateObject | undefined,
  newer: StateObject | undefined,
): Effect | undefined {
  const [before, after] = [older && { state, ...older }, newer && { state, ...newer }];
  if (!before || !after) return after ? { kind: "added", after } : before && { kind: "removed", before };
  if (addressOfObject(before) !== addressOfObject(after)) return { kind: "moved", before, after };
  return sameObject(before, after) ? undefined : { kind: "changed", before, after };
}

/** Follows one object back through the timeline: by identity through renames, and otherwise by address. */
export async function lifeOf(session: Session, state: StateId, target: Target): Promise<Life> {
  const steps: { effect: Effect; entry: TimelineEntry }[] = [];
  const copies: IsCopy[] = [copiesFor(session, state)];
  let known: StateObject = findShownObject(session, state, target);
  let newer: { object: StateObject | undefined; entry: TimelineEntry; document: StateDocument } | undefined;
  for (const entry of (await timelineUpToNow(session, state)).entries) {
    const document = (await readingAt(session, entry.version).catch(() => undefined))?.document;
    if (!document) continue;
    const object = identityFinder(document)(known) ?? objectFinder(document)(targetOf(known));
    const effect = newer && stepOfLife(state, object, newer.object);
    if (newer && effect) {
      steps.push({ effect: detached(effect), entry: newer.entry });
      copies.push(detachedCopiesIn(document), detachedCopiesIn(newer.document));
    }
    known = object ?? known;
    newer = { object, entry, document };
  }
  const effects = steps.map(({ effect }) => effect);
  return {
    id: addListing(session, effects, (text) => copies.some((isCopy) => isCopy(text))),
    items: itemsFor(effects, state, labelIn(session), "plain").sort((a, b) => a.item - b.item),
    entries: steps.map(({ entry }) => entry),
  };
}
