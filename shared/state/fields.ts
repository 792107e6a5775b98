// Typed reads of a state's own fields, with errors that name the field and its line.
import { fail } from "../failure.ts";
import { OPEN_ARRAY, OPEN_OBJECT, placeOf, QUOTE, skipValue } from "../json/scanner.ts";
import { decodeString } from "../json/text.ts";
import { walkItems, walkMembers } from "../json/walk.ts";

export const isNull = (bytes: Uint8Array, at: number): boolean => bytes[at] === 0x6e;

export function badField(bytes: Uint8Array, at: number, what: string, expected: string): never {
  // A syntax error here is the better explanation.
  skipValue(bytes, at);
  fail("unreadable", `At ${placeOf(bytes, at)}, ${what} must be ${expected}.`);
}

/** Terraform reads null as it reads an absent field. */
export function readText(bytes: Uint8Array, at: number, end: number, name: string): string {
  if (bytes[at] === QUOTE) return decodeString(bytes, at, end);
  return isNull(bytes, at) ? "" : badField(bytes, at, `"${name}"`, "a string");
}

export function readList(bytes: Uint8Array, at: number, name: string, visit: (at: number) => number): number {
  if (bytes[at] === OPEN_ARRAY) return walkItems(bytes, at, visit);
  return isNull(bytes, at) ? skipValue(bytes, at) : badField(bytes, at, `"${name}"`, "a list");
}

export function readFields(
  bytes: Uint8Array,
  at: number,
  what: string,
  visit: (name: string, valueAt: number) => number,
): number {
  if (bytes[at] !== OPEN_OBJECT) badField(bytes, at, what, "an object");
  // A list is quicker for the few fields that nearly every object has.
  const few: string[] = [];
  let many: Set<string> | undefined;
  return walkMembers(bytes, at, (name, valueAt) => {
    // Terraform would silently keep one of the two, and either may be the one that matters.
    if (few.includes(name) || many?.has(name))
      fail("unreadable", `"${name}" appears twice in ${what}, again at ${placeOf(bytes, valueAt)}.`);
    if (few.length < 16) few.push(name);
    else many = (many ?? new Set<string>()).add(name);
    return visit(name, valueAt);
  });
}
