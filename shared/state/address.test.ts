import * as fc from "fast-check";
import { expect, test } from "vitest";
import { FailureError } from "../failure.ts";
import { formatInstance, formatKey, formatStep, parseAddress, withoutKeys } from "./address.ts";

const name = fc.constantFrom("a", "data", "module", "resource", "é-1", "_x");
const key = fc.oneof(
  fc.constant(undefined),
  fc.nat(),
  fc.string({ unit: "binary" }).map((text) => text.normalize("NFC")),
  fc.string({ unit: fc.constantFrom(...'$%{}"\\].\n a') }),
);

test("any address survives printing and parsing", () => {
  fc.assert(
    fc.property(
      fc.array(fc.record({ name, key }), { maxLength: 3 }),
      fc.constantFrom("managed", "data"),
      name,
      key,
      (steps, mode, name, key) => {
        const address = { module: steps.map(formatStep).join("."), mode, type: "t", name, key };
        expect(parseAddress(formatInstance(address))).toEqual(address);
        expect(withoutKeys(formatInstance(address))).toBe(
          formatInstance({ ...address, module: steps.map((step) => `module.${step.name}`).join("."), key: undefined }),
        );
      },
    ),
    { numRuns: 1000 },
  );
});

test("any text either parses or is refused with a reason", () => {
  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom("module", "data", "a", ".", "[", "]", '"', "\\", "0", "U", "${") }),
      (text) => {
        try {
          expect(parseAddress(text)).toHaveProperty("module");
        } catch (error) {
          expect(error).toBeInstanceOf(FailureError);
        }
      },
    ),
    { numRuns: 2000 },
  );
});

test.each(["", "a", "a.b.c", "a.b[-1]", "a.b[1.5]", "a.b[k]", "a.b[*]", "a.b.0", "1a.b", "a.b.", "module", "a[0].b"])(
  "%j is refused",
  (text) => {
    expect(() => parseAddress(text)).toThrow("is not an address");
  },
);

test("keys read and print as Terraform's do", () => {
  expect(parseAddress("resource.a.b[01]")).toMatchObject({ type: "a", key: 1 });
  expect(parseAddress('a.b["0"]')).toMatchObject({ key: "0" });
  expect(formatKey('"\\\n%{\u00a0😀')).toBe('["\\"\\\\\\n%%{\\u00a0😀"]');
});
