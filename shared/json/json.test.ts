import * as fc from "fast-check";
import { expect, test } from "vitest";
import { FailureError } from "../failure.ts";
import { fromBinary } from "./binary.ts";
import { sameJson } from "./equal.ts";
import { INDENTED, ONE_LINE, respace } from "./layout.ts";
import { matchingLength } from "./match.ts";
import { expectEnd, MAX_NESTING, skipValue } from "./scanner.ts";
import { decode, decodeString, encode } from "./text.ts";
import { canonical, parseTree } from "./tree.ts";

function accepts(parse, text) {
  try {
    parse(text);
    return true;
  } catch (error) {
    expect(error instanceof SyntaxError || error instanceof FailureError).toBe(true);
    return false;
  }
}

test("the scanner accepts exactly what JSON.parse accepts, on damaged JSON too", () => {
  const damage = fc.record({
    at: fc.nat(),
    cut: fc.nat(2),
    insert: fc.constantFrom("", ...'{}[]",:\\0-.eE+tnu \n\t\0é'),
  });
  fc.assert(
    fc.property(fc.jsonValue(), fc.nat(2), fc.array(damage, { maxLength: 2 }), (value, indent, damages) => {
      let text = JSON.stringify(value, null, indent);
      for (const { at, cut, insert } of damages)
        text = text.slice(0, at % (text.length + 1)) + insert + text.slice((at % (text.length + 1)) + cut);
      expect(accepts((json) => parseTree(encode(json)), text)).toBe(accepts(JSON.parse, text));
    }),
    { numRuns: 5000 },
  );
});

test("a tree has the value that JSON.parse gives", () => {
  fc.assert(
    fc.property(fc.jsonValue({ stringUnit: "binary" }), (value) => {
      const text = JSON.stringify(value);
      expect(JSON.parse(canonical(parseTree(encode(text))))).toEqual(JSON.parse(text));
    }),
  );
});

test("two values are the same exactly when their canonical forms are, however each is spelled", () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(1, 10, "a", "ab", "<", "\\", '"', null),
      fc.array(tie("value"), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom("a", "b"), tie("value")),
    ),
  }));
  const reordered = (_, item) =>
    item?.constructor === Object ? Object.fromEntries(Object.entries(item).reverse()) : item;
  fc.assert(
    fc.property(
      value,
      fc.option(value, { freq: 3, nil: undefined }),
      fc.boolean(),
      fc.constantFrom(0, 1),
      (one, other = one, respell, indent) => {
        const [a, b] = [
          JSON.stringify(one, null, indent),
          respell
            ? JSON.stringify(other, reordered, 1).replaceAll("<", "\\u003c")
            : JSON.stringify(other, null, indent),
        ].map(encode);
        expect(sameJson(a, 0, b, 0)).toBe(canonical(parseTree(a)) === canonical(parseTree(b)));
      },
    ),
    { numRuns: 8000 },
  );
});

test("a match ends at the first byte that differs, wherever that is and whatever the bytes are", () => {
  const bytes = fc.uint8Array({ min: 1, minLength: 1, maxLength: 400, size: "max" });
  fc.assert(
    fc.property(bytes, fc.nat(), fc.nat(7), fc.nat(9), (a, place, bit, shift) => {
      const b = Uint8Array.of(...new Uint8Array(shift), ...a);
      expect(matchingLength(a, 0, a.length, b, shift)).toBe(a.length);
      expect(matchingLength(a, 0, a.length, b.subarray(0, -1), shift)).toBe(a.length - 1);
      b[shift + (place % a.length)] ^= 1 << bit;
      expect(matchingLength(a, 0, a.length, b, shift)).toBe(place % a.length);
    }),
    { numRuns: 2000 },
  );
});

test("respacing gives the layouts that Go and JavaScript write", () => {
  fc.assert(
    fc.property(fc.jsonValue(), (value) => {
      const source = encode(JSON.stringify(value, null, "\t"));
      expect(decode(respace(source, INDENTED, 0))).toBe(JSON.stringify(value, null, 2));
      expect(decode(respace(source, ONE_LINE, 0))).toBe(JSON.stringify(value));
    }),
  );
});

test("respacing keeps the spelling of numbers and escapes", () => {
  const text = '{"10":1.50,"9":[1E3,12345678901234567890123456789,"\\/\\u003c"]}';
  expect(decode(respace(respace(encode(text), INDENTED, 0), ONE_LINE, 0))).toBe(text);
});

test("nesting is refused just past its limit", () => {
  const nested = (depth) => encode(`${"[".repeat(depth)}1${"]".repeat(depth)}`);
  expect(parseTree(nested(MAX_NESTING)).kind).toBe("array");
  expect(() => parseTree(nested(MAX_NESTING + 1))).toThrow("more than 500 levels");
});

test("no byte is overlooked, wherever in a word it stands and however near the end", () => {
  const scan = (bytes) => expectEnd(bytes, skipValue(bytes, 0));
  for (let byte = 0; byte < 256; byte++)
    for (let before = 0; before < 9; before++)
      for (let after = 0; after < 6; after++)
        for (const [open, filler, close] of [
          ['["', "\xe9", '"]'],
          ['{"', "n", '":1}'],
          ["[1,\n", " ", "2]"],
        ]) {
          const text = open + filler.repeat(before) + String.fromCharCode(byte) + filler.repeat(after) + close;
          if (accepts(scan, fromBinary(text)) !== accepts(JSON.parse, text)) expect.fail(JSON.stringify(text));
        }
});

test("a remembered string is never mistaken for another, escaped or not", () => {
  const text = fc.string({ unit: fc.constantFrom(...'Aa"\\\nBné'), maxLength: 5 });
  fc.assert(
    fc.property(text, (value) => {
      const bytes = encode(JSON.stringify(value));
      expect(decodeString(bytes, 0, bytes.length)).toBe(value);
    }),
    { numRuns: 10_000 },
  );
});
