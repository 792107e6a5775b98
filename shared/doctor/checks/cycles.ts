import { type Edge, edgesClosingCycles, tangledNodes } from "../../changes/cycles.ts";
import { withoutKeys } from "../../state/address.ts";
import { resourcesByName, type StateDocument } from "../../state/document.ts";
import { dependenciesOf, withDependencies } from "../../state/instance.ts";
import { type Problem, type Surroundings, staging } from "../problem.ts";
import { wholeOf } from "./addresses.ts";
import { putting } from "./edit.ts";

export function* cycleProblems({ resources }: StateDocument, { code }: Surroundings): Generator<Problem> {
  const needs = new Map<string, Set<string>>();
  for (const { address, instances } of resources) {
    const name = withoutKeys(address);
    const all = needs.getOrInsertComputed(name, () => new Set());
    // Deposed objects keep the dependencies of older code, and instances of one module may need each other.
    for (const list of new Set(instances.filter(({ deposed }) => !deposed).map(dependenciesOf)))
      for (const other of list) if (other !== name) all.add(other);
  }
  const edgesFrom = (name: string): Iterable<string> => needs.get(name) ?? [];
  const tangled = tangledNodes(needs.keys(), edgesFrom);
  // Edges that the code shows are tried first, so that a stale one is what closes the cycle.
  const isInCode = ([from, to]: Edge): boolean =>
    code?.resources.get(from)?.text.includes(to.replace(/^(module\.[^.]+\.)+/, "")) ?? false;
  const edges = [...tangled]
    .flatMap(([from, next]) => [...next].map((to): Edge => [from, to]))
    .sort((a, b) => Number(isInCode(b)) - Number(isInCode(a)));

  const stale = new Map<string, string[]>();
  for (const [from, to] of edgesClosingCycles(edges, edgesFrom)) stale.getOrInsertComputed(from, () => []).push(to);

  for (const [from, others] of stale) {
    const to = others.length > 3 ? `${others[0]} and ${others.length - 1} more` : others.join(", ");
    const holders = resourcesByName(resources).get(from) ?? [];
    const drop = () =>
      holders.flatMap((resource) =>
        resource.instances.map((instance) =>
          putting(
            { resource, instance },
            withDependencies(
              instance,
              dependenciesOf(instance).filter((name) => !others.includes(name)),
            ),
          ),
        ),
      );
    yield {
      kind: "dependency-cycle",
      severity: "warning",
      title: `${from} and ${to} depend on each other`,
      detail:
        "A plan that destroys or replaces them fails with a cycle. The next apply records the true dependencies again.",
      target: holders[0] && wholeOf(holders[0]),
      repairs: [staging(`Drop the dependency of ${from} on ${to}`, drop, true)],
    };
  }
}
