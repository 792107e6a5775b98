import { fail } from "../failure.ts";
import { INDENTED, respace } from "../json/layout.ts";
import { skipValue } from "../json/scanner.ts";
import type { Slice } from "../json/slice.ts";
import { decode, encode } from "../json/text.ts";
import { findMember } from "../json/walk.ts";
import type { StateDocument } from "./document.ts";

function fieldText({ source: { bytes }, start }: Slice, name: string): string {
  const at = findMember(bytes, start, name);
  return at === -1 ? "null" : decode(bytes, at, skipValue(bytes, at));
}

export const isSensitiveOutput = (output: Slice): boolean => fieldText(output, "sensitive") === "true";

/** A JSON object of the named outputs' values or, with no names, of all that are not sensitive. */
export function outputValues({ outputs }: StateDocument, names: readonly string[]): string {
  const wanted = new Set(names);
  const missing = [...wanted].filter((name) => !outputs.has(name));
  if (missing.length > 0) fail("refused", `The state has no output named ${missing.join(", ")}.`);
  const members = [...outputs]
    .filter(([name, output]) => (wanted.size > 0 ? wanted.has(name) : !isSensitiveOutput(output)))
    .map(([name, output]) => `${JSON.stringify(name)}:${fieldText(output, "value")}`);
  return decode(respace(encode(`{${members.join(",")}}`), INDENTED, 0));
}
