// Pairs up the versions of each differing object: by identity where it is unique, otherwise by address.
import { areTwoObjects, identitiesOf, identityOf, type StateObject } from "../state/content.ts";
import type { Content, Instance } from "../state/document.ts";
import { formatTarget, type ObjectTarget, objectTarget } from "../state/target.ts";
import { diffObjects, objectFinder } from "./diff.ts";

export interface Track<T = StateObject> {
  local?: T;
  remote?: T;
  ancestor?: T;
}

/** Indexes one type at a time, and only when asked, since few types are ever in dispute. */
export function identityFinder({ resources }: Content): (like: StateObject | undefined) => StateObject | undefined {
  const byType = new Map<string, Map<string, StateObject | undefined>>();
  const indexType = (type: string): Map<string, StateObject | undefined> => {
    const index = new Map<string, StateObject | undefined>();
    for (const resource of resources) {
      for (const instance of resource.type === type ? resource.instances : []) {
        for (const identity of identitiesOf({ resource, instance }))
          index.set(identity, index.has(identity) ? undefined : { resource, instance });
      }
    }
    return index;
  };
  return (like) => {
    const identities = like ? identitiesOf(like) : [];
    if (!like || identities.length === 0) return undefined;
    const index = byType.getOrInsertComputed(like.resource.type, () => indexType(like.resource.type));
    return identities.map((identity) => index.get(identity)).find((match) => match && !areTwoObjects(match, like));
  };
}

export function trackObjects(local: Content, remote: Content, ancestor: Content | undefined): Track[] {
  const tracks: Track[] = [];
  // The usual difference is one object, changed where it has always been, and needs no search by identity.
  const differences = diffObjects(local, remote).filter(({ target, before, after }) => {
    const track = { local: before, remote: after, ancestor: ancestor && objectFinder(ancestor)(target) };
    const identity = before && after && identityOf(before);
    const isPlain =
      before &&
      (ancestor ? [after, track.ancestor] : [after]).every(
        (version) => version && identityOf(version) === identity && !areTwoObjects(version, before),
      );
    if (isPlain) tracks.push(track);
    return !isPlain;
  });
  const inLocal = identityFinder(local);
  const inRemote = identityFinder(remote);
  const inAncestor = ancestor ? identityFinder(ancestor) : () => undefined;
  const differing = new Set(differences.map(({ after }) => after?.instance));

  const followed = new Set<Instance | undefined>();
  for (const { before, after } of differences) {
    const twin = inLocal(before) && inRemote(before);
    if (!before || !twin || twin.instance === after?.instance || !differing.has(twin.instance)) continue;
    followed.add(before.instance).add(twin.instance);
    tracks.push({ local: before, remote: twin, ancestor: inAncestor(before) });
  }

  const unfollowed = (object: StateObject | undefined): StateObject | undefined =>
    followed.has(object?.instance) ? undefined : object;
  for (const { target, before, after } of differences) {
    const track: Track = { local: unfollowed(before), remote: unfollowed(after) };
    if (!track.local && !track.remote) continue;
    const isHere = (object: StateObject | undefined): boolean =>
      !object || object.instance === track.local?.instance || object.instance === track.remote?.instance;
    // What the ancestor had at this address is some other track's ancestor if it lives on elsewhere.
    const atAddress = ancestor && objectFinder(ancestor)(target);
    const stayed = !inAncestor(atAddress) || (isHere(inLocal(atAddress)) && isHere(inRemote(atAddress)));
    // An object that only one side has may have been renamed there, and removed on the other.
    const only =
      !ancestor || (track.local && track.remote) ? undefined : (inLocal(track.local) ?? inRemote(track.remote));
    const elsewhere = only && isHere(inLocal(only)) && isHere(inRemote(only)) ? inAncestor(only) : undefined;
    tracks.push({ ...track, ancestor: elsewhere ?? (stayed ? atAddress : undefined) });
  }
  return tracks;
}

export const targetOf = ({ resource, instance }: StateObject): ObjectTarget => objectTarget(resource, instance);

export const addressOfObject = (object: StateObject): string => formatTarget(targetOf(object));
