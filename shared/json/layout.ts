import { memoByObject } from "../memo.ts";
import {
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  COLON,
  COMMA,
  OPEN_ARRAY,
  OPEN_OBJECT,
  SPACE,
  skipColon,
  skipSpace,
  skipString,
  skipValue,
} from "./scanner.ts";
import { decode, encode } from "./text.ts";

/** How a file spaces its JSON. Terraform indents; OpenTofu writes one line. */
export interface Layout {
  newline: "" | "\n" | "\r\n";
  indent: string;
  colon: ":" | ": ";
}

export const INDENTED: Layout = { newline: "\n", indent: "  ", colon: ": " };
export const ONE_LINE: Layout = { newline: "", indent: "", colon: ":" };

export const sameLayout = (a: Layout, b: Layout): boolean =>
  a.newline === b.newline && a.indent === b.indent && a.colon === b.colon;

export const lineBreak = (layout: Layout, depth: number): string => layout.newline + layout.indent.repeat(depth);

/** Judged by the first member of the non-empty object at `start`. */
export function layoutOf(bytes: Uint8Array, start: number): Layout {
  const nameAt = skipSpace(bytes, start + 1);
  const colon = bytes[skipColon(bytes, skipString(bytes, nameAt)) - 1] === SPACE ? ": " : ":";
  const [, newline = "", indent = ""] = /(\r?\n)([ \t]*)$/.exec(decode(bytes, start + 1, nameAt)) ?? [];
  return { newline: newline as Layout["newline"], indent, colon };
}

const [NOTHING, ONE_SPACE] = [Uint8Array.of(), Uint8Array.of(SPACE)];
const breaksIn = memoByObject((_: Layout): Uint8Array[] => []);

/** Most values are small, and are built here rather than in memory of their own. */
const workspace = new Uint8Array(1 << 16);

/** Respaces valid JSON for a place `baseDepth` levels down, leaving every token as it is spelled. */
export function respace(bytes: Uint8Array, layout: Layout, baseDepth: number): Uint8Array {
  const breaks = breaksIn(layout);
  let output = workspace;
  let length = 0;
  let depth = baseDepth;
  for (let at = skipSpace(bytes, 0); at < bytes.length;) {
    const byte = bytes[at] as number;
    const opens = byte === OPEN_OBJECT || byte === OPEN_ARRAY;
    const isMark = opens || byte === CLOSE_OBJECT || byte === CLOSE_ARRAY || byte === COLON || byte === COMMA;
    const end = isMark ? at + 1 : skipValue(bytes, at);
    const next = skipSpace(bytes, end);
    const closesNext = bytes[next] === CLOSE_OBJECT || bytes[next] === CLOSE_ARRAY;
    if (opens) depth++;
    if (closesNext) depth--;
    const breaksLine = byte === COMMA || opens !== closesNext;
    if (breaksLine) breaks[depth] ??= encode(lineBreak(layout, depth));
    const spacing = breaksLine
      ? (breaks[depth] as Uint8Array)
      : byte === COLON && layout.colon === ": "
        ? ONE_SPACE
        : NOTHING;

    const needed = length + end - at + spacing.length;
    if (needed > output.length) {
      const larger = new Uint8Array(needed * 2);
      larger.set(output);
      output = larger;
    }
    while (at < end) output[length++] = bytes[at++] as number;
    for (let index = 0; index < spacing.length; index++) output[length++] = spacing[index] as number;
    at = next;
  }
  return output.slice(0, length);
}
