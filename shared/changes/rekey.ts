// `count` to `for_each`: each instance takes one of its own attributes as its key.
import { isContainer, type JsonNode, unwrapDynamic } from "../json/tree.ts";
import type { IsCopy } from "../secrets/copies.ts";
import { guardInstance } from "../secrets/find.ts";
import type { Instance } from "../state/document.ts";
import { attributesOf } from "../view/values.ts";

/** By path. Secrets are left out, since a key is shown everywhere. */
export function possibleKeys(instance: Instance, isCopy: IsCopy): Map<string, string> {
  const guarded = guardInstance(instance, isCopy);
  const keys = new Map<string, string>();
  const visit = (wrapped: JsonNode, path: string): void => {
    const node = unwrapDynamic(wrapped);
    if (guarded.secrets.has(wrapped) || guarded.secrets.has(node)) return;
    if (isContainer(node)) for (const child of node.children) visit(child, `${path}.${child.name}`);
    else if ((node.kind === "string" || node.kind === "number") && node.text !== "") keys.set(path, node.text);
  };
  for (const { name, node } of attributesOf(guarded)) visit(node, name);
  return keys;
}
