// Compares what states mean, whichever CLI last spelled them.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { ONE_LINE, respace } from "../json/layout.ts";
import { bytesOf, type Slice, sameBytes } from "../json/slice.ts";
import { encode } from "../json/text.ts";
import { canonical, childOf, type JsonNode, treeAt } from "../json/tree.ts";
import { findMember } from "../json/walk.ts";
import { memoByObject } from "../memo.ts";
import type { Instance, Resource } from "./document.ts";
import { instanceTree, settled, stringAttribute } from "./instance.ts";
import { formatProvider, parseProvider, providerSource } from "./provider.ts";

export interface StateObject {
  resource: Resource;
  instance: Instance;
}

/** Each CLI omits, or writes out, its own choice of empty fields. */
const EMPTY = new Set(["null", "[]", "{}", "0", "false", '""']);
const SETS = new Set(["sensitive_attributes", "dependencies"]);
const INSTANCE_FIELDS = [
  ...["status", "schema_version", "attributes", "attributes_flat", "sensitive_attributes"],
  ...["private", "dependencies", "create_before_destroy"],
];
/** Older CLIs drop these on every pull and push, and the next refresh brings them back. */
const DROPPED_FIELDS = ["identity", "skip_destroy"];

function fieldValue(object: JsonNode, name: string): string {
  const field = childOf(object, name);
  if (!field) return "";
  const value = SETS.has(name) ? `[${field.children.map(canonical).sort().join(",")}]` : canonical(field);
  return EMPTY.has(value) && name !== "value" ? "" : value;
}

function sameInstance(a: Instance, b: Instance): boolean {
  if (a === b || sameBytes(settled(a), settled(b))) return true;
  const left = instanceTree(a);
  const right = instanceTree(b);
  const agree = (name: string): boolean => fieldValue(left, name) === fieldValue(right, name);
  return (
    INSTANCE_FIELDS.every(agree) &&
    DROPPED_FIELDS.every((name) => !childOf(left, name) || !childOf(right, name) || agree(name))
  );
}

export const providerOf = ({ resource, instance }: StateObject): string => instance.provider ?? resource.provider;

/** A pull respells 0.12's `provider.aws`, each CLI under its own registry. */
function normalProvider(text: string): string {
  const provider = parseProvider(text);
  return provider ? formatProvider({ ...provider, source: provider.source.replace(/^[^/]+\/-\//, "-/") }) : text;
}

export const sameProvider = (a: string, b: string): boolean => a === b || normalProvider(a) === normalProvider(b);

/** Addresses aside. Two absent objects are the same. */
export function sameObject(a: StateObject | undefined, b: StateObject | undefined): boolean {
  if (!a || !b) return a === b;
  return sameProvider(providerOf(a), providerOf(b)) && sameInstance(a.instance, b.instance);
}

export function sameOutput(a: Slice | undefined, b: Slice | undefined): boolean {
  if (!a || !b) return a === b;
  if (sameBytes(a, b)) return true;
  const left = treeAt(a.source.bytes, a.start);
  const right = treeAt(b.source.bytes, b.start);
  return ["value", "type", "sensitive"].every((name) => fieldValue(left, name) === fieldValue(right, name));
}

const digest = (bytes: Uint8Array): string => bytesToHex(sha256(bytes)).slice(0, 32);

export const sliceFingerprint = memoByObject((slice: Slice): string => digest(respace(bytesOf(slice), ONE_LINE, 0)));

export const combineFingerprints = (parts: readonly string[]): string => digest(encode(parts.toSorted().join("\n")));

const PLACEHOLDER_IDS = new Set(["", "-", "none", "id", "static", "default", "id-attribute-not-set"]);

const IDENTITY_CLUES: ((instance: Instance) => string | undefined)[] = [
  ({ source: { bytes }, start }) => {
    const at = findMember(bytes, start, "identity");
    const identity = at === -1 ? "null" : canonical(treeAt(bytes, at));
    return EMPTY.has(identity) ? undefined : identity;
  },
  (instance) => stringAttribute(instance, "arn") || undefined,
  (instance) => {
    const id = stringAttribute(instance, "id") ?? "";
    return PLACEHOLDER_IDS.has(id) ? undefined : id;
  },
];

const ownIdentity = memoByObject((instance: Instance): string | undefined =>
  IDENTITY_CLUES.reduce<string | undefined>((found, read) => found ?? read(instance), undefined),
);

/** Which real object this is, where the state tells. */
export function identityOf({ resource, instance }: StateObject): string | undefined {
  const own = resource.mode === "data" ? undefined : ownIdentity(instance);
  return own && `${providerSource(resource.provider)} ${resource.type} ${own}`;
}

/** Whether two versions at one address are known to be different real objects. */
export function areTwoObjects(a: StateObject, b: StateObject): boolean {
  if (a.resource.mode === "data") return false;
  // Only newer CLIs and providers record `identity`, so each clue counts only where both versions have it.
  const clue = IDENTITY_CLUES.find((read) => read(a.instance) && read(b.instance));
  return clue !== undefined && clue(a.instance) !== clue(b.instance);
}
