// Finds text in addresses and unmasked values. Only instances whose bytes hold the text are parsed.
import type { SearchHit } from "../api/browse.ts";
import { BACKSLASH, COLON, QUOTE } from "../json/scanner.ts";
import type { Slice } from "../json/slice.ts";
import { encode, toJson } from "../json/text.ts";
import { isContainer, type JsonNode, unwrapDynamic } from "../json/tree.ts";
import type { IsCopy } from "../secrets/copies.ts";
import { type Guarded, guardInstance, guardOutput } from "../secrets/find.ts";
import type { Content } from "../state/document.ts";
import { formatTarget } from "../state/target.ts";
import { textTerm } from "./filter.ts";
import { rowTarget } from "./rows.ts";
import { attributesOf } from "./values.ts";

export type Hit = Omit<SearchHit, "state">;

const FOLD = Uint8Array.from({ length: 256 }, (_, byte) => (byte >= 0x41 && byte <= 0x5a ? byte + 0x20 : byte));

function isInName(bytes: Uint8Array, from: number): boolean {
  for (let at = from; at < from + 64; at++) {
    if (bytes[at] === BACKSLASH) return false;
    if (bytes[at] === QUOTE) return bytes[at + 1] === COLON;
  }
  return false;
}

/** Blind to ASCII case. Unlike pairs may share a number, which only costs a comparison. */
const pairAt = (bytes: Uint8Array, at: number, gap: number): number =>
  (((bytes[at] as number) & 31) << 5) | ((bytes[at + gap] as number) & 31);

/**
 * Blind to ASCII case and to members' names. It looks at one pair of bytes in each stretch that the text would span, and
 * at the rest only where the text has that pair.
 */
function byteMatcher(text: string): (slice: Slice) => boolean {
  const needle = encode(text).map((byte) => FOLD[byte] as number);
  const gap = Math.min(1, needle.length - 1);
  const stride = Math.min(needle.length - gap, 31);
  const placesOfPair = new Int32Array(1024);
  for (let place = 0; place < stride; place++) (placesOfPair[pairAt(needle, place, gap)] as number) |= 1 << place;

  const standsAt = (bytes: Uint8Array, start: number): boolean => {
    for (let at = 0; at < needle.length; at++) if (FOLD[bytes[start + at] as number] !== needle[at]) return false;
    return !isInName(bytes, start + needle.length);
  };
  return ({ source: { bytes }, start, end }) => {
    for (let at = start + stride - 1; at + gap < end; at += stride) {
      for (let places = placesOfPair[pairAt(bytes, at, gap)] as number; places !== 0; places &= places - 1) {
        const from = at - (31 - Math.clz32(places & -places));
        if (from + needle.length <= end && standsAt(bytes, from)) return true;
      }
    }
    return false;
  };
}

/** The longest part of the query that every writer spells alike and that has no case but ASCII's, or else its spellings. */
function spellingsOf(query: string): string[] {
  const [plain = ""] = query.split(/[^ -~]|["\\/<>&]/).sort((a, b) => b.length - a.length);
  if (plain.length >= Math.min(3, query.length)) return [plain];
  const lower = query.toLowerCase();
  const cases = [query, lower, query.toUpperCase(), lower.replace(/^./u, (first) => first.toUpperCase())];
  return [...new Set(cases.flatMap((text) => [toJson(text), JSON.stringify(text)].map((json) => json.slice(1, -1))))];
}

function matchIn(wrapped: JsonNode, path: string, secrets: Guarded["secrets"], word: string): Hit["match"] {
  const node = unwrapDynamic(wrapped);
  if (secrets.has(wrapped) || secrets.has(node)) return undefined;
  if (isContainer(node)) {
    for (const child of node.children) {
      const match = matchIn(child, `${path}.${child.name}`, secrets, word);
      if (match) return match;
    }
    return undefined;
  }
  const at = node.text.toLowerCase().indexOf(word);
  if (at === -1) return undefined;
  const from = Math.max(0, at - 24);
  return { path, text: (from > 0 ? "…" : "") + node.text.slice(from, at + word.length + 80) };
}

export function* searchAddresses({ resources, outputs }: Content, query: string): Generator<Hit> {
  const word = query.toLowerCase();
  const term = textTerm(word);
  for (const resource of resources) {
    for (const instance of term(resource, resource.instances)) {
      const target = rowTarget(resource, instance);
      yield { address: formatTarget(target), target };
    }
  }
  for (const name of outputs.keys())
    if (`output.${name}`.toLowerCase().includes(word)) yield { address: `output.${name}` };
}

/** Yields `undefined` between resources, so that the caller can pause or give up. */
export function* searchValues(
  { resources, outputs }: Content,
  query: string,
  isCopy: IsCopy,
): Generator<Hit | undefined> {
  const word = query.toLowerCase();
  const matchers = spellingsOf(query).map(byteMatcher);
  const mayHold = (slice: Slice): boolean => matchers.some((matches) => matches(slice));
  for (const resource of resources) {
    for (const instance of resource.instances) {
      if (
        instance.attributesAt === -1 ||
        !mayHold({ source: instance.source, start: instance.attributesAt, end: instance.end })
      )
        continue;
      const matches = attributesOf(guardInstance(instance, isCopy)).flatMap(
        ({ name, node, guarded }) => matchIn(node, name, guarded.secrets, word) ?? [],
      );
      const match = matches.find(({ path }) => path === "id") ?? matches[0];
      const target = rowTarget(resource, instance);
      yield match && { address: formatTarget(target), target, match };
    }
    yield undefined;
  }
  for (const [name, output] of outputs) {
    const guarded = mayHold(output) ? guardOutput(name, output, isCopy) : undefined;
    const value = guarded?.tree.children.find((field) => field.name === "value");
    const match = guarded && value && matchIn(value, "value", guarded.secrets, word);
    if (match) yield { address: `output.${name}`, match };
  }
}
