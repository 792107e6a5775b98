// Providers copy marked values into attributes that nothing marks. This finds those copies.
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

function hashAt(text: string, at: number): number {
  let hash = 0;
  for (let index = at; index < at + SHORTEST_EMBEDDED; index++)
    hash = (Math.imul(hash, 31) + text.charCodeAt(index)) | 0;
  return hash & 0x3fffffff;
}

/** Tells whether a text equals or contains a value that this content marks. */
export const copiesIn = memoByObject(({ resources, outputs }: Content): IsCopy => {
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

  for (const { instances } of resources) {
    for (const instance of instances) {
      for (const at of markedOffsets(instance)) collect(treeAt(instance.source.bytes, at), false);
    }
  }
  for (const output of outputs.values()) {
    const at = isSensitiveOutput(output) ? findMember(output.source.bytes, output.start, "value") : -1;
    if (at !== -1) collect(treeAt(output.source.bytes, at), false);
  }

  return (text) => {
    if (values.has(text)) return true;
    for (let at = 0; lengthsByStart.size > 0 && at <= text.length - SHORTEST_EMBEDDED; at++) {
      const lengths = lengthsByStart.get(hashAt(text, at));
      if (lengths?.some((length) => values.has(text.slice(at, at + length)))) return true;
    }
    return false;
  };
});

export const copiesInAny =
  (contents: readonly Content[]): IsCopy =>
  (text) =>
    contents.some((content) => copiesIn(content)(text));
