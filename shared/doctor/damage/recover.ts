// Opens a file that Terraform cannot load, peeling off one kind of damage after another.

import { toFailure } from "../../failure.ts";
import { fromBinary, toBinary } from "../../json/binary.ts";
import { INDENTED, respace } from "../../json/layout.ts";
import { encode } from "../../json/text.ts";
import { rivalAddresses } from "../../reconcile/rivals.ts";
import { CURRENT_FORMAT, type Resource, type StateDocument } from "../../state/document.ts";
import { readState } from "../../state/read.ts";
import { attempt } from "./attempt.ts";
import { type Piece, piecesIn, resourcesIn, withHeaderFrom } from "./beyond.ts";
import { isReencoded, utf8OfDamaged } from "./encoding.ts";
import { closeAtLastWhole, type Salvage } from "./salvage.ts";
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
  | "hole"
  | "blank"
  | "syntax"
  | "show-json"
  | "encoding";

export interface Recovery {
  /** What was found, from the outside in, but with the encoding last. */
  layers: Layer[];
  /** What the file holds for certain, or else the first of its two versions. */
  document: StateDocument;
  /** The second version. `firstName` is what the file calls the first. */
  other?: { name: string; firstName: string; document: StateDocument; base?: StateDocument; isCut: boolean };
  /** Where the text breaks off, and all that follows the document's last whole part. */
  broken?: Pick<Salvage, "reached"> & { beyond: Piece[]; goesOn: boolean };
  /** Text after the document that may be more than debris. */
  tail?: { resources: Resource[]; startsDocument: boolean };
  checksumFails?: boolean;
  /** The reader's own complaint, with its line. */
  cause: string;
}

/** A recovery that is known to have this part. */
export type RecoveryWith<Part extends keyof Recovery> = Recovery & Required<Pick<Recovery, Part>>;

const BLANK = readState(new Uint8Array());
const MOST_LAYERS = 8;
/** However damaged, an encrypted state or one of another format must not be salvaged into an empty one. */
const NOT_OURS = /^\s*\{(\s*"(serial|lineage)":[^,]*,)*\s*("meta"|"encrypted_data"|"version":\s*([0-35-9]|\d\d))/;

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
  const closed = closeAtLastWhole(text.slice(0, at));
  const read = attempt(() => readState(fromBinary(closed.text)));
  const { length, reached } = read ? closed : { length: 0, reached: "header" as const };
  const goesOn = /[{}]/.test(text.slice(at));
  const isZeroed = text[at] === "\0";
  const rest = text.slice(length);
  const needsHeader = read?.format === CURRENT_FORMAT && reached === "header" && goesOn;
  return {
    layers: [isZeroed && goesOn ? "hole" : isZeroed || text.slice(at).trim() === "" ? "cut-off" : "syntax"],
    document: read && !needsHeader ? read : withHeaderFrom(read ?? BLANK, rest),
    cause,
    broken: { reached, beyond: reached === "end" ? [] : piecesIn(rest), goesOn },
  };
}

const isCut = ({ layers }: Recovery): boolean => layers.includes("cut-off");

function bothSides(layer: Layer, texts: Texts | undefined, depth: number, cause: string): Recovery | undefined {
  const [first, second, base] = [texts?.first, texts?.second, texts?.base].map((text) =>
    text === undefined ? undefined : peel(text, depth + 1),
  );
  // A second document that is cut off is left to the user, as it may be only an older one's remains.
  const isSound = (side: Recovery | undefined): side is Recovery =>
    side !== undefined &&
    (!side.broken || (isCut(side) && layer !== "two-documents")) &&
    !side.other &&
    !side.tail &&
    side.document.format === CURRENT_FORMAT &&
    rivalAddresses(side.document).length === 0;
  if (!texts || !isSound(first) || !isSound(second)) return undefined;
  // Against a base, whatever a cut took from one side would count as removed there.
  const hasBase = isSound(base) && ![first, second, base].some(isCut);
  return {
    layers: [...new Set([layer, ...first.layers, ...second.layers.filter((inner) => inner === "cut-off")])],
    document: first.document,
    broken: first.broken,
    other: {
      name: texts.secondName,
      firstName: texts.firstName,
      document: second.document,
      base: hasBase ? base.document : undefined,
      isCut: isCut(second),
    },
    cause,
  };
}

/** Where a side is damaged too, no merge can be trusted, and only the first side is shown. */
function firstSideOnly({ first }: Texts, depth: number, cause: string): Recovery | undefined {
  const side = peel(first, depth + 1);
  const broken = { reached: "end" as const, beyond: [], ...side?.broken, goesOn: true };
  return side && { layers: ["conflict-markers", "syntax"], document: side.document, broken, cause };
}

const shiftLines = (cause: string, by: number): string =>
  cause.replace(/line (\d+)/, (_, line) => `line ${Number(line) + by}`);

function peel(text: string, depth: number): Recovery | undefined {
  const read = complaintAbout(text);
  if (read.cause === undefined) return { layers: [], document: read.document, cause: "" };
  const { cause } = read;
  if (depth > MOST_LAYERS || NOT_OURS.test(text)) return undefined;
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
  const sides = splitMarkers(text);
  if (sides) return bothSides("conflict-markers", sides, depth, cause) ?? firstSideOnly(sides, depth, cause);
  const start = documentStart(text);
  const before = text.slice(0, Math.max(0, start));
  // What opens like a state and never closes is one, unlike a line of a JSON log.
  const isInside = /^\s*\{\s*"/.test(before) && documentEnd(before) === undefined;
  const lacksStart = start === -1 || (!isInside && before.includes("\0") && before.includes('"'));
  const survivors = lacksStart && text.includes("\0") ? piecesIn(text) : [];
  if (survivors.some(({ kind }) => kind !== "gap")) {
    const broken = { reached: "header" as const, beyond: survivors, goesOn: true };
    return { layers: ["hole"], document: withHeaderFrom(BLANK, text), cause, broken };
  }
  if (before.trim() !== "" && !isInside) {
    const recovery = inside("captured-output", text.slice(start));
    return recovery?.broken
      ? { ...recovery, cause: shiftLines(recovery.cause, before.split("\n").length - 1) }
      : recovery;
  }
  const isBlank = /^[\s\0]*((\{\s*\}|null)[\s\0]*)?$/.test(text);
  if (isBlank || /^[\s\0]*\{\s*("[a-z_]*"?)?[\s\0]*$/.test(text)) {
    const broken = { reached: "header" as const, beyond: piecesIn(""), goesOn: false };
    return { layers: [isBlank ? "blank" : "cut-off"], document: BLANK, cause, broken };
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
    const names = { firstName: "the first document", secondName: "the second document" };
    const second = documentStart(tail) === -1 ? undefined : { first: whole, second: tail, ...names };
    const recovery = bothSides("two-documents", second, depth, cause) ?? inside("trailing-text", whole);
    const resources = resourcesIn(tail);
    return recovery && !recovery.other && (second || resources.length > 0)
      ? { ...recovery, tail: { resources, startsDocument: second !== undefined } }
      : recovery;
  }
  if (cause.includes("appears twice"))
    return bothSides("repeated-keys", splitRepeatedKeys(text), depth, cause) ?? salvage(text, cause);
  const rebuilt = cause.includes("show -json") && rebuildFromShow(fromBinary(text));
  if (rebuilt) return inside("show-json", `${toBinary(respace(encode(rebuilt), INDENTED, 0))}\n`);
  const lacksVersion = cause.includes('no "version"') && /"instances":\s*\[/.test(text);
  return lacksVersion || /line \d+/.test(cause) ? salvage(text, cause) : undefined;
}

/** `undefined` for what is no damaged state: another kind of file, a newer format, or an encrypted state. */
export function recover(stored: Uint8Array): Recovery | undefined {
  const recovery = peel(toBinary(utf8OfDamaged(stored)), 0);
  const isBlamed = recovery && isReencoded(stored) && (recovery.layers.length > 0 || !attempt(() => readState(stored)));
  return isBlamed ? { ...recovery, layers: [...recovery.layers, "encoding"] } : recovery;
}
