// Compares what states mean, whichever CLI last spelled them.
import { sha256 } from "@noble/hashes/sha2.js";
import { sameJson } from "../json/equal.ts";
import { ONE_LINE, respace } from "../json/layout.ts";
import { OPEN_OBJECT, skipValue } from "../json/scanner.ts";
import { bytesOf, type Slice, sameBytes } from "../json/slice.ts";
import { encode } from "../json/text.ts";
import { canonical, treeAt } from "../json/tree.ts";
import { walkMembers } from "../json/walk.ts";
import { memoByObject } from "../memo.ts";
import type { Instance, Resource } from "./document.ts";
import { settled, stringAttribute } from "./instance.ts";
import { formatProvider, parseProvider, providerSource } from "./provider.ts";

export interface StateObject {
  resource: Resource;
  instance: Instance;
}

/** Each CLI omits, or writes out, its own choice of empty fields. */
const EMPTY = new Set(["null", "[]", "{}", "0", "false", '""']);
const SETS = new Set(["sensitive_attributes", "dependencies"]);
const COMPARED_FIELDS = [
  ...["attributes", "attributes_flat", "status", "schema_version", "sensitive_attributes"],
  ...["private", "dependencies", "create_before_destroy"],
];
/** Older CLIs drop these on every pull and push, and the next refresh brings them back. */
const DROPPED_FIELDS = ["identity", "skip_destroy"];

/** An output, or an instance, which knows where its largest field ends. */
type Fields = Slice & Partial<Pick<Instance, "attributesAt" | "attributesEnd">>;

function fieldOffsets({ source: { bytes }, start, attributesAt, attributesEnd }: Fields): Map<string, number> {
  const offsets = new Map<string, number>();
  walkMembers(bytes, start, (name, at) => {
    offsets.set(name, at);
    return (at === attributesAt && attributesEnd) || skipValue(bytes, at);
  });
  return offsets;
}

function normalField({ source: { bytes } }: Slice, name: string, at: number | undefined): string {
  if (at === undefined) return "";
  const field = treeAt(bytes, at);
  const value = SETS.has(name) ? `[${field.children.map(canonical).sort().join(",")}]` : canonical(field);
  return EMPTY.has(value) ? "" : value;
}

function sameFields(
  a: Fields,
  b: Fields,
  names: readonly string[],
  unlessDropped: readonly string[] = [],
  attributesMatch = false,
): boolean {
  const [inA, inB] = [fieldOffsets(a), fieldOffsets(b)];
  return [...names, ...unlessDropped.filter((name) => inA.has(name) && inB.has(name))].every((name) => {
    const [left, right] = [inA.get(name), inB.get(name)];
    const isOnBoth = left !== undefined && right !== undefined;
    if (attributesMatch && left === a.attributesAt && right === b.attributesAt) return true;
    if (isOnBoth && sameJson(a.source.bytes, left, b.source.bytes, right)) return true;
    return (
      !(isOnBoth && (name === "attributes" || name === "value")) &&
      normalField(a, name, left) === normalField(b, name, right)
    );
  });
}

function sameInstance(one: Instance, other: Instance): boolean {
  if (one === other) return true;
  const [a, b] = [settled(one), settled(other)];
  if (sameBytes(a, b)) return true;
  const [left, right] = [a.source.bytes, b.source.bytes];
  // What differs nearly always does so here, and finding that takes no walk through the other fields.
  const haveAttributes = left[a.attributesAt] === OPEN_OBJECT && right[b.attributesAt] === OPEN_OBJECT;
  if (haveAttributes && !sameJson(left, a.attributesAt, right, b.attributesAt, a.attributesEnd)) return false;
  return sameFields(a, b, COMPARED_FIELDS, DROPPED_FIELDS, haveAttributes);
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
  return sameBytes(a, b) || sameFields(a, b, ["value", "type", "sensitive"]);
}

const digest = (bytes: Uint8Array): string => sha256(bytes).toHex().slice(0, 32);

export const sliceFingerprint = memoByObject((slice: Slice): string => digest(respace(bytesOf(slice), ONE_LINE, 0)));

export const combineFingerprints = (parts: readonly string[]): string => digest(encode(parts.toSorted().join("\n")));

const PLACEHOLDER_IDS = new Set(["", "-", "none", "id", "static", "default", "id-attribute-not-set"]);

type Clue = (instance: Instance) => string | undefined;

const unless = (useless: ReadonlySet<string>, text = ""): string | undefined => (useless.has(text) ? undefined : text);

/** From the most telling to the least. Only newer CLIs and providers record the first. */
const CLUES: Clue[] = [
  ({ source, identityAt }) =>
    identityAt === -1 ? undefined : unless(EMPTY, canonical(treeAt(source.bytes, identityAt))),
  (instance) => stringAttribute(instance, "arn") || undefined,
  (instance) => unless(PLACEHOLDER_IDS, stringAttribute(instance, "id")),
];

const identityBy = ({ provider, type }: Resource, rank: number, clue: string): string =>
  `${providerSource(provider)} ${type} ${rank} ${clue}`;

/** Every way in which the state tells which real object this is. Data sources have none. */
export function identitiesOf({ resource, instance }: StateObject): string[] {
  const clues = resource.mode === "data" ? [] : CLUES.map((clue) => clue(instance));
  return clues.flatMap((clue, rank) => (clue ? [identityBy(resource, rank, clue)] : []));
}

/** The plainest of them, which no upgrade changes. */
export function identityOf({ resource, instance }: StateObject): string | undefined {
  for (let rank = CLUES.length - 1; rank >= 0 && resource.mode !== "data"; rank--) {
    const clue = CLUES[rank]?.(instance);
    if (clue) return identityBy(resource, rank, clue);
  }
  return undefined;
}

/** Whether two versions at one address are known to be different real objects. */
export function areTwoObjects(a: StateObject, b: StateObject): boolean {
  if (a.resource.mode === "data") return false;
  if (a.instance.source === b.instance.source && a.instance.start === b.instance.start) return false;
  for (const clue of CLUES) {
    const [left, right] = [clue(a.instance), clue(b.instance)];
    if (left && right) return left !== right;
  }
  return false;
}
