// Finds what is whole in the text beyond a break, as after a block of NULs or a slip of the hand.
import { fromBinary } from "../../json/binary.ts";
import { ONE_LINE } from "../../json/layout.ts";
import type { Source } from "../../json/slice.ts";
import { findMember } from "../../json/walk.ts";
import type { Instance, Resource, StateDocument } from "../../state/document.ts";
import { readState } from "../../state/read.ts";
import { readInstance, readResource } from "../../state/read-resource.ts";
import { attempt } from "./attempt.ts";
import { documentEnd, STRING } from "./wrapping.ts";

export type Piece =
  /** One that breaks off has only its header here, and its whole instances follow as pieces. */
  | { kind: "resource"; resource: Resource }
  | { kind: "instance"; instance: Instance }
  /** Text in which objects may have been lost. */
  | { kind: "gap"; text: string };

const START = /\{\s*"(?:(module|mode|instances)|index_key|status|deposed|schema_version)":/g;
const HEADER = new RegExp(`\\{(?:\\s*"\\w+":\\s*${STRING.source}\\s*,)+\\s*"instances":\\s*\\[`, "y");
const JOINT = /^[\s,\]}]*$/;
const LIST_START = /"resources":\s*\[\s*$/;
const LIST_END = /^[\s,\]}]*\]\s*(,\s*"check_results"|\}\s*$)/;

/** A source of its own keeps a failure cheap, since wording one counts the lines before it. */
const sourceOf = (bytes: Uint8Array): Source => ({ bytes, layout: ONE_LINE });

function resourceAt(text: string, bytes: Uint8Array, at: number): [Piece, length: number] | undefined {
  const whole = attempt(() => readResource(sourceOf(bytes.subarray(at)), 0));
  if (whole?.stored.instanceList && whole.type) return [{ kind: "resource", resource: whole }, whole.stored.end];
  HEADER.lastIndex = at;
  const [header] = HEADER.exec(text) ?? [];
  if (!header) return undefined;
  const opened = attempt(() => readResource(sourceOf(fromBinary(`${header}]}`)), 0));
  return opened?.type ? [{ kind: "resource", resource: opened }, header.length] : undefined;
}

function instanceAt(bytes: Uint8Array, at: number): [Piece, length: number] | undefined {
  const instance = attempt(() => readInstance(sourceOf(bytes.subarray(at)), 0));
  return instance && instance.attributesAt !== -1 && findMember(instance.source.bytes, 0, "schema_version") !== -1
    ? [{ kind: "instance", instance }, instance.end]
    : undefined;
}

export function piecesIn(text: string): Piece[] {
  const bytes = fromBinary(text);
  const pieces: Piece[] = [];
  const start = new RegExp(START);
  let end = 0;
  for (let match = start.exec(text); match; match = start.exec(text)) {
    const [piece, length = 0] =
      (match[1] ? resourceAt(text, bytes, match.index) : instanceAt(bytes, match.index)) ?? [];
    if (!piece) continue;
    const between = text.slice(end, match.index);
    if (!JOINT.test(between) && !(end === 0 && LIST_START.test(between))) pieces.push({ kind: "gap", text: between });
    pieces.push(piece);
    end = start.lastIndex = match.index + length;
  }
  const rest = text.slice(end);
  return LIST_END.test(rest) ? pieces : [...pieces, { kind: "gap", text: rest }];
}

export const resourcesIn = (text: string): Resource[] =>
  piecesIn(text).flatMap((piece) => (piece.kind === "resource" ? [piece.resource] : []));

/** The state's own fields that follow a break in its first lines, joined to those that come before it. */
export function withHeaderFrom(document: StateDocument, text: string): StateDocument {
  // Further on, these names may be anything's.
  const head = text.slice(0, text.search(/"(outputs|value|resources|mode|attributes)":|$/));
  const [, version = JSON.stringify(document.terraformVersion)] =
    /"terraform_version":\s*("[\w.+-]*")/.exec(head) ?? [];
  const [, serial = document.serial] = /"serial":\s*(\d+)\s*,/.exec(head) ?? [];
  const [, lineage = JSON.stringify(document.lineage)] = /"lineage":\s*("[\w-]*")/.exec(head) ?? [];
  const following = /^"outputs":(.*)/s.exec(text.slice(head.length))?.[1] ?? "";
  const outputs = following.slice(0, documentEnd(following) ?? 0).trim() || "{}";
  const rebuilt = `{
  "version": 4,
  "terraform_version": ${version},
  "serial": ${serial},
  "lineage": ${lineage},
  "outputs": ${outputs},
  "resources": [],
  "check_results": null
}
`;
  return attempt(() => readState(fromBinary(rebuilt))) ?? document;
}
