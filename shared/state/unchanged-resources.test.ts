import * as fc from "fast-check";
import { expect, test } from "vitest";
import { concat, textOf } from "../json/slice.ts";
import { decode, encode } from "../json/text.ts";
import { readState } from "./read.ts";
import { writeState } from "./write.ts";

const block = ([name, key, id]) => ({
  mode: "managed",
  type: "t",
  name: `r${name}`,
  instances: [{ index_key: key, attributes: { id, padding: "x".repeat(150) } }],
});
const stateOf = (blocks, indent = 2) => JSON.stringify({ version: 4, resources: blocks.map(block) }, null, indent);
const contentOf = ({ resources }) => resources.map(({ address, instances }) => [address, instances.map(textOf)]);

test("a state read beside another version of it reads, and writes, as it does alone", () => {
  const blocks = fc.array(fc.tuple(fc.nat(5), fc.nat(1), fc.constantFrom(1, 12)), { maxLength: 8 });
  fc.assert(
    fc.property(blocks, blocks, fc.nat(8), fc.nat(2), fc.constantFrom(0, 2), (older, added, at, removed, indent) => {
      const text = stateOf(older.toSpliced(at, removed, ...added.slice(0, 2)), indent);
      const beside = readState(encode(text), readState(encode(stateOf(older))));
      expect(contentOf(beside)).toEqual(contentOf(readState(encode(text))));
      expect(decode(concat(writeState(beside)))).toBe(text);
    }),
    { numRuns: 1000 },
  );
});

test("what is unchanged is shared, on both sides of a change", () => {
  const read = (blocks, like) => readState(encode(stateOf(blocks.map(([name, id]) => [name, 0, id]))), like);
  const older = read([
    [0, 1],
    [1, 1],
    [2, 1],
    [3, 1],
  ]);
  const { resources } = read(
    [
      [0, 1],
      [9, 1],
      [1, 2],
      [2, 1],
      [3, 1],
    ],
    older,
  );
  expect(resources.map((resource) => older.resources.indexOf(resource))).toEqual([0, -1, -1, 2, 3]);
});

test("a file that is cut off inside an unchanged resource is still refused", () => {
  const text = stateOf([[0, 0, 1]]);
  expect(() => readState(encode(text.slice(0, -20)), readState(encode(text)))).toThrow("cut off");
});

test("blocks that repeat an address keep their order through an edit, since the last one's provider counts", () => {
  const named = (name, provider) => ({ ...block([name, provider.length, 1]), provider });
  const textWith = (...resources) => encode(JSON.stringify({ version: 4, resources }, null, 2));
  const like = readState(textWith(named(1, "x"), named(2, "x"), named(3, "x"), named(4, "x"), named(0, "first")));
  const document = readState(textWith(named(4, "x"), named(0, "first"), named(0, "last")), like);
  const edited = { ...document, resources: document.resources.slice(1) };
  expect(readState(concat(writeState(edited))).resources.map(({ provider }) => provider)).toEqual(["last"]);
});
