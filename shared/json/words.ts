// Steps over the dull stretches of JSON four bytes at a time. Each step may stop early, and never goes too far.
import { memoByObject } from "../memo.ts";

export const viewOf = memoByObject((bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length));

/** Which of a word's bytes is the first with a bit set. */
const firstMarked = (marks: number): number => (31 - Math.clz32(marks & -marks)) >> 3;

export function pastSpaces(words: DataView, from: number, end: number): number {
  let at = from;
  for (; at + 4 <= end; at += 4) {
    const others = words.getInt32(at, true) ^ 0x20202020;
    if (others !== 0) return at + firstMarked(others);
  }
  return at;
}

/** Stops at a quote, a backslash or a control character. */
export function pastPlainText(words: DataView, from: number, end: number): number {
  let at = from;
  for (; at + 4 <= end; at += 4) {
    const word = words.getInt32(at, true);
    // Subtracting sets the top bit of a byte that is too small. Bytes beyond ASCII have it already, and are masked.
    const borrows = ((word ^ 0x22222222) - 0x01010101) | ((word ^ 0x5c5c5c5c) - 0x01010101) | (word - 0x20202020);
    const marks = borrows & ~word & 0x80808080;
    if (marks !== 0) return at + firstMarked(marks);
  }
  return at;
}
