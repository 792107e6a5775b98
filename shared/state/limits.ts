// Far above any real state, and below what would exhaust the stack or the memory.
import { fail } from "../failure.ts";

export const MOST_ENTRIES = 1_000_000;
export const LONGEST_NAME = 65_536;
export const DEEPEST_MODULE = 100;

/** It names no line, which would have the file taken for a damaged one and offered a repair. */
export function beyondLimit(what: string, limit: number, unit: string): never {
  fail("unreadable", `${what} is beyond the limit of ${limit.toLocaleString("en-US")} ${unit}.`);
}
