// Providers copy marked values into attributes that nothing marks. This finds those copies.
import { BACKSLASH, QUOTE } from "../json/scanner.ts";
import { isContainer, type JsonNode, treeAt, unwrapDynamic } from "../json/tree.ts";
import { findMember } from "../json/walk.ts";
import { memoByObject } from "../memo.ts";
import type { Content } from "../state/document.ts";
import { isSensitiveOutput } from "../state/outputs.ts";
import { markedOffsets } from "./marks.ts";
import { isSecretName } from "./shapes.ts";

export type IsCopy = (text: string) => boolean;

/** Shorter values match by chance, and masking those matches would give the secret away. */
const SHORTEST_COPY = 4;
const SHORTEST_EMBEDDED = 6;
/** A marked object is full of ordinary words, such as regions, that would mask every ARN. */
const SHORTEST_EMBEDDED_PART = 12;

const mix = (hash: number, letter: number): number => (Math.imul(hash, 31) + letter) & 0x3fffffff;

function hashAt(text: string, at: number): number {
  let hash = 0;
  for (let index = at; index < at + SHORTEST_EMBEDDED; index++) hash = mix(hash, text.charCodeAt(index));
  return hash;
}

/** The same for the quoted string at `quote`, if it starts with enough plain letters. */
function hashOfStored(bytes: Uint8Array, quote: number): number | undefined {
  if (bytes[quote] !== QUOTE) return undefined;
  let hash = 0;
  for (let at = quote + 1; at <= quote + SHORTEST_EMBEDDED; at++) {
    const byte = bytes[at] as number;
    if (byte === QUOTE || byte === BACKSLASH || byte > 0x7f) return undefined;
    hash = mix(hash, byte);
  }
  return hash;
}

/** A marked string that is decoded only once some text has its first letters. */
interface Unread {
  bytes: Uint8Array;
  at: number;
  next: Unread | undefined;
}

function findCopies({ resources, outputs }: Content, decoding: "now" | "when needed"): IsCopy {
  const values = new Set<string>();
  const lengthsByStart = new Map<number, number[]>();

  const collect = (marked: JsonNode, isPart: boolean): void => {
    const node = unwrapDynamic(marked);
    if (isContainer(node)) {
      for (const child of node.children) collect(child, true);
      return;
    }
    const { text, kind, name } = node;
    if (text.length < (kind === "string" ? SHORTEST_COPY : SHORTEST_EMBEDDED)) return;
    values.add(text);
    if (text.length < (isPart && !isSecretName(name) ? SHORTEST_EMBEDDED_PART : SHORTEST_EMBEDDED)) return;
    const hash = hashAt(text, 0);
    const lengths = lengthsByStart.get(hash);
    if (!lengths) lengthsByStart.set(hash, [text.length]);
    else if (!lengths.includes(text.length)) lengths.push(text.length);
  };

  const unread = new Map<number, Unread>();
  const note = (bytes: Uint8Array, at: number): void => {
    const hash = decoding === "now" ? undefined : hashOfStored(bytes, at);
    if (hash === undefined) collect(treeAt(bytes, at), false);
    else unread.set(hash, { bytes, at, next: unread.get(hash) });
  };
  for (const { instances } of resources) {
    for (const instance of instances) for (const at of markedOffsets(instance)) note(instance.source.bytes, at);
  }
  for (const output of outputs.values()) {
    const at = isSensitiveOutput(output) ? findMember(output.source.bytes, output.start, "value") : -1;
    if (at !== -1) note(output.source.bytes, at);
  }

  return (text) => {
    if (values.has(text)) return true;
    for (let at = 0; unread.size + lengthsByStart.size > 0 && at <= text.length - SHORTEST_EMBEDDED; at++) {
      const hash = hashAt(text, at);
      for (let marked = unread.get(hash); marked; marked = marked.next) {
        unread.delete(hash);
        collect(treeAt(marked.bytes, marked.at), false);
      }
      if (lengthsByStart.get(hash)?.some((length) => values.has(text.slice(at, at + length)))) return true;
    }
    return false;
  };
}

/** Tells whether a text equals or contains a value that this content marks. It keeps the content's bytes in memory. */
export const copiesIn = memoByObject((content: Content): IsCopy => findCopies(content, "when needed"));

/** The same, but slower to make, and it lets the bytes go. */
export const detachedCopiesIn = memoByObject((content: Content): IsCopy => findCopies(content, "now"));

export const copiesInAny =
  (contents: readonly Content[]): IsCopy =>
  (text) =>
    contents.some((content) => copiesIn(content)(text));
