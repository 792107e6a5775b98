import * as fc from "fast-check";
import { expect, test } from "vitest";
import { diagnose } from "../../../e2e/support/doctor.ts";
import { FORMAT_3, idsOf, parse, stateText } from "../../../e2e/support/states.ts";
import { textOf } from "../../json/slice.ts";
import { encode } from "../../json/text.ts";
import { addressOfObject } from "../../reconcile/tracks.ts";
import { readState } from "../../state/read.ts";
import { recover } from "./recover.ts";
import { objectsOf } from "./salvage-repair.ts";

const contentOf = (objects) =>
  objects.map((object) => [addressOfObject(object), JSON.stringify(JSON.parse(textOf(object.instance)))]);

const awkwardText = fc.string({ unit: fc.constantFrom(...'é😀"\\{}[],:a \n'), maxLength: 4 });
/** Attributes that look like the state's own structure are the hard case. */
const value = fc.oneof(
  awkwardText,
  fc.jsonValue({ maxDepth: 2, stringUnit: "grapheme-ascii" }).filter((json) => JSON.stringify(json).length < 40),
  fc.constantFrom({ instances: [{ id: 1 }] }, { resources: [{ mode: "x" }] }, { version: 4 }, [[[{}]]]),
);
const suffixes = fc.constantFrom([""], ["", " (deposed 0000000a)"], ["[0]", "[1]", "[10]"], ['["a"]', '["é}"]']);
const resource = fc.record({ prefix: fc.constantFrom("", "data.", 'module.m["k"].'), suffixes, value });
const LAYOUTS = [
  (text) => text,
  (text) => text.replaceAll("\n", "\r\n"),
  (text) => JSON.stringify(JSON.parse(text)),
  (text) => JSON.stringify(JSON.parse(text), null, "\t"),
];
const states = fc
  .tuple(fc.array(resource, { minLength: 1, maxLength: 3 }), awkwardText, fc.constantFrom(...LAYOUTS))
  .map(([resources, output, layOut]) => {
    const specs = resources.flatMap(({ prefix, suffixes, value }, at) =>
      suffixes.map((suffix) => [`${prefix}t.r${at}${suffix}`, { attributes: { id: `${at}${suffix}`, value } }]),
    );
    return layOut(stateText(Object.fromEntries(specs), { outputs: { output } }));
  });

test("a state cut at any byte gives back exactly the instances that end before the cut", () => {
  fc.assert(
    fc.property(states, fc.constantFrom(0, 64), (text, padding) => {
      const bytes = encode(text.trimEnd());
      const whole = objectsOf(readState(bytes).resources);
      const describe = (objects) => objects.map((each) => addressOfObject(each) + textOf(each.instance)).join();
      for (let length = 1; length < bytes.length; length++) {
        const cut = new Uint8Array(length + padding);
        cut.set(bytes.subarray(0, length));
        const { document, layers, broken } = recover(cut);
        const found = `${layers} ${describe(objectsOf(document.resources))}`;
        const expected = `cut-off ${describe(whole.filter(({ instance }) => instance.end <= length))}`;
        if (found !== expected) expect(found, `cut at ${length}`).toBe(expected);
        if (broken.beyond.some((piece) => piece.instance ?? piece.resource?.instances[0]))
          expect.fail(`An instance was found past the cut at ${length}.`);
      }
    }),
    { numRuns: 25 },
  );
});

const holes = fc.array(fc.tuple(fc.nat(), fc.constantFrom(1, 8, 64, 512)), { minLength: 1, maxLength: 3 });

function zeroed(text, ranges) {
  const bytes = encode(text);
  for (const [start, length] of ranges) bytes.fill(0, start % bytes.length, (start % bytes.length) + length);
  return bytes;
}

test("salvage around holes never puts an instance at another's address, and a backup makes it whole", () => {
  fc.assert(
    fc.property(states, holes, (text, ranges) => {
      const bytes = zeroed(text, ranges);
      fc.pre(recover(bytes) !== undefined);
      const whole = contentOf(objectsOf(parse(text).resources));
      const alone = diagnose(bytes);
      expect(whole).toEqual(
        expect.arrayContaining(contentOf(objectsOf(parse(alone.repaired(alone.stagings.at(-1))).resources))),
      );
      expect(contentOf(objectsOf(parse(diagnose(bytes, text).repaired()).resources))).toEqual(whole);
    }),
    { numRuns: 500 },
  );
});

const numbered = (name, count) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`t.${name}[${at}]`, name + at]));
const without = (specs, ...addresses) =>
  Object.fromEntries(Object.entries(specs).filter(([address]) => !addresses.includes(address)));
const zeroBetween = (text, from, to = from) =>
  zeroed(text, [[text.indexOf(from), text.indexOf(to) + to.length - text.indexOf(from)]]);

const SPECS = { ...numbered("a", 5), ...numbered("b", 3), "t.c": "c" };
const STATE = stateText(SPECS, { serial: 7, outputs: { o: "v" } });

test("small holes cost only the instances that they touch, which are named", () => {
  const { kind, unrecoverable, stagings, repaired } = diagnose(STATE.replace("a1", "\0\0").replace("b0", "\0\0"));
  expect([kind, stagings.length]).toEqual(["hole", 1]);
  expect(unrecoverable).toMatch(/^t\.a\[1\], t\.b\[0\] and/);
  const expected = stateText(without(SPECS, "t.a[1]", "t.b[0]"), { serial: 8, outputs: { o: "v" } });
  expect(repaired()).toBe(expected.replace(',\n  "check_results": null', ""));
});

test("after a hole that could hide a header, the user says whose the instances are", () => {
  const { stagings, repaired } = diagnose(zeroBetween(STATE, '"a1"', '"a2"'));
  expect(stagings.map(({ automatic }) => automatic)).toEqual([false, false]);
  expect(idsOf(repaired(stagings[0]))).toEqual(without(SPECS, "t.a[1]", "t.a[2]"));
  expect(idsOf(repaired(stagings[1]))).toEqual(without(SPECS, "t.a[1]", "t.a[2]", "t.a[3]", "t.a[4]"));
});

test("an older backup tells the resource of instances whose header is gone, and revives nothing outside the hole", () => {
  const damaged = zeroBetween(STATE, '"a4"', '"b0"');
  expect(diagnose(damaged).unrecoverable).toContain("2 whole instances cannot be placed");
  const backup = stateText({ ...without(SPECS, "t.b[2]"), "t.destroyed": "d" });
  expect(idsOf(diagnose(damaged, backup).repaired())).toEqual(SPECS);
});

test("a hole at the very start keeps the serial, lineage and outputs that follow it", () => {
  const { serial, lineage, outputs } = parse(diagnose(zeroed(STATE, [[0, 30]])).repaired());
  expect([serial, lineage, [...outputs.keys()]]).toEqual([8, "lineage-1", ["o"]]);
});

test("a missing comma between instances loses none of them", () => {
  const { kind, unrecoverable, repaired } = diagnose(STATE.replace("\n        },", "\n        }"));
  expect([kind, unrecoverable, idsOf(repaired())]).toEqual(["syntax", undefined, SPECS]);
});

test("a syntax error is given by its line in the file, captured output included", () => {
  const text = `Acquiring state lock...\n\n${STATE.replace('"a3"', "a3")}`;
  const line = text.split("\n").findIndex((each) => each.includes("a3")) + 1;
  expect(diagnose(text).detail).toContain(`line ${line},`);
});

test("a JSON log line before the state is captured output", () => {
  const { kind, repaired } = diagnose(`{"@level":"info"}\n${STATE}`);
  expect([kind, idsOf(repaired())]).toEqual(["captured-output", SPECS]);
});

test.each([
  ["with", "\uFEFF"],
  ["without", ""],
])("UTF-16 %s a BOM, cut at any byte, is cut off", (_, bom) => {
  const text = stateText({ 't.a["😀"]': "é", "t.b": "b" });
  for (const bytes of [Buffer.from(bom + text, "utf16le"), Buffer.from(bom + text, "utf16le").swap16()]) {
    for (let length = 8; length < bytes.length - 2; length++)
      expect(recover(bytes.subarray(0, length)).layers, `cut at ${length}`).toEqual(["cut-off", "encoding"]);
    const { kind, repaired } = diagnose(bytes.subarray(0, -1));
    expect([kind, idsOf(repaired())]).toEqual(["encoding", idsOf(text)]);
  }
});

test.each([
  [
    "encrypted",
    '{"serial":3,"lineage":"l","meta":{"key_provider.pbkdf2.k":"e30="},"encrypted_data":"AAAA","encryption_version":"v0"}',
  ],
  ["of format 3", FORMAT_3],
  ["of a later format", STATE.replace('"version": 4', '"version": 5')],
])("a damaged state that is %s is not salvaged", (_, text) => {
  const middle = text.length >> 1;
  for (const damaged of [
    text.slice(0, -9),
    `${text.slice(0, middle)}\0${text.slice(middle)}`,
    `Output:\n${text.slice(0, -9)}`,
  ])
    expect(recover(encode(damaged))).toBeUndefined();
});
