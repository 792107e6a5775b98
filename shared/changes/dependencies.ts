// Terraform erases the dependencies on whatever moves. Here they follow it, once, on the changeset's final result.
import { withoutKeys } from "../state/address.ts";
import { type Instance, resourcesByName } from "../state/document.ts";
import { dependenciesOf, withDependencies } from "../state/instance.ts";
import { compareText } from "../state/order.ts";
import type { StateId } from "./change.ts";
import { type Edge, edgesClosingCycles } from "./cycles.ts";
import { type Draft, objectsOf, openResource } from "./draft.ts";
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

/** Neighbouring instances of one resource that share their origin and their list, as most do. */
interface Placed {
  instances: Instance[];
  before: readonly string[];
  address: string;
  now: Place;
  was: Place;
}

const placeId = ({ state, name }: Place): string => `${state}\n${name}`;
const hasMoved = ({ now, was }: Placed): boolean => now.state !== was.state || now.name !== was.name;

function addPlaced(placed: Placed[], instance: Instance, address: string, now: Place, was: Place): void {
  const before = dependenciesOf(instance);
  const last = placed.at(-1);
  if (last?.before === before && last.now === now && last.was === was) last.instances.push(instance);
  else placed.push({ instances: [instance], before, address, now, was });
}

function openedObjects({ state, opened }: Draft): Placed[] {
  const placed: Placed[] = [];
  for (const [address, resource] of opened) {
    const now = { state, name: withoutKeys(address) };
    let was = now;
    for (const { instance, origin } of resource ? objectsOf(resource) : []) {
      const from = origin ? { state: origin.state, name: withoutKeys(origin.resource.address) } : now;
      if (from.state !== was.state || from.name !== was.name) was = from;
      addPlaced(placed, instance, address, now, was);
    }
  }
  return placed;
}

/** By former name, everywhere that the instances of a moved resource now are. */
type Moved = Map<string, Map<string, Place>>;

/** A change has touched none of these, but they share the name of what has moved, or depend on it. */
function concernedObjects({ state, base, opened }: Draft, moved: Moved | undefined): Placed[] {
  const isMoved = (name: string): boolean => Boolean(moved?.has(withoutKeys(name)));
  let unconcerned: readonly string[] | undefined;
  const dependsOnMoved = (instance: Instance): boolean => {
    const list = dependenciesOf(instance);
    if (list !== unconcerned && list.some(isMoved)) return true;
    unconcerned = list;
    return false;
  };
  const placed: Placed[] = [];
  for (const { address, instances } of moved ? base.resources : []) {
    if (opened.has(address)) continue;
    if (!isMoved(address) && !instances.some(dependsOnMoved)) continue;
    const now = { state, name: withoutKeys(address) };
    for (const instance of instances) addPlaced(placed, instance, address, now, now);
  }
  return placed;
}

type Whereabouts = Map<StateId, Moved>;

function followInState(draft: Draft, objects: readonly Placed[], whereabouts: Whereabouts): DroppedDependency[] {
  const { state } = draft;
  const dropped = new Map<string, DroppedDependency>();
  const drop = (dependant: string, dependency: string, reason: DroppedDependency["reason"]): void => {
    dropped.set(`${dependant}\n${dependency}`, { state, dependant, dependency, reason });
  };
  const lists = new Map<string, Set<readonly string[]>>();
  const rewrites = new Map<Placed, string[]>();
  const added: Edge[] = [];

  for (const object of objects) {
    const { now, was, before } = object;
    const moved = whereabouts.get(was.state);
    const listsHere = lists.getOrInsertComputed(now.name, () => new Set());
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
    const list = [...after];
    rewrites.set(object, list);
    listsHere.add(list);
  }

  const isFollowed = new Set(objects.map(({ address }) => address));
  const edgesFrom = (name: string): string[] => {
    const others = resourcesByName(draft.base.resources).get(name) ?? [];
    const unchanged = others
      .filter(({ address }) => !isFollowed.has(address) && !draft.opened.has(address))
      .flatMap(({ instances }) => instances.map(dependenciesOf));
    return [...new Set([...(lists.get(name) ?? []), ...unchanged])].flat();
  };
  const closing = new Set<string>();
  for (const [from, to] of edgesClosingCycles(added, edgesFrom)) {
    closing.add(`${from}\n${to}`);
    drop(from, to, "cycle");
  }

  const finalLists = new Map<string, Map<Instance, string[]>>();
  for (const [{ instances, before, address, now }, list] of rewrites) {
    const after = list.filter((name) => !closing.has(`${now.name}\n${name}`));
    if (after.length === before.length && after.every((name, at) => name === before[at])) continue;
    const byInstance = finalLists.getOrInsertComputed(address, () => new Map());
    after.sort(compareText);
    for (const instance of instances) byInstance.set(instance, after);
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
  const whereabouts: Whereabouts = new Map();
  const opened = [...drafts.values()].map((draft) => ({ draft, objects: openedObjects(draft) }));
  for (const { was } of opened.flatMap(({ objects }) => objects.filter(hasMoved)))
    whereabouts.getOrInsertComputed(was.state, () => new Map()).set(was.name, new Map());
  if (whereabouts.size === 0) return [];

  const all = opened.map(({ draft, objects }) => ({
    draft,
    objects: concernedObjects(draft, whereabouts.get(draft.state)).concat(objects),
  }));
  for (const { was, now } of all.flatMap(({ objects }) => objects))
    whereabouts.get(was.state)?.get(was.name)?.set(placeId(now), now);
  return all.flatMap(({ draft, objects }) => followInState(draft, objects, whereabouts));
}
