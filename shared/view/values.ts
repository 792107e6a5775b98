import type { ValueView } from "../api/browse.ts";
import { fail } from "../failure.ts";
import { childOf, isContainer, type JsonNode, unwrapDynamic } from "../json/tree.ts";
import type { Guarded } from "../secrets/find.ts";
import { revealedJson } from "../secrets/mask.ts";

/** The JSON tab and Copy give the whole of a longer value. */
const LONGEST_SHOWN = 2000;

export function valueView(wrapped: JsonNode, secrets: Guarded["secrets"]): ValueView {
  const { name } = wrapped;
  const node = unwrapDynamic(wrapped);
  if (secrets.has(wrapped) || secrets.has(node)) return { name, kind: "secret", text: "" };
  const { kind, text, children } = node;
  if (isContainer(node)) return { name, kind, text: "", children: children.map((child) => valueView(child, secrets)) };
  return { name, kind, text: text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text };
}

/** One named value among an instance's attributes or a state's outputs. */
export interface NamedValue {
  name: string;
  node: JsonNode;
  guarded: Guarded;
}

export function attributesOf(guarded: Guarded): NamedValue[] {
  const holder = childOf(guarded.tree, "attributes") ?? childOf(guarded.tree, "attributes_flat");
  const nodes = holder && guarded.secrets.has(holder) ? [holder] : (holder?.children ?? []);
  return nodes.map((node) => ({ name: node.name, node, guarded }));
}

export function valueAt(values: readonly NamedValue[], [first, ...rest]: readonly string[]): NamedValue {
  const top = values.find(({ name }) => name === first);
  const node = rest.reduce((parent, name) => parent && childOf(unwrapDynamic(parent), name), top?.node);
  return top && node ? { ...top, node } : fail("not-found", "That value is no longer there.");
}

export function plainText({ node, guarded }: NamedValue): string {
  const value = unwrapDynamic(node);
  return isContainer(value) ? revealedJson({ ...guarded, tree: value }) : value.text;
}
