// What can surround or pepper a sound document. All text here is one character per byte, so no byte is ever altered.

import { fromBinary } from "../../json/binary.ts";
import { skipSpace, skipValue } from "../../json/scanner.ts";
import { attempt } from "./attempt.ts";

/** Amazon's `aws-chunked` encoding, which some S3 look-alikes store as it comes. Its trailer may hold a CRC32. */
export function unchunk(text: string): { body: string; crc32?: string } | undefined {
  const header = /([0-9a-f]+)(?:;[^\r\n]*)?\r\n/iy;
  let body = "";
  for (let at = 0; ;) {
    header.lastIndex = at;
    const [, digits] = header.exec(text) ?? [];
    if (digits === undefined) return at === 0 ? undefined : { body };
    const size = Number.parseInt(digits, 16);
    if (size === 0) return { body, crc32: /^x-amz-checksum-crc32:(\S+)/im.exec(text.slice(at))?.[1] };
    body += text.slice(header.lastIndex, header.lastIndex + size);
    at = header.lastIndex + size + 2;
  }
}

export function crc32Base64(text: string): string {
  const table = Int32Array.from({ length: 256 }, (_, byte) => {
    let entry = byte;
    for (let bit = 0; bit < 8; bit++) entry = (entry >>> 1) ^ (entry & 1 ? 0xedb88320 : 0);
    return entry;
  });
  let crc = -1;
  for (let at = 0; at < text.length; at++) crc = (crc >>> 8) ^ (table[(crc ^ text.charCodeAt(at)) & 255] as number);
  return btoa(String.fromCharCode(...[24, 16, 8, 0].map((shift) => (~crc >>> shift) & 255)));
}

/** Where a state starts in captured output, or -1. */
export const documentStart = (text: string): number =>
  text.search(/\{\s*"(version|serial|lineage|check_results|format_version|terraform_version)"/);

/** Where the JSON value at the start ends, if it is whole. */
export function documentEnd(text: string): number | undefined {
  const bytes = fromBinary(text);
  return attempt(() => skipValue(bytes, skipSpace(bytes, 0)));
}

export const STRING = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"/;

/** A string that is cut off counts as one too, or it would be scanned again from each escaped quote. */
export const withoutTrailingCommas = (text: string): string =>
  text.replace(new RegExp(`(${STRING.source}?)|,(?=\\s*[\\]}])`, "g"), "$1");
