import * as fc from "fast-check";
import { expect, test } from "vitest";
import { layoutOf } from "../json/layout.ts";
import { textOf } from "../json/slice.ts";
import { encode } from "../json/text.ts";
import { settled, withDependencies } from "./instance.ts";
import { readInstance } from "./read-resource.ts";

const MEMBERS = Object.entries({
  index_key: "a,b",
  attributes: { id: "1", dependencies: ["inner", ","] },
  private: "eA==",
  dependencies: ["t.a", "t.b"],
  create_before_destroy: true,
});

test("new dependencies leave the rest of an instance as it was, wherever they stand and however it is spaced", () => {
  fc.assert(
    fc.property(
      fc.shuffledSubarray(MEMBERS, { minLength: MEMBERS.length }),
      fc.subarray(["t.a", "t.c", "module.m.t.d"]),
      fc.constantFrom("", "  ", "\t"),
      fc.constantFrom("\n", "\r\n"),
      (members, list, indent, newline) => {
        const print = (value) => JSON.stringify(value, null, indent).replaceAll("\n", newline + indent.repeat(4));
        const before = Object.fromEntries(members);
        const bytes = encode(print(before));
        const layout = { ...layoutOf(bytes, 0), indent };
        const after = settled(withDependencies(readInstance({ bytes, layout }, 0), list));
        expect(textOf(after)).toBe(print({ ...before, dependencies: list.length > 0 ? list : undefined }));
      },
    ),
    { numRuns: 500 },
  );
});
