// OpenTofu stores an encrypted state as a small JSON envelope: serial, lineage, key metadata, and the data.
import { decode } from "../json/text.ts";

export const ENVELOPE_HEAD_BYTES = 1024;

/** Judges by the first bytes, so that a large file need not be read to tell. */
export function envelopeHeader(bytes: Uint8Array): { serial: number } | undefined {
  const head = decode(bytes.subarray(0, ENVELOPE_HEAD_BYTES));
  const isEnvelope = /^\s*\{(\s*"(serial|lineage)"\s*:[^,]*,)*\s*"(meta|encrypted_data)"\s*:/.test(head);
  return isEnvelope ? { serial: Number(/"serial"\s*:\s*(\d+)/.exec(head)?.[1]) } : undefined;
}
