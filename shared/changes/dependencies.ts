// Terraform erases the dependencies on whatever moves. Here they follow it, once, on the changeset's final result.
import { getOrCreate } from "../memo.ts";
import { withoutKeys } from "../state/address.ts";
import type { Instance } from "../state/document.ts";
import { dependenciesOf, withDependencies } from "../state/instance.ts";
import { compareText } from "../state/order.ts";
import type { StateId } from "./change.ts";
import { type Edge, edgesClosingCycles } from "./cycles.ts";
import { type Draft, headersOf, objectsOf, openResource } from "./draft.ts";
import type { Replay } from "./replay.ts";

export interface DroppedDependency {
  state: StateId;
  dependant: string;
  dependency: string;
  reason: "cut" | "cycle";
}

/** A resource as the code names it, without module keys, in one state. */
interface Place {
  state: StateId;
  name: string;
}

interface Placed {
  instance: Instance;
  address: string;
  now: Place;
  was: Place;
}

const placeId = ({ state, name }: Place): string => `${state}\n${name}`;
const hasMoved = ({ now, was }: Placed): boolean => now.state !== was.state || now.name !== was.name;

function placedObjects(draft: Draft): Placed[] {
  const placed: Placed[] = [];
  for (const { address, instances } of headersOf(draft)) {
    const now = { state: draft.state, name: withoutKeys(address) };
    const opened = draft.opened.get(address);
    if (!opened) for (const instance of instances) placed.push({ instance, address, now, was: now });
    for (const { instance, origin } of opened ? objectsOf(opened) : []) {
      const was = origin ? { state: origin.state, name: withoutKeys(origin.resource.address) } : now;
      placed.push({ instance, address, now, was });
    }
  }
  return placed;
}

/** By state and former name, everywhere that the instances of a moved resource now are. */
type Whereabouts = Map<StateId, Map<string, Map<string, Place>>>;

function findWhereabouts(objects: readonly Placed[]): Whereabouts {
  const whereabouts: Whereabouts = new Map();
  for (const { was } of objects.filter(hasMoved)) {
    getOrCreate(
      getOrCreate(whereabouts, was.state, () => new Map()),
      was.name,
      () => new Map(),
    );
  }
  for (const { was, now } of objects) whereabouts.get(was.state)?.get(was.name)?.set(placeId(now), now);
  return whereabouts;
}

function followInState(draft: Draft, objects: readonly Placed[], whereabouts: Whereabouts): DroppedDependency[] {
  const { state } = draft;
  const dropped = new Map<string, DroppedDependency>();
  const drop = (dependant: string, dependency: string, reason: DroppedDependency["reason"]): void => {
    dropped.set(`${dependant}\n${dependency}`, { state, dependant, dependency, reason });
  };
  const lists = new Map<string, Set<readonly string[]>>();
  const rewritten = new Map<Placed, string[]>();
  const added: Edge[] = [];

  for (const object of objects) {
    const { now, was, instance } = object;
    const moved = whereabouts.get(was.state);
    const before = dependenciesOf(instance);
    const listsHere = getOrCreate(lists, now.name, () => new Set());
    if (!hasMoved(object) && (listsHere.has(before) || !before.some((name) => moved?.has(withoutKeys(name))))) {
      listsHere.add(before);
      continue;
    }
    const after = new Set<string>();
    for (const name of before) {
      const places = [...(moved?.get(withoutKeys(name))?.values() ?? [{ state: was.state, name }])];
      if (places.some((place) => place.state !== state) && !places.some((place) => place.state === state)) {
        drop(now.name, name, "cut");
      }
      for (const place of places.filter((place) => place.state === state)) {
        after.add(place.name);
        if (hasMoved(object) || place.name !== name) added.push([now.name, place.name]);
      }
    }
    rewritten.set(object, [...after]);
    listsHere.add([...after]);
  }

  const closing = new Set<string>();
  for (const [from, to] of edgesClosingCycles(added, (name) => [...(lists.get(name) ?? [])].flat())) {
    closing.add(`${from}\n${to}`);
    drop(from, to, "cycle");
  }

  const finalLists = new Map<string, Map<Instance, string[]>>();
  for (const [{ instance, address, now }, list] of rewritten) {
    const before = dependenciesOf(instance);
    const after = list.filter((name) => !closing.has(`${now.name}\n${name}`));
    if (after.length === before.length && after.every((name, at) => name === before[at])) continue;
    getOrCreate(finalLists, address, () => new Map()).set(instance, after.sort(compareText));
  }
  for (const [address, byInstance] of finalLists) {
    const resource = openResource(draft, address);
    for (const object of resource ? objectsOf(resource) : []) {
      const list = byInstance.get(object.instance);
      if (list) object.instance = withDependencies(object.instance, list);
    }
  }
  return [...dropped.values()];
}

/** Rewrites the replay's drafts, and returns the dependencies that could not follow. */
export function followDependencies({ drafts }: Replay): DroppedDependency[] {
  const byDraft = new Map([...drafts.values()].map((draft) => [draft, placedObjects(draft)]));
  const whereabouts = findWhereabouts([...byDraft.values()].flat());
  if (whereabouts.size === 0) return [];
  return [...byDraft].flatMap(([draft, objects]) => followInState(draft, objects, whereabouts));
}
