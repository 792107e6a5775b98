import { expect, test } from "vitest";
import { pairPlans } from "./pairing.ts";

const change = (action, name, values, after_unknown) => ({
  action,
  address: `t.${name}`,
  target: { scope: "object", module: "", mode: "managed", type: "t", name },
  values: { before: values, after: values, after_unknown },
});

const paired = (count, before, after, unknown) =>
  pairPlans(
    new Map([
      [
        "s",
        Array.from({ length: count }, (_, n) => [
          change("destroy", `a${n}`, before(n)),
          change("create", `b${n}`, after(n), unknown?.(n)),
        ]).flat(),
      ],
    ]),
  );

test("the nearest creation is offered first, however many there are", () => {
  const pairings = paired(
    100,
    (n) => ({ name: n, size: 1 }),
    (n) => ({ name: n, size: 2 }),
  );
  expect(pairings.map(({ suggested, candidates }) => [suggested, candidates[0].address])).toEqual(
    pairings.map((_, n) => [undefined, `t.b${n}`]),
  );
});

test("resources whose map keys all differ are each paired", () => {
  const values = (n) => ({ size: 1, tags: { [`key${n}`]: "x" } });
  const pairings = paired(3000, values, values);
  expect(pairings.map(({ suggested }) => suggested.address)).toEqual(pairings.map((_, n) => `t.b${n}`));
});

test.each([
  [{ tags: { a: "1", b: "2" } }, { tags: { a: "1" } }, {}, "differs in tags.b"],
  [{ tags: { a: "1" } }, { tags: null }, {}, "differs in tags.a"],
  [{ tags: { a: "1" } }, { tags: {} }, { tags: {} }, "differs in tags.a"],
  [{ zones: ["a", "b"] }, { zones: ["a"] }, { zones: [false] }, "differs in zones.1"],
  [{ tags: { a: "1", b: "2" } }, { tags: { a: "1" } }, { tags: { b: true } }, "1 attribute agrees: tags.a"],
  [{ rule: [{ a: 1, b: 0 }] }, { rule: [{ a: 1, b: null }] }, {}, "1 attribute agrees: rule.0.a"],
  [{ id: "i", n: 1, all: { a: "1" } }, { n: 1 }, { id: true, all: true }, "1 attribute agrees: n"],
])("what the code has dropped differs, and what it cannot know yet does not: %#", (before, after, unknown, reason) => {
  const [{ suggested, candidates }] = paired(
    1,
    () => before,
    () => after,
    () => unknown,
  );
  expect([suggested !== undefined, candidates[0].reason]).toEqual([reason.includes("agrees"), reason]);
});

test("a dropped key tells apart two objects that are otherwise equal", () => {
  const values = (n) => ({ tags: n === 0 ? { a: "1" } : { a: "1", b: "2" } });
  expect(paired(2, values, values).map(({ suggested }) => suggested?.address)).toEqual(["t.b0", "t.b1"]);
});

test("among many equals nothing is suggested, and each is offered the one with its own key first", () => {
  const keyed = (action, name, key) => {
    const plain = change(action, name, { size: 1 });
    return { ...plain, address: `t.${name}[${key}]`, target: { ...plain.target, key } };
  };
  const changes = Array.from({ length: 50 }, (_, n) => [keyed("destroy", "a", n), keyed("create", "b", n)]).flat();
  expect(
    pairPlans(new Map([["s", changes]])).map(({ suggested, candidates }) => [suggested, candidates[0].address]),
  ).toEqual(Array.from({ length: 50 }, (_, n) => [undefined, `t.b[${n}]`]));
});

const split = (destroyed, ...roots) =>
  pairPlans(
    new Map([
      ["old", destroyed.map(([name, values]) => change("destroy", name, values))],
      ...roots.map((created, at) => [`new${at}`, created.map((creation) => change("create", ...creation))]),
    ]),
  ).map(({ suggested }) => suggested?.address);

test("code that keeps its address in another root is paired, although its unknown values agree with anything", () => {
  const destroyed = [
    ["zone", { input: "z" }],
    ["record", { input: "zone-id" }],
    ["old", { input: "o" }],
  ];
  const created = [
    ["record", {}, { input: true }],
    ["zone", { input: "z" }],
    ["renamed", { input: "o" }],
  ];
  expect(split(destroyed, created)).toEqual(["t.zone", "t.record", "t.renamed"]);
});

test.each([
  ["it differs", [[["a", { input: "other" }]]]],
  ["two roots have it", [[["a", { input: "x" }]], [["a", { input: "x" }]]]],
  [
    "another agrees in more",
    [
      [
        ["a", {}, { input: true }],
        ["b", { input: "x" }],
      ],
    ],
  ],
])("the same address is not enough when %s", (_, roots) => {
  expect(split([["a", { input: "x" }]], ...roots)).toEqual([undefined]);
});
