import * as fc from "fast-check";
import { expect, test } from "vitest";
import { finalOf, moveOf, planOf } from "../../e2e/support/changes.ts";
import { at, PROVIDER, parse, print, stateOf } from "../../e2e/support/states.ts";
import { formatKey } from "../state/address.ts";
import { dependenciesOf } from "../state/instance.ts";
import { itemsFor } from "../view/differences.ts";

const needing = (...dependencies) => ({ dependencies });

function after(specs, changes) {
  const bases = { a: stateOf(specs), b: stateOf({ "t.there": "x" }) };
  const plan = planOf(bases, changes);
  const lists = (state) =>
    Object.fromEntries(
      parse(print(finalOf(bases, plan, state))).resources.flatMap(({ address, instances }) =>
        instances
          .filter((instance) => dependenciesOf(instance).length > 0)
          .map((instance) => [address + formatKey(instance.key), dependenciesOf(instance)]),
      ),
    );
  expect([...plan.troubles.values()]).toEqual([]);
  return { a: lists("a"), b: lists("b"), dropped: plan.dropped, notices: plan.notices };
}

test("dependencies follow a rename, and the others stay", () => {
  expect(
    after({ "t.a": "1", "t.b": "2", "t.c": needing("t.a", "t.b") }, [moveOf("a", "t.a", "module.m[0].t.z")]).a,
  ).toEqual({ "t.c": ["module.m.t.z", "t.b"] });
});

test("they follow a module, from inside and out", () => {
  const specs = { "module.m.t.a": "1", "module.m.t.b": needing("module.m.t.a"), "t.c": needing("module.m.t.b") };
  expect(after(specs, [moveOf("a", "module.m", "module.n")]).a).toEqual({
    "module.n.t.b": ["module.n.t.a"],
    "t.c": ["module.n.t.b"],
  });
});

test("they are rewritten once, on the final result, so a swap is right", () => {
  const swap = [moveOf("a", "t.a", "t.tmp"), moveOf("a", "t.b", "t.a"), moveOf("a", "t.tmp", "t.b")];
  expect(after({ "t.a": "1", "t.b": "2", "t.c": needing("t.a") }, swap).a).toEqual({ "t.c": ["t.b"] });
});

test("a partial move keeps the old address and adds the new", () => {
  expect(after({ "t.a[0]": "1", "t.a[1]": "2", "t.c": needing("t.a") }, [moveOf("a", "t.a[1]", "t.z")]).a).toEqual({
    "t.c": ["t.a", "t.z"],
  });
});

test("those that a move between states cuts are dropped and named, and those that move together are kept", () => {
  const specs = {
    "t.base": "0",
    "t.a": needing("t.base", "t.there"),
    "t.b": needing("t.a"),
    "t.c": needing("t.b", "t.base"),
  };
  const result = after(specs, [moveOf("a", "t.a", "t.a", "b"), moveOf("a", "t.b", "t.b", "b")]);
  expect(result).toMatchObject({ a: { "t.c": ["t.base"] }, b: { "t.b": ["t.a"] } });
  expect(
    result.dropped.map(({ state, dependant, dependency }) => `${state} ${dependant} ${dependency}`).sort(),
  ).toEqual(["a t.c t.b", "b t.a t.base", "b t.a t.there"]);
});

test("a move there and back changes nothing", () => {
  const bases = { a: stateOf({ "t.a": needing("t.b"), "t.b": "2" }), b: stateOf({}) };
  expect(planOf(bases, [moveOf("a", "t.a", "t.z", "b"), moveOf("b", "t.z", "t.a", "a")]).writes).toEqual([]);
});

test("forgetting leaves dependencies, as `state rm` does", () => {
  expect(after({ "t.a": "1", "t.c": needing("t.a") }, [{ kind: "forget", state: "a", target: at("t.a") }]).a).toEqual({
    "t.c": ["t.a"],
  });
});

test("no set of moves makes a cycle", () => {
  const anyGraph = fc.array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 2, maxLength: 7 });
  fc.assert(
    fc.property(anyGraph, fc.array(fc.option(fc.nat(7)), { minLength: 7, maxLength: 7 }), (graph, into) => {
      const specs = Object.fromEntries(
        graph.map((needs, node) => [
          `t.n${node}[${node}]`,
          needing(...new Set(node === 0 ? [] : needs.map((other) => `t.n${other % node}`))),
        ]),
      );
      const moves = graph.flatMap((_, node) =>
        into[node] === null || into[node] === node
          ? []
          : [moveOf("a", `t.n${node}[${node}]`, `t.n${into[node]}[${node}]`)],
      );
      let edges = Object.entries(after(specs, moves).a).flatMap(([from, list]) =>
        list.map((to) => [from.replace(/\[.*/, ""), to]),
      );
      for (let round = 0; round < 9; round++) edges = edges.filter(([, to]) => edges.some(([from]) => from === to));
      expect(edges).toEqual([]);
    }),
    { numRuns: 500 },
  );
});

test("adopting another provider and mixing key kinds are called out, but only in the final result", () => {
  const specs = { "t.a[0]": "1", "t.a[1]": "2", "t.w[0]": { resourceProvider: `${PROVIDER}.west` } };
  expect(after(specs, [moveOf("a", "t.a[0]", "t.w[1]")]).notices).toEqual([
    expect.stringContaining("from hashicorp/null to hashicorp/null (west)"),
  ]);
  expect(after(specs, [moveOf("a", "t.a[0]", 't.a["x"]')]).notices).toEqual([
    expect.stringContaining("number keys and string keys"),
  ]);
  expect(after(specs, [moveOf("a", "t.a[0]", 't.a["x"]'), moveOf("a", "t.a[1]", 't.a["y"]')]).notices).toEqual([]);
});

test("the review has one line for the instances of a resource that get the same dependencies and nothing else", () => {
  const specs = { "t.a": "1", "t.b": "2", "t.lone": needing("t.a") };
  for (const key of [0, 1, 2, 3]) specs[`t.c[${key}]`] = needing("t.a");
  specs["t.c[4]"] = needing("t.a", "t.b");
  const taint = { kind: "taint", state: "a", target: { ...at("t.c[3]"), scope: "instance" }, tainted: true };
  const { effects } = planOf({ a: stateOf(specs) }, [moveOf("a", "t.a", "t.z"), taint]);
  expect(itemsFor(effects, "a", String).map(({ address, note }) => `${address}: ${note}`)).toEqual([
    "t.z: was t.a",
    "t.c[0] and 2 more: dependencies follow the move",
    "t.c[3]: tainted: the next run replaces it",
    "t.c[4]: dependencies follow the move",
    "t.lone: dependencies follow the move",
  ]);
});
