import type { Slice } from "../json/slice.ts";
import { memoByObject } from "../memo.ts";
import { formatResource } from "../state/address.ts";
import { type StateObject, sameObject, sameOutput } from "../state/content.ts";
import { type Content, type Instance, type Resource, resourcesByAddress } from "../state/document.ts";
import { type ObjectTarget, objectSuffix, objectTarget } from "../state/target.ts";

export interface ObjectDifference {
  target: ObjectTarget;
  before: StateObject | undefined;
  after: StateObject | undefined;
}

export interface OutputDifference {
  name: string;
  before: Slice | undefined;
  after: Slice | undefined;
}

const objectsBySuffix = memoByObject(
  (resource: Resource): ReadonlyMap<string, StateObject> =>
    new Map(resource.instances.map((instance) => [objectSuffix(instance), { resource, instance }])),
);

export const objectFinder =
  ({ resources }: Content) =>
  (target: Omit<ObjectTarget, "scope">): StateObject | undefined => {
    const resource = resourcesByAddress(resources).get(formatResource(target));
    return resource && objectsBySuffix(resource).get(objectSuffix(target));
  };

/** Most resources list the same keys in the same order on both sides, and need no lookup. */
const linesUp = (a: Resource, b: Resource): boolean =>
  a.instances.length === b.instances.length &&
  a.instances.every(({ key, deposed }, at) => key === b.instances[at]?.key && deposed === b.instances[at]?.deposed);

/** A comparison asks about its two sides many times, and where they are spelled unlike, each pass reads every byte. */
const differingFrom = memoByObject((_: readonly Resource[]) => new WeakMap<readonly Resource[], Set<Instance>>());

/** Objects that differ, matched by address. */
export function diffObjects(from: Content, to: Content): ObjectDifference[] {
  const differences: ObjectDifference[] = [];
  const suspects = differingFrom(from.resources).get(to.resources) ?? differingFrom(to.resources).get(from.resources);
  const differing = new Set<Instance>();
  const compare = (before: StateObject | undefined, after: StateObject | undefined): void => {
    const either = before ?? after;
    if (either && (!suspects || suspects.has(either.instance)) && !sameObject(before, after)) {
      differing.add(either.instance).add((after ?? either).instance);
      differences.push({ target: objectTarget(either.resource, either.instance), before, after });
    }
  };
  const inFrom = resourcesByAddress(from.resources);
  const inTo = resourcesByAddress(to.resources);
  for (const resource of from.resources) {
    const other = inTo.get(resource.address);
    if (other === resource) continue;
    if (other && linesUp(resource, other)) {
      for (const [at, instance] of other.instances.entries()) {
        compare({ resource, instance: resource.instances[at] ?? instance }, { resource: other, instance });
      }
      continue;
    }
    const before = objectsBySuffix(resource);
    const after = other && objectsBySuffix(other);
    for (const [suffix, object] of before) compare(object, after?.get(suffix));
    for (const [suffix, object] of after ?? []) if (!before.has(suffix)) compare(undefined, object);
  }
  for (const resource of to.resources) {
    if (!inFrom.has(resource.address))
      for (const instance of resource.instances) compare(undefined, { resource, instance });
  }
  if (!suspects) differingFrom(from.resources).set(to.resources, differing);
  return differences;
}

export function diffOutputs(from: Content, to: Content): OutputDifference[] {
  if (from.outputs === to.outputs) return [];
  return [...new Set([...from.outputs.keys(), ...to.outputs.keys()])]
    .map((name) => ({ name, before: from.outputs.get(name), after: to.outputs.get(name) }))
    .filter(({ before, after }) => !sameOutput(before, after));
}

export const sameContent = (a: Content, b: Content): boolean =>
  diffOutputs(a, b).length === 0 && diffObjects(a, b).length === 0;
