// Steps through one level of an object or array. Each visitor returns the offset just past its value.
import {
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  COMMA,
  expectedSeparator,
  OPEN_OBJECT,
  skipColon,
  skipSpace,
  skipString,
  skipValue,
} from "./scanner.ts";
import { decodeString } from "./text.ts";

function walk(bytes: Uint8Array, start: number, closer: number, visit: (at: number) => number): number {
  let at = skipSpace(bytes, start + 1);
  if (bytes[at] === closer) return at + 1;
  for (;;) {
    at = skipSpace(bytes, visit(at));
    if (bytes[at] === closer) return at + 1;
    if (bytes[at] !== COMMA) expectedSeparator(bytes, at, closer);
    at = skipSpace(bytes, at + 1);
  }
}

export const walkItems = (bytes: Uint8Array, start: number, visit: (at: number) => number): number =>
  walk(bytes, start, CLOSE_ARRAY, visit);

export const walkMembers = (
  bytes: Uint8Array,
  start: number,
  visit: (name: string, valueAt: number, nameAt: number) => number,
): number =>
  walk(bytes, start, CLOSE_OBJECT, (nameAt) => {
    const nameEnd = skipString(bytes, nameAt);
    return visit(decodeString(bytes, nameAt, nameEnd), skipColon(bytes, nameEnd), nameAt);
  });

/** Where a member's value starts, in JSON already known to be valid; -1 without one. Stops at the match. */
export function findMember(bytes: Uint8Array, start: number, name: string): number {
  if (bytes[start] !== OPEN_OBJECT) return -1;
  let at = skipSpace(bytes, start + 1);
  while (bytes[at] !== CLOSE_OBJECT) {
    const nameEnd = skipString(bytes, at);
    const valueAt = skipColon(bytes, nameEnd);
    if (decodeString(bytes, at, nameEnd) === name) return valueAt;
    at = skipSpace(bytes, skipValue(bytes, valueAt));
    if (bytes[at] === COMMA) at = skipSpace(bytes, at + 1);
  }
  return -1;
}
