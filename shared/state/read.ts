import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { fail } from "../failure.ts";
import { layoutOf } from "../json/layout.ts";
import { expectEnd, OPEN_OBJECT, QUOTE, skipSpace, skipValue } from "../json/scanner.ts";
import { type Slice, type Source, textOf } from "../json/slice.ts";
import { decode, encode } from "../json/text.ts";
import {
  CURRENT_FORMAT,
  isEmpty,
  type Resource,
  resourcesByAddress,
  type StateDocument,
  type StoredDocument,
} from "./document.ts";
import { badField, isNull, readFields, readList, readText } from "./fields.ts";
import { translateLegacy } from "./legacy.ts";
import { MOST_ENTRIES } from "./limits.ts";
import { type ReadResource, tooManyEntries } from "./read-resource.ts";
import { resourceReader } from "./unchanged-resources.ts";

type Fields = Map<string, Slice>;

const BLANK = `{
  "version": 4,
  "terraform_version": "",
  "serial": 0,
  "lineage": "",
  "outputs": {},
  "resources": [],
  "check_results": null
}
`;

function explainMissingVersion(fields: Fields): never {
  if (fields.has("encrypted_data"))
    fail(
      "unreadable",
      "This state is encrypted by OpenTofu, and only tofu can read it. Open its root's folder instead.",
    );
  if (fields.has("format_version")) {
    fail("unreadable", "This is the output of `show -json`, not a state. `state pull` prints the state itself.");
  }
  fail("unreadable", 'This JSON has no "version" field, so it is not a state, or has lost its format version.');
}

function readFormat(fields: Fields): number {
  const version = fields.get("version") ?? explainMissingVersion(fields);
  const format = Number(textOf(version));
  if (!Number.isInteger(format) || format < 1) {
    badField(version.source.bytes, version.start, '"version"', `a state format from 1 to ${CURRENT_FORMAT}`);
  }
  if (format > CURRENT_FORMAT) {
    fail(
      "unreadable",
      `This state has format version ${format}, newer than the ${CURRENT_FORMAT} that Statecraft knows.`,
    );
  }
  return format;
}

function readSerial(serial: Slice | undefined): number {
  if (!serial || isNull(serial.source.bytes, serial.start)) return 0;
  const text = textOf(serial);
  return /^\d+$/.test(text) ? Number(text) : badField(serial.source.bytes, serial.start, '"serial"', "a whole number");
}

function readOutputs(list: Slice | undefined): Map<string, Slice> {
  const outputs = new Map<string, Slice>();
  if (!list || isNull(list.source.bytes, list.start)) return outputs;
  const { source } = list;
  readFields(source.bytes, list.start, '"outputs"', [], (name, start) => {
    const end = readFields(source.bytes, start, `output "${name}"`, [], (_, at) => skipValue(source.bytes, at));
    outputs.set(name, { source, start, end });
    return end;
  });
  return outputs;
}

/** Terraform joins blocks that repeat an address, and the last provider wins. */
function joinRepeats(blocks: ReadResource[]): Pick<StoredDocument, "resources" | "repeats"> {
  const repeats = new Map<Resource, Slice[]>();
  if (resourcesByAddress(blocks).size === blocks.length) return { resources: blocks, repeats };
  const groups = new Map<string, ReadResource[]>();
  for (const block of blocks) groups.getOrInsertComputed(block.address, () => []).push(block);
  const resources = [...groups.values()].map((group): Resource => {
    const [first, last] = [group[0], group.at(-1)] as [Resource, Resource];
    if (group.length === 1) return first;
    const joined = { ...first, provider: last.provider, instances: group.flatMap(({ instances }) => instances) };
    repeats.set(
      joined,
      group.map(({ stored }) => stored),
    );
    return joined;
  });
  return { resources, repeats };
}

function readLegacy(bytes: Uint8Array, format: number): StateDocument {
  const { translation, backend } = translateLegacy(decode(bytes));
  const document = readUtf8(encode(translation));
  const notAState =
    backend && isEmpty(document)
      ? `This is the record of a "${backend}" backend, not a state. Open the root's folder instead.`
      : undefined;
  return { ...document, format, notAState };
}

function readUtf8(bytes: Uint8Array, like?: StateDocument): StateDocument {
  const start = skipSpace(bytes, 0);
  if (start === bytes.length) fail("unreadable", "This file holds only white space, so it is not a state.");
  if (bytes[start] !== OPEN_OBJECT)
    fail("unreadable", "This is not a state: a state is a JSON object, starting with {.");
  if (bytes[skipSpace(bytes, start + 1)] !== QUOTE) {
    skipValue(bytes, start);
    explainMissingVersion(new Map());
  }

  const source: Source = { bytes, layout: layoutOf(bytes, start) };
  const fields: Fields = new Map();
  const blocks: ReadResource[] = [];
  const readBlock = resourceReader(source, like);
  let entries = 0;
  const readResources = (at: number): number =>
    readList(bytes, at, "resources", (resourceAt) => {
      const resource = readBlock(resourceAt);
      blocks.push(resource);
      entries += 1 + resource.instances.length;
      if (entries > MOST_ENTRIES) tooManyEntries();
      return resourceAt + resource.stored.end - resource.stored.start;
    });
  // The version nearly always comes first, and then one pass both validates and indexes.
  let indexed = false;
  const end = readFields(bytes, start, "the state", [], (name, at) => {
    const indexNow = name === "resources" && fields.has("version") && readFormat(fields) === CURRENT_FORMAT;
    const valueEnd = indexNow ? readResources(at) : skipValue(bytes, at);
    indexed ||= indexNow;
    fields.set(name, { source, start: at, end: valueEnd });
    return valueEnd;
  });
  expectEnd(bytes, end);

  const format = readFormat(fields);
  if (format < CURRENT_FORMAT) return readLegacy(bytes, format);
  const resourceList = fields.get("resources");
  if (resourceList && !indexed) readResources(resourceList.start);

  const text = (name: string): string => {
    const field = fields.get(name);
    return field ? readText(bytes, field.start, field.end, name) : "";
  };
  const outputList = fields.get("outputs");
  const { resources, repeats } = joinRepeats(blocks);
  // Repeated blocks are written back by their places in the file, which a shared one does not know.
  if (like && repeats.size > 0) return readUtf8(bytes);
  const read = {
    serial: readSerial(fields.get("serial")),
    lineage: text("lineage"),
    terraformVersion: text("terraform_version"),
    resources,
    outputs: readOutputs(outputList),
  };
  return {
    ...read,
    format,
    stored: { ...read, source, start, end, resourceList, outputList, checkList: fields.get("check_results"), repeats },
  };
}

/** Only a file with a BOM is copied: the rest are UTF-8 already, and may be large. */
export const utf8Of = (stored: Uint8Array): Uint8Array =>
  getBOMEncoding(stored) ? encode(legacyHookDecode(stored, "utf-8")) : stored;

/**
 * Zero bytes mean "no state yet", as they do to Terraform. `like` is another version of the same state, whose unchanged
 * resources are then shared, and whose bytes therefore stay in memory.
 */
export function readState(stored: Uint8Array, like?: StateDocument): StateDocument {
  const bytes = utf8Of(stored);
  if (bytes.length === 0) return readUtf8(encode(BLANK));
  // One class of array keeps the scanner's loops fast, whatever subclass the caller has.
  return readUtf8(new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length), like);
}
