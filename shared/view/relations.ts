import type { Link, Relations } from "../api/browse.ts";
import { memoByObject } from "../memo.ts";
import { withoutKeys } from "../state/address.ts";
import { type Instance, type Resource, resourcesByName } from "../state/document.ts";
import { dependenciesOf } from "../state/instance.ts";
import { addressOf } from "../state/target.ts";

export const distinctDependencies = (instances: readonly Instance[]): Set<string> =>
  new Set([...new Set(instances.map(dependenciesOf))].flat().map(withoutKeys));

/** By the name of what they depend on. */
export const dependantsIn = memoByObject((resources: readonly Resource[]): ReadonlyMap<string, Resource[]> => {
  const dependants = new Map<string, Resource[]>();
  for (const resource of resources)
    for (const name of distinctDependencies(resource.instances))
      dependants.getOrInsertComputed(name, () => []).push(resource);
  return dependants;
});

const linkTo = (resource: Resource): Link => ({
  address: resource.address,
  target: { scope: "resource", ...addressOf(resource) },
});

export function relationsOf(
  resources: readonly Resource[],
  resource: Resource,
  instances: readonly Instance[],
): Relations {
  return {
    dependencies: [...distinctDependencies(instances)].flatMap((address) => {
      // A dependency inside a module with several instances means the one in the same instance, if there is one.
      const all = resourcesByName(resources).get(address) ?? [];
      const beside = all.filter(({ module }) => module === resource.module);
      return all.length > 0 ? (beside.length > 0 ? beside : all).map(linkTo) : [{ address }];
    }),
    dependants: (dependantsIn(resources).get(withoutKeys(resource.address)) ?? []).map(linkTo),
  };
}
