// What Terraform would refuse to load or, worse, silently drop.
import { OPEN_OBJECT, skipValue } from "../json/scanner.ts";
import { repeatsAt, type Slice, type Source } from "../json/slice.ts";
import { type JsonNode, treeAt } from "../json/tree.ts";
import { memoByObject, memoByText } from "../memo.ts";
import { moduleSteps, parseAddress } from "./address.ts";
import type { Instance, Resource, StateDocument } from "./document.ts";
import { INSTANCE_FIELDS, readFields } from "./fields.ts";
import { settled } from "./instance.ts";
import { repeatedObject } from "./order.ts";
import { parseProvider } from "./provider.ts";
import { objectSuffix } from "./target.ts";

export const isDependency = memoByText((text): boolean => {
  try {
    const address = parseAddress(text);
    return address.type !== undefined && address.key === undefined;
  } catch {
    return false;
  }
});

function isPathStep({ children }: JsonNode): boolean {
  const type = children.find(({ name }) => name === "type")?.text;
  const value = children.find(({ name }) => name === "value");
  return type === "get_attr" ? value?.kind === "string" : type === "index" && value?.children.length === 2;
}

const listOf = (isItem: (item: JsonNode) => boolean) => (node: JsonNode) =>
  node.kind === "array" && node.children.every(isItem);

type Rule = [holds: (value: JsonNode) => boolean, expected: string];

const WHOLE_NUMBER: Rule = [({ kind, text }) => kind === "number" && /^\d+$/.test(text), "a whole number"];
const isBase64 = (text: string): boolean => text.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(text);

const RULES = new Map<string, Rule>([
  ["schema_version", WHOLE_NUMBER],
  ["identity_schema_version", WHOLE_NUMBER],
  ["deposed", [({ text }) => text.length === 0 || text.length === 8, "eight characters long"]],
  ["private", [({ kind, text }) => kind === "string" && isBase64(text), "base64 text"]],
  ["create_before_destroy", [({ kind }) => kind === "boolean", "true or false"]],
  ["dependencies", [listOf(({ text }) => isDependency(text)), "a list of resource addresses without keys"]],
  ["sensitive_attributes", [listOf(listOf(isPathStep)), "a list of paths made of get_attr and index steps"]],
  [
    "attributes_flat",
    [
      ({ kind, children }) => kind === "object" && children.every((value) => value.kind === "string"),
      "a map of strings",
    ],
  ],
]);

/** Neighbouring instances mostly repeat these fields to the byte. */
const lastValidIn = memoByObject((_: Source) => new Map<string, Slice>());

/** Looks inside one instance, so it is run on those that a changeset touches. */
export function instanceFault(instance: Instance): string | undefined {
  const { source, start, attributesAt, attributesEnd } = settled(instance);
  const { bytes } = source;
  const lastValid = lastValidIn(source);
  let fault = bytes[attributesAt] === OPEN_OBJECT ? undefined : '"attributes" must be an object';
  readFields(bytes, start, "an instance", INSTANCE_FIELDS, (name, at) => {
    const rule = RULES.get(name);
    if (!rule) return at === attributesAt ? attributesEnd : skipValue(bytes, at);
    const known = lastValid.get(name);
    // With the byte that follows it, since a number does not show where it ends.
    if (known && repeatsAt(known, source, at)) return at + known.end - known.start - 1;
    const value = treeAt(bytes, at);
    if (value.kind !== "null" && !rule[0](value)) fault ??= `"${name}" must be ${rule[1]}`;
    else lastValid.set(name, { source, start: at, end: value.end + 1 });
    return value.end;
  });
  return fault;
}

function resourceFault(resource: Resource): string | undefined {
  const { address, module, provider, instances } = resource;
  if (!moduleSteps(module)) return `${address} has an invalid module address, so Terraform refuses the state.`;
  if (
    !parseProvider(provider) ||
    instances.some((instance) => instance.provider && !parseProvider(instance.provider))
  ) {
    return `${address} has a missing or unreadable provider address, so Terraform would silently drop it.`;
  }
  const repeated = repeatedObject(instances);
  return repeated && `${address}${objectSuffix(repeated)} appears twice, so Terraform refuses the state.`;
}

export function documentFaults({ resources, serial }: StateDocument): string[] {
  const faults = Number.isSafeInteger(serial) ? [] : ["The serial is too large to be raised exactly."];
  for (const resource of resources) {
    const fault = resourceFault(resource);
    if (fault) faults.push(fault);
  }
  return faults;
}
