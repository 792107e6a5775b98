// Compares bytes, for which the language has nothing quick.
import { viewOf } from "./words.ts";

/** Below this, finding the views costs more than they save. */
const WORTH_VIEWS = 128;

/** How many of the `length` bytes of JSON at `aStart` stand at `bStart` too, up to the first that does not. */
export function matchingLength(a: Uint8Array, aStart: number, length: number, b: Uint8Array, bStart: number): number {
  const most = Math.min(length, b.length - bStart);
  let offset = 0;
  if (most >= WORTH_VIEWS) {
    const left = viewOf(a);
    const right = viewOf(b);
    // Eight at a time. Only the two zeros are equal numbers with different bytes, and JSON holds no NULs.
    while (offset + 8 <= most && left.getFloat64(aStart + offset, true) === right.getFloat64(bStart + offset, true))
      offset += 8;
  }
  while (offset < most && a[aStart + offset] === b[bStart + offset]) offset++;
  return offset;
}
