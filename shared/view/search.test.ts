import * as fc from "fast-check";
import { expect, test } from "vitest";
import { encode } from "../json/text.ts";
import { readState } from "../state/read.ts";
import { searchValues } from "./search.ts";

test("a search finds exactly the values that hold its text, in any case and at any offset", () => {
  // "A" and "!" look alike to the first, rough pass.
  const text = (maxLength) => fc.string({ unit: fc.constantFrom(..."aAb!1-"), minLength: 1, maxLength, size: "max" });
  fc.assert(
    fc.property(
      fc.array(text(90), { minLength: 1, maxLength: 6 }),
      fc.nat(),
      fc.nat(45),
      text(4),
      (values, at, length, other) => {
        const instances = values.map((note, index_key) => ({ index_key, attributes: { note } }));
        const state = { version: 4, resources: [{ mode: "managed", type: "t", name: "n", instances }] };
        const document = readState(encode(JSON.stringify(state)));
        const part = values[0].slice(at % values[0].length).slice(0, length + 1);
        for (const query of [part, part.toUpperCase(), other]) {
          const found = [...searchValues(document, query, () => false)].flatMap((hit) => hit?.address ?? []);
          const holding = values.flatMap((value, key) =>
            value.toLowerCase().includes(query.toLowerCase()) ? `t.n[${key}]` : [],
          );
          expect(found).toEqual(holding);
        }
      },
    ),
    { numRuns: 1000 },
  );
});
