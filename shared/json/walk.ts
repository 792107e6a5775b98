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
import { decodeString, holdsText } from "./text.ts";
import { viewOf } from "./words.ts";

// A place in a container is where its next entry starts or, once there is none, the complement (~) of where it ends.

export function firstEntry(bytes: Uint8Array, start: number, closer: number, words?: DataView): number {
  const at = skipSpace(bytes, start + 1, words);
  return bytes[at] === closer ? ~(at + 1) : at;
}

export function entryAfter(bytes: Uint8Array, end: number, closer: number, words?: DataView): number {
  const at = skipSpace(bytes, end, words);
  if (bytes[at] === COMMA) return skipSpace(bytes, at + 1, words);
  return bytes[at] === closer ? ~(at + 1) : expectedSeparator(bytes, at, closer);
}

export function walkItems(bytes: Uint8Array, start: number, visit: (at: number) => number): number {
  let at = firstEntry(bytes, start, CLOSE_ARRAY);
  while (at >= 0) at = entryAfter(bytes, visit(at), CLOSE_ARRAY);
  return ~at;
}

export function walkMembers(
  bytes: Uint8Array,
  start: number,
  visit: (name: string, valueAt: number, nameAt: number) => number,
): number {
  let at = firstEntry(bytes, start, CLOSE_OBJECT);
  while (at >= 0) {
    const nameEnd = skipString(bytes, at);
    at = entryAfter(bytes, visit(decodeString(bytes, at, nameEnd), skipColon(bytes, nameEnd), at), CLOSE_OBJECT);
  }
  return ~at;
}

/** Where a member's value starts, in JSON already known to be valid; -1 without one. Stops at the match. */
export function findMember(bytes: Uint8Array, start: number, name: string): number {
  if (bytes[start] !== OPEN_OBJECT) return -1;
  const words = viewOf(bytes);
  for (let at = firstEntry(bytes, start, CLOSE_OBJECT, words); at >= 0;) {
    const nameEnd = skipString(bytes, at, words);
    const valueAt = skipColon(bytes, nameEnd);
    if (holdsText(bytes, at, nameEnd, name)) return valueAt;
    at = entryAfter(bytes, skipValue(bytes, valueAt, words), CLOSE_OBJECT, words);
  }
  return -1;
}
