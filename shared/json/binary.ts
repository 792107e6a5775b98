import { latin1fromString, latin1toString } from "@exodus/bytes/single-byte.js";

/** One character per byte, so that text tools can work on bytes that may not be UTF-8. */
export const toBinary = (bytes: Uint8Array): string => latin1toString(bytes);

export const fromBinary = (text: string): Uint8Array => latin1fromString(text);
