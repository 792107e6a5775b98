// Opens a file that Terraform cannot load, peeling off one kind of damage after another.

import { toFailure } from "../../failure.ts";
import { fromBinary, toBinary } from "../../json/binary.ts";
import { INDENTED, respace } from "../../json/layout.ts";
import { encode } from "../../json/text.ts";
import { CURRENT_FORMAT, type Resource, type StateDocument } from "../../state/document.ts";
import { readState, utf8Of } from "../../state/read.ts";
import { attempt, closeAtLastWhole, resourcesIn, type Salvage } from "./salvage.ts";
import { rebuildFromShow } from "./show-json.ts";
import { splitMarkers, splitRepeatedKeys, splitStripped, type Texts } from "./sides.ts";
import { crc32Base64, documentEnd, documentStart, unchunk, withoutTrailingCommas } from "./wrapping.ts";

export type Layer =
  | "chunk-framing"
  | "captured-output"
  | "trailing-text"
  | "trailing-comma"
  | "conflict-markers"
  | "repeated-keys"
  | "two-documents"
  | "cut-off"
  | "syntax"
  | "show-json";

export interface Recovery {
  /** What was found, from the outside in. */
  layers: Layer[];
  /** What the file holds for certain, or else the first of its two versions. */
  document: StateDocument;
  other?: { name: string; document: StateDocument; base?: StateDocument };
  /** Where the text breaks off: what lies in the broken part, and whole resources beyond it. */
  broken?: Pick<Salvage, "reached"> & { remainder: string; beyond: Resource[]; goesOn?: boolean };
  /** Text after the document that may be more than debris. */
  tail?: { resources: Resource[]; startsDocument: boolean };
  checksumFails?: boolean;
  /** The reader's own complaint, with its line. */
  cause: string;
}

const BLANK = readState(new Uint8Array());
const MOST_LAYERS = 8;

function complaintAbout(text: string): { document: StateDocument; cause?: undefined } | { cause: string } {
  try {
    return { document: readState(fromBinary(text)) };
  } catch (error) {
    return { cause: toFailure(error).message };
  }
}

/** The offset of the place that a complaint names. */
function offsetOf(text: string, cause: string): number {
  const [, line = "1", column = "1"] = /line (\d+), column (\d+)/.exec(cause) ?? [];
  let at = 0;
  for (let remaining = Number(line); remaining > 1; remaining--) at = text.indexOf("\n", at) + 1;
  return at + Number(column) - 1;
}

function salvage(text: string, cause: string): Recovery {
  const at = offsetOf(text, cause);
  const { text: closed, length, reached } = closeAtLastWhole(text.slice(0, at));
  const isCut = /cut off|NUL bytes/.test(cause) || text.slice(at).trim() === "";
  const document = attempt(() => readState(fromBinary(closed))) ?? BLANK;
  return {
    layers: [isCut ? "cut-off" : "syntax"],
    document,
    cause,
    broken: {
      reached,
      remainder: text.slice(length, at),
      beyond: resourcesIn(text.slice(at)),
      goesOn: /[{}]/.test(text.slice(at)),
    },
  };
}

function bothSides(layer: Layer, texts: Texts | undefined, depth: number, cause: string): Recovery | undefined {
  const [first, second, base] = [texts?.first, texts?.second, texts?.base].map((text) =>
    text === undefined ? undefined : peel(text, depth + 1),
  );
  const isSound = (side: Recovery | undefined): side is Recovery =>
    side !== undefined && !side.broken && !side.other && !side.tail && side.document.format === CURRENT_FORMAT;
  if (!texts || !isSound(first) || !isSound(second)) return undefined;
  const other = { name: texts.secondName, document: second.document, base: isSound(base) ? base.document : undefined };
  return { layers: [layer, ...first.layers], document: first.document, other, cause };
}

function peel(text: string, depth: number): Recovery | undefined {
  const read = complaintAbout(text);
  if (read.cause === undefined) return { layers: [], document: read.document, cause: "" };
  const { cause } = read;
  if (depth > MOST_LAYERS) return undefined;
  const inside = (layer: Layer, inner: string): Recovery | undefined => {
    const recovery = peel(inner, depth + 1);
    return (
      recovery && { ...recovery, layers: [layer, ...recovery.layers], cause: recovery.broken ? recovery.cause : cause }
    );
  };

  const chunked = unchunk(text);
  if (chunked) {
    const recovery = inside("chunk-framing", chunked.body);
    return (
      recovery && {
        ...recovery,
        checksumFails: chunked.crc32 !== undefined && chunked.crc32 !== crc32Base64(chunked.body),
      }
    );
  }
  const conflict = bothSides("conflict-markers", splitMarkers(text), depth, cause);
  if (conflict) return conflict;
  const start = documentStart(text);
  if (start > 0 && text.slice(0, start).trim() !== "" && !/^\s*\{\s*"/.test(text))
    return inside("captured-output", text.slice(start));
  if (/^[\s\0]*(\{\s*("[a-z_]*"?\s*)?)?[\s\0]*$/.test(text))
    return { layers: ["cut-off"], document: BLANK, cause, broken: { reached: "header", remainder: "", beyond: [] } };
  const survivors = start === -1 && text.includes("\0") ? resourcesIn(text) : [];
  if (survivors.length > 0) {
    const broken = { reached: "header" as const, remainder: "", beyond: survivors, goesOn: true };
    return { layers: ["cut-off"], document: BLANK, cause, broken };
  }
  if (start === -1) return undefined;

  const end = documentEnd(text);
  if (end === undefined) {
    const trimmed = withoutTrailingCommas(text);
    if (trimmed !== text) return inside("trailing-comma", trimmed);
    const stripped =
      /cut off|NUL bytes/.test(cause) && !/\}\s*$/.test(text)
        ? undefined
        : bothSides("repeated-keys", splitStripped(text), depth, cause);
    return stripped ?? salvage(text, cause);
  }
  const [whole, tail] = [`${text.slice(0, end)}\n`, text.slice(end)];
  if (tail.trim() !== "") {
    const second =
      documentStart(tail) === -1 ? undefined : { first: whole, second: tail, secondName: "the second document" };
    const recovery = bothSides("two-documents", second, depth, cause) ?? inside("trailing-text", whole);
    const resources = resourcesIn(tail);
    return recovery && !recovery.other && (second || resources.length > 0)
      ? { ...recovery, tail: { resources, startsDocument: second !== undefined } }
      : recovery;
  }
  if (cause.includes("appears twice")) return bothSides("repeated-keys", splitRepeatedKeys(text), depth, cause);
  const rebuilt = cause.includes("show -json") && rebuildFromShow(fromBinary(text));
  if (rebuilt) return inside("show-json", `${toBinary(respace(encode(rebuilt), INDENTED, 0))}\n`);
  return /line \d+/.test(cause) ? salvage(text, cause) : undefined;
}

/** `undefined` for what is no damaged state: another kind of file, a newer format, or an encrypted state. */
export const recover = (stored: Uint8Array): Recovery | undefined => peel(toBinary(utf8Of(stored)), 0);
