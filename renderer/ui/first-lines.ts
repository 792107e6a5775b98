import { formatCount } from "../../shared/words.ts";

/** Each line once, with a count in place of those beyond `most`. */
export function firstLines(lines: readonly string[], most: number): string[] {
  const distinct = [...new Set(lines)];
  const left = distinct.length - most;
  return left > 0 ? [...distinct.slice(0, most), `And ${formatCount(left)} more.`] : distinct;
}
