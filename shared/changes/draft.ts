// A state while changes are replayed on it. Only the resources that they touch are opened.
import type { Slice } from "../json/slice.ts";
import { memoByObject } from "../memo.ts";
import { formatResource, type InstanceKey, parentModule, type ResourceAddress } from "../state/address.ts";
import type { StateObject } from "../state/content.ts";
import { type Instance, type Resource, resourcesByAddress, type StateDocument } from "../state/document.ts";
import { withProvider } from "../state/instance.ts";
import { compareInFile, compareInstances, insertSorted } from "../state/order.ts";
import { providerKey } from "../state/provider.ts";
import { addressOf, type Target } from "../state/target.ts";
import type { StateId } from "./change.ts";

export interface Located extends StateObject {
  state: StateId;
}

export interface DraftObject {
  instance: Instance;
  /** Where it stood before the changeset, unless the changeset added it. */
  origin?: Located;
  /** The provider that it gave up by joining another resource. */
  formerProvider?: string;
}

export interface DraftResource {
  /** Its `instances` are out of date until the draft is finished. */
  header: Resource;
  /** Current and deposed objects, by key. */
  objects: Map<InstanceKey, DraftObject[]>;
}

export interface Draft {
  state: StateId;
  base: StateDocument;
  /** By address; `undefined` where a resource is gone. */
  opened: Map<string, DraftResource | undefined>;
  /** Addresses that changes have filled, under each module that encloses them. */
  created?: Map<string, Set<string>>;
  outputs?: Map<string, Slice>;
  replacement?: StateDocument;
  /** Set once a repair alters the file without altering any object. */
  header?: Partial<StateDocument>;
}

function addUnderModules(index: Map<string, Set<string>>, { module, address }: Resource): void {
  for (let outer = module; outer; outer = parentModule(outer))
    index.getOrInsertComputed(outer, () => new Set()).add(address);
}

const addressesByModule = memoByObject((resources: readonly Resource[]) => {
  const index = new Map<string, Set<string>>();
  for (const resource of resources) addUnderModules(index, resource);
  return index;
});

export function openResource(draft: Draft, address: string): DraftResource | undefined {
  const { state, base, opened } = draft;
  const resource = resourcesByAddress(base.resources).get(address);
  if (opened.has(address) || !resource) return opened.get(address);
  const objects = new Map<InstanceKey, DraftObject[]>();
  for (const instance of resource.instances) {
    const { key } = instance;
    const object = { instance, origin: { state, resource, instance } };
    // An empty list that is added to takes room for many, and nearly every key has one object.
    if (!objects.get(key)?.push(object)) objects.set(key, [object]);
  }
  opened.set(address, { header: resource, objects });
  return opened.get(address);
}

export function createResource(
  draft: Draft,
  at: ResourceAddress,
  like: Pick<Resource, "provider" | "stored">,
): DraftResource {
  const header = {
    ...addressOf(at),
    address: formatResource(at),
    provider: like.provider,
    stored: like.stored,
    instances: [],
  };
  const resource = { header, objects: new Map() };
  draft.opened.set(header.address, resource);
  draft.created ??= new Map();
  addUnderModules(draft.created, header);
  return resource;
}

/** Emptied instances and resources vanish, as they do in Terraform. */
export function setObjects(draft: Draft, resource: DraftResource, key: InstanceKey, objects: DraftObject[]): void {
  if (objects.length > 0) resource.objects.set(key, objects);
  else resource.objects.delete(key);
  if (resource.objects.size === 0) draft.opened.set(resource.header.address, undefined);
}

export function headersOf({ base, opened }: Draft): Resource[] {
  const headers =
    opened.size === 0 ? [...base.resources] : base.resources.filter(({ address }) => !opened.has(address));
  for (const resource of opened.values()) if (resource) headers.push(resource.header);
  return headers;
}

export function resourcesIn(draft: Draft, target: Target): DraftResource[] {
  const addresses =
    target.scope === "module"
      ? [
          ...new Set(
            [addressesByModule(draft.base.resources), draft.created].flatMap((index) => [
              ...(index?.get(target.module) ?? []),
            ]),
          ),
        ]
      : [formatResource(target)];
  return addresses.flatMap((address) => openResource(draft, address) ?? []);
}

export function objectsOf(resource: DraftResource): DraftObject[] {
  const all: DraftObject[] = [];
  // `flat` takes several times as long.
  for (const objects of resource.objects.values()) for (const object of objects) all.push(object);
  return all;
}

export function objectsIn(draft: Draft, target: Target): StateObject[] {
  return resourcesIn(draft, target).flatMap((resource) => {
    const isWhole = target.scope === "module" || target.scope === "resource";
    return (isWhole ? objectsOf(resource) : (resource.objects.get(target.key) ?? []))
      .filter(({ instance }) => target.scope !== "object" || instance.deposed === target.deposed)
      .map(({ instance }) => ({ resource: resource.header, instance }));
  });
}

export interface FinishedResource {
  resource: Resource;
  objects: DraftObject[];
}

function finishResource(draftResource: DraftResource): FinishedResource {
  const { header } = draftResource;
  let objects = objectsOf(draftResource);
  // OpenTofu names the provider on every instance once one has a provider key, and otherwise on none.
  const perInstance = objects.some(({ instance }) => providerKey(instance.provider));
  objects = objects.map((object) => {
    const provider = perInstance ? header.provider + providerKey(object.instance.provider) : undefined;
    return provider === object.instance.provider
      ? object
      : { ...object, instance: withProvider(object.instance, provider) };
  });
  const allAreAsBefore = (isSame: (a: Instance, b: Instance) => boolean): boolean =>
    objects.length === header.instances.length &&
    objects.every(({ instance }, at) => isSame(instance, header.instances[at] as Instance));
  if (allAreAsBefore(Object.is)) return { resource: header, objects };
  // Edits alone reorder nothing, even where someone left the instances unsorted.
  if (!allAreAsBefore((a, b) => a.key === b.key && a.deposed === b.deposed))
    objects.sort((a, b) => compareInstances(a.instance, b.instance));
  return { resource: { ...header, instances: objects.map(({ instance }) => instance) }, objects };
}

export function finishDraft(draft: Draft): { document: StateDocument; finished: FinishedResource[] } {
  const { base, opened } = draft;
  const finished = [...opened.values()].flatMap((resource) => (resource ? [finishResource(resource)] : []));
  const byAddress = new Map(finished.map(({ resource }) => [resource.address, resource]));
  const kept: Resource[] = [];
  for (const resource of base.resources) {
    const current = opened.has(resource.address) ? byAddress.get(resource.address) : resource;
    if (current) kept.push(current);
  }
  const inBase = resourcesByAddress(base.resources);
  const added = [...byAddress.values()].filter(({ address }) => !inBase.has(address));
  const resources = opened.size === 0 ? base.resources : insertSorted(kept, added, compareInFile);
  return { document: { ...base, ...draft.header, resources, outputs: draft.outputs ?? base.outputs }, finished };
}
