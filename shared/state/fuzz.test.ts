// Seeded damage to whole states, against what JSON.parse makes of the same bytes.
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { FORMAT_3, stateText } from "../../e2e/support/states.ts";
import { attempt } from "../doctor/damage/attempt.ts";
import { recover } from "../doctor/damage/recover.ts";
import { placeOf } from "../json/scanner.ts";
import { concat, textOf } from "../json/slice.ts";
import { decode, encode } from "../json/text.ts";
import { copiesIn } from "../secrets/copies.ts";
import { guardInstance } from "../secrets/find.ts";
import { maskedJson } from "../secrets/mask.ts";
import { formatInstance, parseAddress } from "./address.ts";
import { readState } from "./read.ts";
import { documentFaults, instanceFault } from "./validate.ts";
import { writeState } from "./write.ts";

const marked = [
  [
    { type: "get_attr", value: "list" },
    { type: "index", value: { value: 0, type: "number" } },
  ],
];
const SOUND = stateText(
  {
    "t.a": { attributes: { id: 'é"}]', list: ["hidden", 1.5e30] }, sensitive_attributes: marked, private: "e30=" },
    "t.b[0]": { attributes: { id: "0", policy: '{"mode":"managed"}' }, dependencies: ["t.a"], status: "tainted" },
    "t.b[0] (deposed 00000001)": "old",
    'module.m["k"].data.t.c["\\\\"]': "c",
  },
  { outputs: { o: { value: "out", type: "string", sensitive: true } } },
);
const layouts = fc.constantFrom(SOUND, JSON.stringify(JSON.parse(SOUND)));
const DEBRIS = [
  ...'{}[]",:\\0-e \n\0',
  "\ufeff",
  "null",
  '"mode":',
  "\n<<<<<<< a\n",
  "\n=======\n",
  "\n>>>>>>> b\n",
  "1f\r\n",
];

const injury = fc.record({
  at: fc.nat(),
  cut: fc.oneof(fc.nat(1), fc.nat(300)),
  insert: fc.oneof(fc.constantFrom("", ...DEBRIS), fc.record({ from: fc.nat(), length: fc.nat(300) })),
});
const injured = (texts) =>
  fc.tuple(texts, fc.array(injury, { minLength: 1, maxLength: 3 })).map(([sound, injuries]) =>
    injuries.reduce((text, { at, cut, insert }) => {
      const start = at % (text.length + 1);
      const piece =
        typeof insert === "string" ? insert : sound.slice(insert.from % sound.length).slice(0, insert.length);
      return text.slice(0, start) + piece + text.slice(start + cut);
    }, sound),
  );

/** Valid JSON in which one value, anywhere, is another. */
const misshapen = fc
  .tuple(fc.constantFrom(SOUND, FORMAT_3), fc.nat(110), fc.jsonValue({ maxDepth: 2 }))
  .map(([text, chosen, other]) => {
    let seen = 0;
    return JSON.stringify(JSON.parse(text), (_, value) => (seen++ === chosen ? other : value));
  });

const objectsOf = ({ resources }) => resources.flatMap(({ instances }) => instances);
const parsedObjects = (document) => objectsOf(document).map((instance) => JSON.parse(textOf(instance)));

test("a damaged state is refused with a reason, or read as JSON.parse reads it and written back unchanged", () => {
  let accepted = 0;
  fc.assert(
    fc.property(fc.oneof(injured(layouts), misshapen), (text) => {
      const document = attempt(() => readState(encode(text)));
      if (!document) return;
      accepted++;
      documentFaults(document);
      for (const instance of objectsOf(document)) {
        instanceFault(instance);
        expect(JSON.parse(maskedJson(guardInstance(instance, copiesIn(document))))).toBeTypeOf("object");
      }
      if (document.format < 4) return;
      const plain = text.replace(/^\ufeff/, "");
      const { serial, lineage, resources } = JSON.parse(plain);
      expect([document.serial, document.lineage]).toEqual([serial ?? 0, lineage ?? ""]);
      const expected = (resources ?? []).flatMap(({ instances }) => instances ?? []);
      expect(
        parsedObjects(document)
          .map((object) => JSON.stringify(object))
          .sort(),
      ).toEqual(expected.map((object) => JSON.stringify(object)).sort());
      expect(decode(concat(writeState(document)))).toBe(plain);
    }),
    { numRuns: 10_000 },
  );
  expect(accepted).toBeGreaterThan(1000);
});

test("salvage of any damage gives up, or gives a state that can be written and read again", () => {
  let salvaged = 0;
  fc.assert(
    fc.property(fc.oneof(injured(layouts), injured(fc.constant(FORMAT_3)), misshapen), (text) => {
      const recovery = recover(encode(text));
      if (!recovery || recovery.document.format < 4) return;
      salvaged++;
      expect(parsedObjects(readState(concat(writeState(recovery.document))))).toEqual(parsedObjects(recovery.document));
    }),
    { numRuns: 10_000 },
  );
  expect(salvaged).toBeGreaterThan(1000);
});

test("where a stretch is zeroed, salvage keeps every object before it, and invents none", () => {
  fc.assert(
    fc.property(layouts, fc.nat(), fc.integer({ min: 1, max: 600 }), (text, at, length) => {
      const [whole, start] = [objectsOf(readState(encode(text))), at % text.length];
      const recovery = recover(encode(text).fill(0, start, start + length));
      const found = recovery && [
        ...objectsOf(recovery.document),
        ...(recovery.broken?.beyond ?? []).flatMap(({ resource, instance }) => resource?.instances ?? instance ?? []),
      ];
      const texts = (found ?? []).map(textOf);
      expect(whole.map(textOf)).toEqual(expect.arrayContaining(texts));
      expect(texts).toEqual(expect.arrayContaining(whole.filter(({ end }) => end <= start).map(textOf)));
    }),
    { numRuns: 3000 },
  );
});

test("a damaged address is refused, or means the same once printed", () => {
  const addresses = fc.constantFrom('module.m["a\\"\\u00e9$${"].data.t.n[0]', 'module.a.module.b[1].t.n["\\n"]');
  let accepted = 0;
  fc.assert(
    fc.property(injured(addresses), (text) => {
      const address = attempt(() => parseAddress(text));
      if (!address?.type) return;
      accepted++;
      expect(parseAddress(formatInstance(address))).toEqual(address);
    }),
    { numRuns: 10_000 },
  );
  expect(accepted).toBeGreaterThan(200);
});

test("places are right in whatever order they are asked for", () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom("a", "\n") }), fc.array(fc.nat()), (text, offsets) => {
      const bytes = encode(text);
      for (const at of offsets.map((offset) => offset % (text.length + 1))) {
        const lines = text.slice(0, at).split("\n");
        expect(placeOf(bytes, at)).toBe(`line ${lines.length}, column ${lines.at(-1).length + 1}`);
      }
    }),
  );
});
