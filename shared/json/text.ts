import { BACKSLASH } from "./scanner.ts";

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const encoder = new TextEncoder();

export const encode = (text: string): Uint8Array => encoder.encode(text);

export const decode = (bytes: Uint8Array, start = 0, end = bytes.length): string =>
  decoder.decode(bytes.subarray(start, end));

const SHORT = 96;
const recent: string[] = new Array(4096).fill("");

function spells(text: string, bytes: Uint8Array, start: number, length: number): boolean {
  if (text.length !== length) return false;
  for (let index = 0; index < length; index++) if (text.charCodeAt(index) !== bytes[start + index]) return false;
  return true;
}

/** The value of a quoted string. Names, types and providers repeat endlessly, so short ones are shared. */
export function decodeString(bytes: Uint8Array, start: number, end: number): string {
  const length = end - start - 2;
  if (length > SHORT) return JSON.parse(decode(bytes, start, end));
  let hash = 0;
  for (let at = start + 1; at < end - 1; at++) {
    const byte = bytes[at] as number;
    if (byte === BACKSLASH || byte > 0x7f) return JSON.parse(decode(bytes, start, end));
    hash = (Math.imul(hash, 31) + byte) | 0;
  }
  const slot = hash & (recent.length - 1);
  if (!spells(recent[slot] as string, bytes, start + 1, length)) recent[slot] = decode(bytes, start + 1, end - 1);
  return recent[slot] as string;
}

/** JSON as Go writes it, which is how Terraform would. */
export const toJson = (value: unknown): string =>
  JSON.stringify(value).replace(/[<>&\u2028\u2029]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);
