import { BACKSLASH } from "./scanner.ts";

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const encoder = new TextEncoder();

export const encode = (text: string): Uint8Array => encoder.encode(text);

export const decode = (bytes: Uint8Array, start = 0, end = bytes.length): string =>
  decoder.decode(bytes.subarray(start, end));

const SHORT = 96;
const REMEMBERED = 4096;
const spellings: string[] = new Array(REMEMBERED).fill("");
const meanings: string[] = new Array(REMEMBERED).fill("");

/** Whether the bytes from `start` are this text, if it is ASCII, letter for letter. */
export function spells(bytes: Uint8Array, start: number, text: string): boolean {
  for (let index = 0; index < text.length; index++) if (text.charCodeAt(index) !== bytes[start + index]) return false;
  return true;
}

/** For a few letters, several times quicker than a decoder. */
function asciiText(bytes: Uint8Array, start: number, end: number): string {
  const codes = new Array<number>(end - start);
  for (let at = start; at < end; at++) codes[at - start] = bytes[at] as number;
  return String.fromCharCode(...codes);
}

/** The value of a quoted string. Names, types and providers repeat endlessly, so short ones are shared. */
export function decodeString(bytes: Uint8Array, start: number, end: number): string {
  const length = end - start - 2;
  if (length > SHORT) return JSON.parse(decode(bytes, start, end));
  let hash = 0;
  let hasEscape = false;
  for (let at = start + 1; at < end - 1; at++) {
    const byte = bytes[at] as number;
    if (byte > 0x7f) return JSON.parse(decode(bytes, start, end));
    hasEscape ||= byte === BACKSLASH;
    hash = (Math.imul(hash, 31) + byte) | 0;
  }
  const slot = hash & (REMEMBERED - 1);
  const known = spellings[slot] as string;
  if (known.length !== length || !spells(bytes, start + 1, known)) {
    const spelling = asciiText(bytes, start + 1, end - 1);
    meanings[slot] = hasEscape ? JSON.parse(`"${spelling}"`) : spelling;
    spellings[slot] = spelling;
  }
  return meanings[slot] as string;
}

/** Whether a quoted string's value is `text`. Most are ruled out by their first letter, with nothing decoded. */
export function holdsText(bytes: Uint8Array, start: number, end: number, text: string): boolean {
  for (let index = 0; index < end - start - 2; index++) {
    const byte = bytes[start + 1 + index] as number;
    if (byte === BACKSLASH || byte > 0x7f) return decodeString(bytes, start, end) === text;
    if (byte !== text.charCodeAt(index)) return false;
  }
  return end - start - 2 === text.length;
}

/** JSON as Go writes it, which is how Terraform would. */
export const toJson = (value: unknown): string =>
  JSON.stringify(value).replace(/[<>&\u2028\u2029]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);
