import { BACKSLASH, COLON, QUOTE, skipSpace, skipString, skipValue } from "./scanner.ts";
import { canonical, treeAt } from "./tree.ts";

/** Whether two valid values mean the same. Most pairs are settled by walking both in step, with nothing built. */
export function sameJson(
  a: Uint8Array,
  aStart: number,
  b: Uint8Array,
  bStart: number,
  aEnd = skipValue(a, aStart),
): boolean {
  let left = aStart;
  let right = bStart;
  while (left < aEnd && a[left] === b[right]) {
    if (a[left] !== QUOTE) {
      if (left + 1 === aEnd) return right + 1 === skipValue(b, bStart);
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
