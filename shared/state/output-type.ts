// Terraform refuses a state in which an output's value contradicts its type.
import type { Slice } from "../json/slice.ts";
import { childOf, isContainer, type JsonNode, treeAt } from "../json/tree.ts";

function conforms(value: JsonNode, type: JsonNode | undefined): boolean {
  if (!type) return false;
  if (!isContainer(type)) {
    const kinds = new Map([
      ["string", "string"],
      ["number", "number"],
      ["bool", "boolean"],
      ["dynamic", value.kind],
    ]);
    return kinds.has(type.text) && (value.kind === "null" || kinds.get(type.text) === value.kind);
  }
  const [{ text: kind } = type, inner] = type.children;
  if (value.kind === "null") return inner !== undefined;
  if (value.kind !== (kind === "map" || kind === "object" ? "object" : "array")) return false;
  if (kind === "list" || kind === "set" || kind === "map") return value.children.every((item) => conforms(item, inner));
  const isWhole = kind === "object" || (kind === "tuple" && inner?.children.length === value.children.length);
  return isWhole && value.children.every((item) => conforms(item, childOf(inner, item.name)));
}

export function outputFault({ source, start }: Slice): string | undefined {
  const output = treeAt(source.bytes, start);
  const [value, type, sensitive] = ["value", "type", "sensitive"].map((name) => childOf(output, name));
  if (!value || !type) return 'an output needs a "value" and a "type"';
  if (sensitive && sensitive.kind !== "boolean") return '"sensitive" must be true or false';
  return conforms(value, type) ? undefined : 'its "value" does not have its "type"';
}
