// A validating JSON scanner over UTF-8 bytes. It finds where values end and builds nothing.
// `words` is `viewOf(bytes)`. It only adds speed, and is worth finding for more than a step or two.
import { fail } from "../failure.ts";
import { pastPlainText, pastSpaces, viewOf } from "./words.ts";

export const QUOTE = 0x22;
export const BACKSLASH = 0x5c;
export const COMMA = 0x2c;
export const COLON = 0x3a;
export const OPEN_OBJECT = 0x7b;
export const CLOSE_OBJECT = 0x7d;
export const OPEN_ARRAY = 0x5b;
export const CLOSE_ARRAY = 0x5d;
export const SPACE = 0x20;
export const LINE_FEED = 0x0a;

export const MAX_NESTING = 500;

/** Salvage meets one error after another, and counting each one's line from the top would take for ever. */
const lastPlaces = new WeakMap<Uint8Array, { at: number; line: number; lineStart: number }>();

export function placeOf(bytes: Uint8Array, at: number): string {
  const last = lastPlaces.get(bytes) ?? { at: 0, line: 1, lineStart: 0 };
  const between = bytes.subarray(Math.min(at, last.at), Math.max(at, last.at));
  let feeds = 0;
  for (let next = between.indexOf(LINE_FEED); next !== -1; next = between.indexOf(LINE_FEED, next + 1)) feeds++;
  const line = last.line + (at < last.at ? -feeds : feeds);
  const lineStart = feeds === 0 ? last.lineStart : bytes.subarray(0, at).lastIndexOf(LINE_FEED) + 1;
  lastPlaces.set(bytes, { at, line, lineStart });
  return `line ${line}, column ${at - lineStart + 1}`;
}

/** Never quotes the text, which may be a secret. */
function syntaxError(bytes: Uint8Array, at: number, expected: string): never {
  const place = placeOf(bytes, Math.min(at, bytes.length));
  if (at >= bytes.length) fail("unreadable", `The JSON is cut off: it ends at ${place}, before it is complete.`);
  if (bytes[at] === 0) fail("unreadable", `The JSON holds NUL bytes from ${place}.`);
  if (bytes[at] === 0x3c && bytes[at + 6] === 0x3c) fail("unreadable", `There is a git conflict marker at ${place}.`);
  fail("unreadable", `The JSON is invalid at ${place}: expected ${expected}.`);
}

export function skipSpace(bytes: Uint8Array, from: number, words?: DataView): number {
  for (let at = from, end = bytes.length; ;) {
    if (at >= end) return at;
    const byte = bytes[at] as number;
    if (byte > SPACE || (byte !== LINE_FEED && byte !== SPACE && byte !== 0x0d && byte !== 0x09)) return at;
    // Half of an indented state is indentation, which earns it a loop of its own.
    if (words) at = pastSpaces(words, at + 1, end);
    else
      do at++;
      while (at < end && bytes[at] === SPACE);
  }
}

function byteClass(characters: string): Uint8Array {
  const table = new Uint8Array(256);
  for (const character of characters) table[character.charCodeAt(0)] = 1;
  return table;
}

const ESCAPES = byteClass('"\\/bfnrt');
const HEX = byteClass("0123456789abcdefABCDEF");
const DIGITS = byteClass("0123456789");
/** What stands for itself in a string. */
const PLAIN = new Uint8Array(256).map((_, byte) => Number(byte >= SPACE && byte !== QUOTE && byte !== BACKSLASH));

function skipEscape(bytes: Uint8Array, backslash: number): number {
  if (ESCAPES[bytes[backslash + 1] as number]) return backslash + 2;
  if (bytes[backslash + 1] !== 0x75) syntaxError(bytes, backslash + 1, "an escape such as \\n or \\\\");
  for (let at = backslash + 2; at < backslash + 6; at++) {
    if (!HEX[bytes[at] as number]) syntaxError(bytes, at, "four hexadecimal digits");
  }
  return backslash + 6;
}

export function skipString(bytes: Uint8Array, start: number, words?: DataView): number {
  if (bytes[start] !== QUOTE) syntaxError(bytes, start, "a quoted name");
  for (let at = start + 1; ; at = skipEscape(bytes, at)) {
    if (words) at = pastPlainText(words, at, bytes.length);
    while (PLAIN[bytes[at] as number] === 1) at++;
    if (bytes[at] === QUOTE) return at + 1;
    if (bytes[at] !== BACKSLASH) syntaxError(bytes, at, "a closing quote");
  }
}

function skipDigits(bytes: Uint8Array, start: number): number {
  let at = start;
  while (DIGITS[bytes[at] as number]) at++;
  return at > start ? at : syntaxError(bytes, at, "a value");
}

function skipNumber(bytes: Uint8Array, start: number): number {
  let at = bytes[start] === 0x2d ? start + 1 : start;
  at = bytes[at] === 0x30 ? at + 1 : skipDigits(bytes, at);
  if (bytes[at] === 0x2e) at = skipDigits(bytes, at + 1);
  if (bytes[at] !== 0x65 && bytes[at] !== 0x45) return at;
  return skipDigits(bytes, bytes[at + 1] === 0x2b || bytes[at + 1] === 0x2d ? at + 2 : at + 1);
}

function skipWord(bytes: Uint8Array, start: number, word: string): number {
  for (let index = 1; index < word.length; index++) {
    if (bytes[start + index] !== word.charCodeAt(index)) syntaxError(bytes, start + index, word);
  }
  return start + word.length;
}

/** From just after a member's name to the start of its value. */
export function skipColon(bytes: Uint8Array, from: number): number {
  const at = bytes[from] === COLON ? from : skipSpace(bytes, from);
  return bytes[at] === COLON ? skipSpace(bytes, at + 1) : syntaxError(bytes, at, "a colon");
}

export function expectedSeparator(bytes: Uint8Array, at: number, closer: number): never {
  syntaxError(bytes, at, `a comma or ${String.fromCharCode(closer)}`);
}

const closers = new Uint8Array(MAX_NESTING);

function skipScalar(bytes: Uint8Array, at: number): number {
  const byte = bytes[at];
  if (byte === 0x6e) return skipWord(bytes, at, "null");
  if (byte === 0x74) return skipWord(bytes, at, "true");
  return byte === 0x66 ? skipWord(bytes, at, "false") : skipNumber(bytes, at);
}

/** Most of the time of opening a state is spent here. Names and values share one turn, so that V8 can inline it all. */
function skipContainer(bytes: Uint8Array, start: number, words: DataView): number {
  const end = bytes.length;
  let at = start;
  let depth = 0;
  let closer = 0;
  let isName = false;
  for (;;) {
    let byte = bytes[at] as number;
    if (byte <= SPACE) {
      if (byte === LINE_FEED) at = pastSpaces(words, at + 1, end);
      if ((bytes[at] as number) <= SPACE) at = skipSpace(bytes, at, words);
      byte = bytes[at] as number;
    }
    if (byte === QUOTE || isName) {
      const stop = pastPlainText(words, at + 1, end);
      at = byte === QUOTE && bytes[stop] === QUOTE ? stop + 1 : skipString(bytes, at, words);
      if (isName) {
        at = bytes[at] === COLON ? at + 1 : skipColon(bytes, at);
        if (bytes[at] === SPACE) at++;
        isName = false;
        continue;
      }
    } else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
      at = skipSpace(bytes, at + 1, words);
      // In ASCII each closing bracket is two after its opening one.
      if (bytes[at] !== byte + 2) {
        if (depth === MAX_NESTING) {
          fail("unreadable", `Values nest more than ${MAX_NESTING} levels deep at ${placeOf(bytes, at)}.`);
        }
        closers[depth++] = closer;
        closer = byte + 2;
        isName = byte === OPEN_OBJECT;
        continue;
      }
      at++;
    } else at = skipScalar(bytes, at);

    while (depth > 0 && bytes[at] !== COMMA) {
      if (bytes[at] === closer) {
        at++;
        closer = closers[--depth] as number;
        continue;
      }
      const next = skipSpace(bytes, at, words);
      at = next > at ? next : expectedSeparator(bytes, at, closer);
    }
    if (depth === 0) return at;
    at++;
    isName = closer === CLOSE_OBJECT;
  }
}

/** Returns the offset just past the value at `start`. */
export function skipValue(bytes: Uint8Array, start: number, words?: DataView): number {
  const byte = bytes[start];
  if (byte === QUOTE) return skipString(bytes, start, words);
  if (byte !== OPEN_OBJECT && byte !== OPEN_ARRAY) return skipScalar(bytes, start);
  return skipContainer(bytes, start, words ?? viewOf(bytes));
}

export function expectEnd(bytes: Uint8Array, from: number): void {
  const at = skipSpace(bytes, from);
  if (at < bytes.length) fail("unreadable", `More text follows the end of the JSON, from ${placeOf(bytes, at)}.`);
}
