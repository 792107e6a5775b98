// Across states, gains are written before losses: a crash may leave an object in two states, never in none.
import { formatResource } from "../state/address.ts";
import { areTwoObjects, identityOf } from "../state/content.ts";
import { type Resource, resourcesByAddress, type StateDocument } from "../state/document.ts";
import { compareInFile, insertSorted } from "../state/order.ts";
import { type ObjectTarget, objectTarget } from "../state/target.ts";
import type { StateId } from "./change.ts";
import type { Located } from "./draft.ts";
import type { Effect, Outcome } from "./outcome.ts";

export interface Write {
  state: StateId;
  document: StateDocument;
}

export interface Spot {
  state: StateId;
  target: ObjectTarget;
}

export interface WriteOrder {
  writes: Write[];
  /** For each moved object, every spot that it occupies at some point. Recovery treats them as one. */
  trails: Spot[][];
}

const spotOf = ({ state, resource, instance }: Located): Spot => ({ state, target: objectTarget(resource, instance) });

/** An edit that puts another real object at an address is both a loss and a gain. Without an identity, it may do so. */
function crosses({ kind, before, after }: Effect): boolean {
  if (kind === "moved") return before.state !== after.state;
  if (kind !== "changed") return true;
  if (before.instance.source === after.instance.source || before.resource.mode === "data") return false;
  return !identityOf(before) || identityOf(before) !== identityOf(after) || areTwoObjects(before, after);
}

/** The final document, plus the leaving objects: at their own address if it is free, else at a spare one. */
function withLeavers(document: StateDocument, leavers: readonly Located[], parked: Map<Located, Spot>): StateDocument {
  const byResource = new Map<Resource, Located[]>();
  for (const leaver of leavers) byResource.getOrInsertComputed(leaver.resource, () => []).push(leaver);
  const taken = new Set(resourcesByAddress(document.resources).keys());
  const kept = [...byResource].map(([resource, objects]): Resource => {
    let { name } = resource;
    while (taken.has(formatResource({ ...resource, name }))) name += "_moving";
    const address = formatResource({ ...resource, name });
    taken.add(address);
    const holder = { ...resource, name, address, instances: objects.map(({ instance }) => instance) };
    for (const object of objects) parked.set(object, spotOf({ ...object, resource: holder }));
    return holder;
  });
  return { ...document, resources: insertSorted(document.resources, kept, compareInFile) };
}

export function orderWrites({ documents, effects: all }: Outcome): WriteOrder {
  const effects = all.filter((effect) => effect.kind === "moved" || crosses(effect));
  const gainers = new Set<StateId>();
  const leavers = new Map<StateId, Located[]>();
  for (const { before, after } of documents.size > 1 ? effects.filter(crosses) : []) {
    if (after) gainers.add(after.state);
    if (before) leavers.getOrInsertComputed(before.state, () => []).push(before);
  }

  const finals = [...documents].map(([state, document]) => ({ state, document }));
  const both = finals.filter(({ state }) => gainers.has(state) && leavers.has(state));
  const parked = new Map<Located, Spot>();
  // Of the states that both gain and lose, all but the last first gain while still holding what they lose.
  const firstPass = both
    .slice(0, -1)
    .map(({ state, document }) => ({ state, document: withLeavers(document, leavers.get(state) ?? [], parked) }));
  const writes = [
    ...finals.filter(({ state }) => !leavers.has(state)),
    ...firstPass,
    ...both.toReversed(),
    ...finals.filter(({ state }) => leavers.has(state) && !gainers.has(state)),
  ];

  // A removal and an addition of one real object are a move in all but name.
  const arrivals = new Map(
    (effects.some(({ before }) => before) ? effects : []).flatMap((effect) =>
      effect.kind !== "moved" && effect.after ? [[identityOf(effect.after), effect.after]] : [],
    ),
  );
  const trails = effects.flatMap(({ kind, before, after }) => {
    if (!before) return [];
    const identity = kind === "moved" ? undefined : identityOf(before);
    const arrival = kind === "moved" ? after : identity && arrivals.get(identity);
    const others = [
      arrival && (kind === "moved" || arrival !== after) ? spotOf(arrival) : [],
      parked.get(before) ?? [],
    ].flat();
    return others.length > 0 ? [[spotOf(before), ...others]] : [];
  });
  return { writes, trails };
}
