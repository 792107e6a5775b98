import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parse, stateText } from "../../e2e/support/states.ts";
import { formatTarget } from "../state/target.ts";
import { diffObjects } from "./diff.ts";

const ADDRESSES = ["t.a", "t.b[0]", "t.b[1]", "t.b[2]", "t.c"];
const SPECS = [
  { attributes: { id: "1" } },
  { attributes: { id: "1", n: 1 } },
  { attributes: { id: "1", n: 12 } },
  { attributes: { id: "1" }, private: "eA==" },
  { attributes: { id: "1" }, attributes_flat: { id: "2" } },
  { attributes: undefined, attributes_flat: { id: "1" } },
];

test("two states differ in the same objects however they are spaced, whichever comes first and however often asked", () => {
  const side = fc.record({
    specs: fc.dictionary(fc.constantFrom(...ADDRESSES), fc.constantFrom(...SPECS)),
    indent: fc.constantFrom("", "  ", "\t"),
  });
  const read = ({ specs, indent }) => parse(JSON.stringify(JSON.parse(stateText(specs)), null, indent));
  const differing = (from, to) => diffObjects(from, to).map(({ target }) => formatTarget(target));
  fc.assert(
    fc.property(side, side, (left, right) => {
      const [a, b] = [read(left), read(right)];
      const expected = ADDRESSES.filter((address) => left.specs[address] !== right.specs[address]);
      for (const found of [differing(a, b), differing(b, a), differing(a, b)]) expect(found.sort()).toEqual(expected);
    }),
    { numRuns: 1000 },
  );
});
