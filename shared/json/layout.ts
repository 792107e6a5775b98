import {
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  COLON,
  COMMA,
  OPEN_ARRAY,
  OPEN_OBJECT,
  QUOTE,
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

/** Respaces valid JSON for a place `baseDepth` levels down, leaving every token as it is spelled. */
export function respace(bytes: Uint8Array, layout: Layout, baseDepth: number): Uint8Array {
  let output = new Uint8Array(bytes.length * 2);
  let length = 0;
  const copy = (from: Uint8Array, start = 0, end = from.length): void => {
    if (length + end - start > output.length) {
      const larger = new Uint8Array((length + end - start) * 2);
      larger.set(output);
      output = larger;
    }
    for (let at = start; at < end; at++) output[length++] = from[at] as number;
  };
  const breaks: Uint8Array[] = [];
  const breakLine = (depth: number): void => {
    breaks[depth] ??= encode(lineBreak(layout, depth));
    copy(breaks[depth]);
  };
  const colon = encode(layout.colon);

  let depth = baseDepth;
  for (let at = skipSpace(bytes, 0); at < bytes.length; ) {
    const byte = bytes[at];
    let end = at + 1;
    if (byte === COLON) copy(colon);
    else if (byte === COMMA) {
      copy(bytes, at, end);
      breakLine(depth);
    } else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
      copy(bytes, at, end);
      end = skipSpace(bytes, end);
      if (bytes[end] === byte + 2) copy(bytes, end, ++end);
      else breakLine(++depth);
    } else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) {
      breakLine(--depth);
      copy(bytes, at, end);
    } else {
      end = byte === QUOTE ? skipString(bytes, at) : skipValue(bytes, at);
      copy(bytes, at, end);
    }
    at = skipSpace(bytes, end);
  }
  return output.subarray(0, length);
}
