// Small pictures of a state's dependencies. A whole state would be a hairball.
import type { Graph } from "../api/plans.ts";
import { formatStep, moduleSteps, withoutKeys } from "../state/address.ts";
import { type Resource, resourcesByName } from "../state/document.ts";
import { addressOf, type Target } from "../state/target.ts";
import { plural } from "../words.ts";
import { dependantsIn, distinctDependencies } from "./relations.ts";

const MOST_NODES = 60;
const REACH = 2;

const needsOf = (resources: readonly Resource[] = []): Set<string> =>
  distinctDependencies(resources.flatMap(({ instances }) => instances));

/** Terraform records indirect dependencies too, and drawing those would hide the direct ones. */
function directOnly(needs: ReadonlyMap<string, ReadonlySet<string>>): Graph["edges"] {
  return [...needs].flatMap(([from, all]) => {
    const shown = [...all].filter((to) => to !== from && needs.has(to));
    const isIndirect = (to: string): boolean =>
      shown.some((via) => via !== to && needs.get(via)?.has(to) && !needs.get(to)?.has(via));
    return shown.filter((to) => !isIndirect(to)).map((to): [string, string] => [from, to]);
  });
}

export function neighbourhood(resources: readonly Resource[], focus: readonly Resource[]): Graph {
  const [named, dependants] = [resourcesByName(resources), dependantsIn(resources)];
  const centre = new Set(focus.map(({ address }) => withoutKeys(address)));
  const reached = new Set(centre);
  let [below, above] = [[...centre], [...centre]];
  for (let step = 0; step < REACH && reached.size < MOST_NODES; step++) {
    below = below
      .flatMap((name) => [...needsOf(named.get(name))])
      .filter((name) => named.has(name) && !reached.has(name));
    above = above.flatMap((name) => dependants.get(name) ?? []).map(({ address }) => withoutKeys(address));
    for (const name of [...below, ...above]) reached.add(name);
  }
  const shown = [...reached].slice(0, MOST_NODES).flatMap((name) => named.get(name)?.slice(0, 1) ?? []);
  const nodes = shown.map((resource) => {
    const id = withoutKeys(resource.address);
    const target: Target = { scope: "resource", ...addressOf(resource) };
    return {
      id,
      label: `${resource.type}.${resource.name}`,
      detail: withoutKeys(resource.module),
      target,
      focus: centre.has(id),
    };
  });
  return {
    nodes,
    edges: directOnly(new Map(nodes.map(({ id }) => [id, needsOf(named.get(id))]))),
    omitted: reached.size - nodes.length,
  };
}

/** The root module and its direct children or, where it has none, its resources. */
export function moduleMap(resources: readonly Resource[]): Graph {
  const groupOf = (address: string): string => /^module\.[^.[]+/.exec(address)?.[0] ?? "root module";
  const groups = new Map<string, Resource[]>();
  for (const resource of resources) groups.getOrInsertComputed(groupOf(resource.module), () => []).push(resource);
  // One box would say nothing.
  if (groups.size === 1 && groups.has("root module")) {
    const whole = neighbourhood(resources, resources);
    return { ...whole, nodes: whole.nodes.map((node) => ({ ...node, focus: false })) };
  }
  const shown = [...groups].slice(0, MOST_NODES);
  const nodes = shown.map(([id, members]) => {
    const [step] = moduleSteps(members[0]?.module ?? "") ?? [];
    const target: Target | undefined = step && { scope: "module", module: formatStep(step) };
    return { id, label: id, detail: plural(members.length, "resource"), target };
  });
  const needs = new Map(shown.map(([id, members]) => [id, new Set([...needsOf(members)].map(groupOf))]));
  return { nodes, edges: directOnly(needs), omitted: groups.size - nodes.length };
}

/** The resources that these depend on, directly or not. */
export function dependencyClosure(resources: readonly Resource[], start: readonly Resource[]): Resource[] {
  const named = resourcesByName(resources);
  const names = needsOf(start);
  for (const name of names) for (const next of needsOf(named.get(name))) names.add(next);
  return [...names].flatMap((name) => named.get(name) ?? []);
}
