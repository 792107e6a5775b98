// Decides which values of one instance or output are secret.
import { FailureError } from "../failure.ts";
import type { Slice } from "../json/slice.ts";
import { encode } from "../json/text.ts";
import { childOf, isContainer, type JsonNode, leavesOf, parseTree, treeAt, unwrapDynamic } from "../json/tree.ts";
import { findMember } from "../json/walk.ts";
import type { Instance } from "../state/document.ts";
import { settled } from "../state/instance.ts";
import { isSensitiveOutput } from "../state/outputs.ts";
import type { IsCopy } from "./copies.ts";
import { markedOffsets } from "./marks.ts";
import { hasSecretShape, isDescriptiveName, isSecretName } from "./shapes.ts";

/** A piece of JSON and those of its nodes that must not be shown. No secret node lies inside another. */
export interface Guarded {
  bytes: Uint8Array;
  tree: JsonNode;
  secrets: ReadonlySet<JsonNode>;
}

interface Search {
  isCopy: IsCopy;
  marked: ReadonlySet<number>;
  secrets: Set<JsonNode>;
  /** How many strings of JSON it lies within. */
  wrappings?: number;
}

/** What is wrapped deeper is masked unseen, since following it could exhaust the stack. */
const MOST_WRAPPINGS = 4;

function holdsSecretJson(text: string, isCopy: IsCopy, wrappings: number): boolean {
  if (!/^\s*[[{]/.test(text)) return false;
  if (wrappings === MOST_WRAPPINGS) return true;
  const search: Search = { isCopy, marked: new Set(), secrets: new Set(), wrappings: wrappings + 1 };
  try {
    visit(parseTree(encode(text)), false, search);
  } catch (error) {
    if (!(error instanceof FailureError)) throw error;
  }
  return search.secrets.size > 0;
}

const isSecretText = (text: string, isCopy: IsCopy, wrappings = 0): boolean =>
  isCopy(text) || hasSecretShape(text) || holdsSecretJson(text, isCopy, wrappings);

const hasContent = (node: JsonNode): boolean =>
  isContainer(node) ? node.children.length > 0 : node.kind !== "null" && node.text !== "";

function visit(node: JsonNode, isNamedSecret: boolean, search: Search): void {
  if (!hasContent(node)) return;
  if (search.marked.has(node.start)) {
    search.secrets.add(node);
  } else if (isContainer(node)) {
    const unwrapped = unwrapDynamic(node);
    // Environment variables and the like come as `{name, value}`.
    const label = childOf(node, "name") ?? childOf(node, "key");
    for (const child of unwrapped === node ? node.children : [unwrapped]) {
      const name = child.name === "value" && label?.kind === "string" ? label.text : child.name;
      visit(child, isSecretName(name) || (isNamedSecret && !isDescriptiveName(child.name)), search);
    }
  } else if (node.kind !== "boolean" && !/^(true|false)$/.test(node.text)) {
    const isReference = node.name === "secret_id" && /^(arn:|projects\/|https:)/.test(node.text);
    if ((isNamedSecret && !isReference) || isSecretText(node.text, search.isCopy, search.wrappings))
      search.secrets.add(node);
  }
}

/** Terraform's own bookkeeping, in which a name or an address is no secret. */
const PLAIN_FIELDS = new Set([
  ...["index_key", "status", "deposed", "provider", "schema_version", "identity_schema_version"],
  ...["sensitive_attributes", "dependencies", "depends_on", "create_before_destroy"],
]);

/** A path into a set names the member by its value. */
function secretsInPaths(paths: JsonNode | undefined, secrets: ReadonlySet<JsonNode>): JsonNode[] {
  const keys =
    paths?.children.flatMap((path) =>
      path.children.flatMap((step) => childOf(childOf(step, "value"), "value") ?? []),
    ) ?? [];
  const texts = new Set(keys.length > 0 ? [...secrets].flatMap(leavesOf).map(({ text }) => text) : []);
  return keys.filter((key) => isContainer(key) || (key.kind === "string" && texts.has(key.text)));
}

export function guardInstance(pending: Instance, isCopy: IsCopy): Guarded {
  const instance = settled(pending);
  const { bytes } = instance.source;
  const tree = treeAt(bytes, instance.start);
  const search: Search = { isCopy, marked: new Set(markedOffsets(instance)), secrets: new Set() };
  for (const field of tree.children) if (!PLAIN_FIELDS.has(field.name)) visit(field, field.name === "private", search);
  for (const key of secretsInPaths(childOf(tree, "sensitive_attributes"), search.secrets)) search.secrets.add(key);
  return { bytes, tree, secrets: search.secrets };
}

export function guardOutput(name: string, output: Slice, isCopy: IsCopy): Guarded {
  const { bytes } = output.source;
  const tree = treeAt(bytes, output.start);
  const value = childOf(tree, "value");
  const marked = new Set(value && isSensitiveOutput(output) ? [value.start] : []);
  const search: Search = { isCopy, marked, secrets: new Set() };
  if (value) visit(value, isSecretName(name), search);
  return { bytes, tree, secrets: search.secrets };
}

/** Adds whatever is secret at the same place in other versions of the same thing. */
export function withSecretsOf(own: Guarded, others: readonly (Guarded | undefined)[]): Guarded {
  const secrets = new Set<JsonNode>();
  const walk = (node: JsonNode, twins: readonly (JsonNode | undefined)[]): void => {
    if (own.secrets.has(node) || (hasContent(node) && twins.some((twin, at) => twin && others[at]?.secrets.has(twin))))
      secrets.add(node);
    else
      for (const [at, child] of node.children.entries())
        walk(
          child,
          twins.map((twin) =>
            twin?.children[at]?.name === child.name ? twin.children[at] : childOf(twin, child.name),
          ),
        );
  };
  walk(
    own.tree,
    others.map((other) => other?.tree),
  );
  return { ...own, secrets };
}

/** The ID that a row shows, unless it is a secret. It spares reading the rest of the instance. */
export function visibleId(instance: Instance, isCopy: IsCopy): string | undefined {
  const { bytes } = instance.source;
  const at = instance.attributesAt === -1 ? -1 : findMember(bytes, instance.attributesAt, "id");
  if (at === -1) return undefined;
  const { text, kind } = treeAt(bytes, at);
  const isMarked = markedOffsets(instance).some((marked) => marked === at || marked === instance.attributesAt);
  return kind === "null" || isMarked || isSecretText(text, isCopy) ? undefined : text;
}
