// A lossless view of one small value: numbers keep their spelling, members their order, nodes their place.
import { expectEnd, OPEN_ARRAY, OPEN_OBJECT, QUOTE, skipSpace, skipValue } from "./scanner.ts";
import { decode, decodeString } from "./text.ts";
import { walkItems, walkMembers } from "./walk.ts";

export type JsonKind = "object" | "array" | "string" | "number" | "boolean" | "null";

export interface JsonNode {
  kind: JsonKind;
  /** The member's name, or the item's position. */
  name: string;
  start: number;
  end: number;
  /** A string's value, or another scalar's spelling. */
  text: string;
  children: JsonNode[];
}

const WORDS: Record<string, JsonKind> = { null: "null", true: "boolean", false: "boolean" };

/** For JSON that has been validated, which also bounds the recursion. */
export function treeAt(bytes: Uint8Array, start: number, name = ""): JsonNode {
  const children: JsonNode[] = [];
  const addChild = (childName: string, at: number): number => {
    const child = treeAt(bytes, at, childName);
    children.push(child);
    return child.end;
  };
  if (bytes[start] === OPEN_OBJECT) {
    return { kind: "object", name, start, end: walkMembers(bytes, start, addChild), text: "", children };
  }
  if (bytes[start] === OPEN_ARRAY) {
    const end = walkItems(bytes, start, (at) => addChild(String(children.length), at));
    return { kind: "array", name, start, end, text: "", children };
  }
  const end = skipValue(bytes, start);
  if (bytes[start] === QUOTE) {
    return { kind: "string", name, start, end, text: decodeString(bytes, start, end), children };
  }
  const text = decode(bytes, start, end);
  return { kind: WORDS[text] ?? "number", name, start, end, text, children };
}

export function parseTree(bytes: Uint8Array): JsonNode {
  const start = skipSpace(bytes, 0);
  expectEnd(bytes, skipValue(bytes, start));
  return treeAt(bytes, start);
}

export const childOf = (node: JsonNode | undefined, name: string): JsonNode | undefined =>
  node?.children.find((child) => child.name === name);

export const isContainer = (node: JsonNode): boolean => node.kind === "object" || node.kind === "array";

export function leavesOf(node: JsonNode): JsonNode[] {
  return isContainer(node) ? node.children.flatMap(leavesOf) : [node];
}

/** One spelling for all texts of the same value: spacing, escapes and member order aside. */
export function canonical(node: JsonNode): string {
  if (node.kind === "array") return `[${node.children.map(canonical).join(",")}]`;
  if (node.kind !== "object") return node.kind === "string" ? JSON.stringify(node.text) : node.text;
  const members = node.children.map((child) => `${JSON.stringify(child.name)}:${canonical(child)}`);
  return `{${members.sort().join(",")}}`;
}

/** Terraform stores a value of no fixed type as `{value, type}`. */
export function unwrapDynamic(node: JsonNode): JsonNode {
  const [value, type] = node.children;
  const isWrapper =
    node.children.length === 2 &&
    value?.name === "value" &&
    type?.name === "type" &&
    /^(string|number|bool|list|set|map|tuple|object)$/.test((type.children[0] ?? type).text);
  return isWrapper ? value : node;
}
