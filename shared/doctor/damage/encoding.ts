import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { concatBytes } from "@noble/hashes/utils.js";
import { utf8Of } from "../../state/read.ts";

/** UTF-16 of plain letters is every other byte a NUL, which no other damage looks like. */
function missingBom(bytes: Uint8Array): number[] {
  const nuls = [...bytes.subarray(0, 8)].map((byte) => (byte === 0 ? "0" : "x")).join("");
  return { x0x0x0x0: [0xff, 0xfe], "0x0x0x0x": [0xfe, 0xff] }[nuls] ?? [];
}

export const isReencoded = (stored: Uint8Array): boolean =>
  getBOMEncoding(stored) !== null || missingBom(stored).length > 0;

/** Also for UTF-16 that lacks its BOM, or that ends in half a character. */
export function utf8OfDamaged(stored: Uint8Array): Uint8Array {
  const bom = missingBom(stored);
  const bytes = bom.length > 0 ? concatBytes(Uint8Array.from(bom), stored) : stored;
  return utf8Of(getBOMEncoding(bytes)?.startsWith("utf-16") ? bytes.subarray(0, bytes.length & ~1) : bytes);
}
