// JSON text with its secrets replaced, and the way back after an edit.
import { fail } from "../failure.ts";
import { INDENTED, respace } from "../json/layout.ts";
import { decode, encode } from "../json/text.ts";
import { canonical, isContainer, type JsonNode, leavesOf, parseTree } from "../json/tree.ts";
import { combineFingerprints } from "../state/content.ts";
import { MASK } from "../words.ts";
import type { Guarded } from "./find.ts";

function replaceNodes(bytes: Uint8Array, root: JsonNode, replacements: ReadonlyMap<JsonNode, string>): string {
  let text = "";
  let at = root.start;
  for (const [node, replacement] of [...replacements].sort(([a], [b]) => a.start - b.start)) {
    text += decode(bytes, at, node.start) + replacement;
    at = node.end;
  }
  return text + decode(bytes, at, root.end);
}

const indented = (json: string): string => decode(respace(encode(json), INDENTED, 0));

function maskWith({ bytes, tree, secrets }: Guarded, label: (node: JsonNode, index: number) => string): string {
  return indented(
    replaceNodes(bytes, tree, new Map([...secrets].map((node, index) => [node, `"${label(node, index)}"`]))),
  );
}

export const revealedJson = ({ bytes, tree }: Guarded): string => indented(decode(bytes, tree.start, tree.end));

export const maskedJson = (guarded: Guarded): string => maskWith(guarded, () => MASK);

const numberedMask = (index: number): string => `${MASK} #${index + 1}`;

/** Each mask is numbered, so that it finds its value again wherever an edit moves it. */
export const editableJson = (guarded: Guarded): string => maskWith(guarded, (_, index) => numberedMask(index));

/** Differs whenever a numbered mask would stand for anything else. */
export const editBasis = ({ bytes, tree, secrets }: Guarded): string =>
  combineFingerprints([
    decode(bytes, tree.start, tree.end),
    [...secrets].map(({ start }) => start - tree.start).join(),
  ]);

export function restoreMasked(edited: string, { bytes, tree, secrets }: Guarded): string {
  const originals = new Map(
    [...secrets].map((node, index) => [numberedMask(index), decode(bytes, node.start, node.end)]),
  );
  const unmasked = new Set(leavesOf(tree).map(({ text }) => text));
  const editedBytes = encode(edited);
  const editedTree = parseTree(editedBytes);
  const replacements = new Map<JsonNode, string>();
  for (const leaf of leavesOf(editedTree)) {
    const original = originals.get(leaf.text);
    if (original !== undefined) replacements.set(leaf, original);
    else if (leaf.text.includes("••") && !unmasked.has(leaf.text)) {
      fail("bad-request", `The mask in "${leaf.name}" was altered. Leave a mask as it is, or replace the whole value.`);
    }
  }
  return replaceNodes(editedBytes, editedTree, replacements);
}

/** JSON held in a string, such as a policy, is printed as JSON so that its diff is by line. */
function unfolded(node: JsonNode): string | undefined {
  if (!/^\s*[[{]/.test(node.text)) return undefined;
  try {
    return isContainer(parseTree(encode(node.text))) ? `{"(JSON in a string)":${node.text}}` : undefined;
  } catch {
    return undefined;
  }
}

/** Two versions of one value. What is secret in either is masked in both, and says only whether it differs. */
export function maskedPair(left: Guarded | undefined, right: Guarded | undefined): [string, string] {
  const inLeft = new Map<JsonNode, string>();
  const inRight = new Map<JsonNode, string>();
  const visit = (a: JsonNode | undefined, b: JsonNode | undefined): void => {
    if ((a && left?.secrets.has(a)) || (b && right?.secrets.has(b))) {
      const differs = a && b && canonical(a) !== canonical(b);
      if (a && a.kind !== "null") inLeft.set(a, `"${MASK}"`);
      if (b && b.kind !== "null") inRight.set(b, differs ? `"${MASK} (differs)"` : `"${MASK}"`);
      return;
    }
    const [leftJson, rightJson] = [a, b].map((node) => node && unfolded(node));
    if (a && leftJson) inLeft.set(a, leftJson);
    if (b && rightJson) inRight.set(b, rightJson);

    const unpaired = new Map(b?.children.map((child) => [child.name, child]));
    const paired = new Set<JsonNode | undefined>();
    for (const child of a?.children ?? []) {
      paired.add(unpaired.get(child.name));
      visit(child, unpaired.get(child.name));
    }
    for (const child of b?.children ?? []) if (!paired.has(child)) visit(undefined, child);
  };
  visit(left?.tree, right?.tree);
  const print = (side: Guarded | undefined, replacements: Map<JsonNode, string>): string =>
    side ? indented(replaceNodes(side.bytes, side.tree, replacements)) : "";
  return [print(left, inLeft), print(right, inRight)];
}
