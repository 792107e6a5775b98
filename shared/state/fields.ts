// Typed reads of a state's own fields, with errors that name the field and its line.
import { fail } from "../failure.ts";
import {
  CLOSE_OBJECT,
  OPEN_ARRAY,
  OPEN_OBJECT,
  placeOf,
  QUOTE,
  skipColon,
  skipString,
  skipValue,
} from "../json/scanner.ts";
import { decodeString, spells } from "../json/text.ts";
import { entryAfter, firstEntry, walkItems } from "../json/walk.ts";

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

/** As Terraform orders them. */
export const RESOURCE_FIELDS = ["module", "mode", "type", "name", "each", "provider", "instances"];
export const INSTANCE_FIELDS = [
  ...["index_key", "status", "deposed", "provider", "schema_version", "attributes", "attributes_flat"],
  ...["sensitive_attributes", "identity_schema_version", "identity", "private", "dependencies"],
  "create_before_destroy",
];

/** Which of the `usual` names, from `first` on, is spelled plainly at `at`; or -1. */
function usualName(bytes: Uint8Array, at: number, usual: readonly string[], first: number): number {
  for (let rank = first; rank < usual.length && bytes[at] === QUOTE; rank++) {
    const name = usual[rank] as string;
    if (spells(bytes, at + 1, name) && bytes[at + 1 + name.length] === QUOTE) return rank;
  }
  return -1;
}

/** Fields that are among the `usual` ones, at most 31, and come in their order, are known without decoding them. */
export function readFields(
  bytes: Uint8Array,
  start: number,
  what: string,
  usual: readonly string[],
  visit: (name: string, valueAt: number) => number,
): number {
  if (bytes[start] !== OPEN_OBJECT) badField(bytes, start, what, "an object");
  let usualMet = 0;
  let othersMet: Set<string> | undefined;
  let at = firstEntry(bytes, start, CLOSE_OBJECT);
  for (let rank = -1; at >= 0;) {
    rank = usualName(bytes, at, usual, rank + 1);
    const nameEnd = rank === -1 ? skipString(bytes, at) : at + (usual[rank] as string).length + 2;
    const name = rank === -1 ? decodeString(bytes, at, nameEnd) : (usual[rank] as string);
    if (rank === -1) rank = usual.indexOf(name);
    const valueAt = skipColon(bytes, nameEnd);
    // Terraform would silently keep one of the two, and either may be the one that matters.
    if (rank === -1 ? othersMet?.has(name) : usualMet & (1 << rank))
      fail("unreadable", `"${name}" appears twice in ${what}, again at ${placeOf(bytes, valueAt)}.`);
    if (rank === -1) othersMet = (othersMet ?? new Set<string>()).add(name);
    else usualMet |= 1 << rank;
    at = entryAfter(bytes, visit(name, valueAt), CLOSE_OBJECT);
  }
  return ~at;
}
