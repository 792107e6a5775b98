import * as fc from "fast-check";
import { expect, test } from "vitest";
import { finalOf, moveOf, planOf } from "../../e2e/support/changes.ts";
import { at, parse, print, stateText } from "../../e2e/support/states.ts";

const LAYOUTS = {
  indented: (text) => text,
  "one line": (text) => `${JSON.stringify(JSON.parse(text))}\n`,
  "CRLF and tabs": (text) => JSON.stringify(JSON.parse(text), null, "\t").replaceAll("\n", "\r\n"),
};

const pairs = Object.keys(LAYOUTS).flatMap((from) => Object.keys(LAYOUTS).map((to) => [from, to]));

test.each(pairs)("moves from a file that is %s to one that is %s leave each in its own layout", (from, to) => {
  const bases = {
    a: parse(LAYOUTS[from](stateText({ "t.a[0]": "0", "t.a[1]": "1", "t.b": "2", "module.m.t.c": "3" }))),
    b: parse(LAYOUTS[to](stateText({ "t.m": "4" }))),
  };
  const plan = planOf(bases, [
    moveOf("a", "t.a[0]", "t.z", "b"),
    moveOf("a", "module.m.t.c", "t.c", "b"),
    moveOf("a", "t.b", 'module.n.t.b["k"]'),
    { kind: "taint", state: "b", target: at("t.m"), tainted: true },
    { kind: "put-output", state: "b", name: "o", json: '{"value": "v", "type": "string"}' },
  ]);
  expect(print(finalOf(bases, plan, "a"))).toBe(
    LAYOUTS[from](stateText({ "t.a[1]": "1", 'module.n.t.b["k"]': "2" }, { serial: 2 })),
  );
  expect(print(finalOf(bases, plan, "b"))).toBe(
    LAYOUTS[to](
      stateText(
        { "t.c": "3", "t.m": { status: "tainted", attributes: { id: "4" } }, "t.z": "0" },
        { serial: 2, outputs: { o: "v" } },
      ),
    ),
  );
});

const ODD = `  { "serial" :7,"version":4, "future":[1.50],
"resources" : [
   {"type":"t","mode":"managed","name":"z" , "x":1E3,"provider":"provider.null","instances":[ {"attributes":{"10":12345678901234567890123456789,"9":"\\/"},"y":{ }} ]} ,\t{"mode":"managed","type":"t","name":"a","provider":"provider.null","instances":[{"attributes":{}}]}
]  }\n\n`;

test("a file that nobody edited is written byte for byte", () => {
  expect(print(parse(ODD))).toBe(ODD);
});

test("an edit changes only its own bytes, whatever the file's habits", () => {
  const bases = { a: parse(ODD.replace('"version":4,', '"version":4,"lineage":"l",')) };
  const written = print(
    finalOf(bases, planOf(bases, [{ kind: "taint", state: "a", target: at("t.a"), tainted: true }]), "a"),
  );
  expect(written).toBe(
    print(bases.a).replace(":7", ":8").replace('[{"attributes":{}}]', '[{"status":"tainted","attributes":{}}]'),
  );
});

test("a moved resource keeps its numbers, key order and unknown fields", () => {
  const bases = { a: parse(ODD), b: parse("") };
  const written = print(finalOf(bases, planOf(bases, [moveOf("a", "t.z", "t.z", "b")]), "b"));
  expect(written.replace(/\s/g, "")).toContain(
    '"x":1E3,"provider":"provider.null","instances":[{"attributes":{"10":12345678901234567890123456789,"9":"\\/"},"y":{}}]',
  );
  expect(parse(written)).toMatchObject({ serial: 1, lineage: "new-lineage" });
});

test("new outputs go where Terraform sorts them, among those that the file has", () => {
  const names = fc.subarray([..."abcdefgh"]);
  const textWith = (outputs, serial) =>
    stateText({ "t.a": "1" }, { serial, outputs: Object.fromEntries(outputs.map((name) => [name, "v"])) });
  fc.assert(
    fc.property(names, names, (held, others) => {
      const added = others.filter((name) => !held.includes(name));
      fc.pre(added.length > 0);
      const bases = { a: parse(textWith(held, 1)) };
      const json = '{"value": "v", "type": "string"}';
      const changes = added.toReversed().map((name) => ({ kind: "put-output", state: "a", name, json }));
      expect(print(finalOf(bases, planOf(bases, changes), "a"))).toBe(textWith([...held, ...added].sort(), 2));
    }),
  );
});

test("an edit leaves unsorted instances in their order", () => {
  const state = JSON.parse(stateText({ "t.a[0]": "0", "t.a[1]": "1", "t.a[2]": "2" }));
  state.resources[0].instances.reverse();
  const bases = { a: parse(JSON.stringify(state)) };
  const plan = planOf(bases, [{ kind: "taint", state: "a", target: at("t.a[1]"), tainted: true }]);
  const { instances } = JSON.parse(print(finalOf(bases, plan, "a"))).resources[0];
  expect(instances.map(({ index_key, status }) => [index_key, status])).toEqual([
    [2, undefined],
    [1, "tainted"],
    [0, undefined],
  ]);
});
