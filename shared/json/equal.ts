import { matchingLength } from "./match.ts";
import {
  BACKSLASH,
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  COLON,
  LINE_FEED,
  QUOTE,
  skipSpace,
  skipString,
  skipValue,
} from "./scanner.ts";
import { canonical, treeAt } from "./tree.ts";

/** Whether two valid values mean the same. Most pairs are settled by walking both in step, with nothing built. */
export function sameJson(
  a: Uint8Array,
  aStart: number,
  b: Uint8Array,
  bStart: number,
  aEnd = skipValue(a, aStart),
): boolean {
  // No token spans lines, so those before the first difference need no walk.
  let alike = Math.max(0, matchingLength(a, aStart, aEnd - aStart, b, bStart) - 1);
  while (alike > 0 && a[aStart + alike] !== LINE_FEED) alike--;
  let left = skipSpace(a, aStart + alike);
  let right = skipSpace(b, bStart + alike);
  while (left < aEnd && a[left] === b[right]) {
    if (a[left] !== QUOTE) {
      // Only a number can go on where the other has ended.
      if (left + 1 === aEnd)
        return a[left] === CLOSE_OBJECT || a[left] === CLOSE_ARRAY || right + 1 === skipValue(b, bStart);
      left = skipSpace(a, left + 1);
      right = skipSpace(b, right + 1);
      continue;
    }
    const end = skipString(a, left);
    let hasEscape = false;
    for (; left < end && a[left] === b[right]; left++, right++) hasEscape ||= a[left] === BACKSLASH;
    if (left === aEnd) return true;
    if (left < end) {
      // Members may be in another order, and escapes spelled another way. Any other difference is real.
      const isName = a[skipSpace(a, end)] === COLON;
      const mayBeRespelled = isName || hasEscape || a[left] === BACKSLASH || b[right] === BACKSLASH;
      return mayBeRespelled && canonical(treeAt(a, aStart)) === canonical(treeAt(b, bStart));
    }
    left = skipSpace(a, left);
    right = skipSpace(b, right);
  }
  return false;
}
