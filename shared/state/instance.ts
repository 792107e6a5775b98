import { type Layout, ONE_LINE, respace } from "../json/layout.ts";
import { expectEnd, OPEN_ARRAY, QUOTE, skipSpace, skipValue } from "../json/scanner.ts";
import { concat, laidOut, repeatsAt, type Slice, type Source } from "../json/slice.ts";
import { editMemberAt, editMembers } from "../json/splice.ts";
import { decodeString, encode, toJson } from "../json/text.ts";
import { type JsonNode, treeAt } from "../json/tree.ts";
import { findMember, walkItems } from "../json/walk.ts";
import { memoByObject, memoByText } from "../memo.ts";
import type { InstanceKey } from "./address.ts";
import { DEPTH, type Instance } from "./document.ts";
import { INSTANCE_FIELDS } from "./fields.ts";
import { readInstance } from "./read-resource.ts";

const withEdits = (instance: Instance, edits: NonNullable<Instance["edits"]>): Instance => ({
  ...instance,
  edits: instance.edits ? { ...instance.edits, ...edits } : edits,
});

export const withField = (instance: Instance, name: string, value: unknown): Instance =>
  withEdits(instance, { [name]: value });

export const withKey = (instance: Instance, key: InstanceKey): Instance =>
  key === instance.key ? instance : { ...withField(instance, "index_key", key), key };

export const withTaint = (instance: Instance, tainted: boolean): Instance =>
  tainted === instance.tainted
    ? instance
    : { ...withField(instance, "status", tainted ? "tainted" : undefined), tainted };

export const withProvider = (instance: Instance, provider: string | undefined): Instance =>
  provider === instance.provider ? instance : { ...withField(instance, "provider", provider), provider };

/** Instances that are given one list share the edit, and so all that is worked out from it. */
const dependencyEdit = memoByObject((list: readonly string[]) => ({
  dependencies: list.length > 0 ? list : undefined,
}));

export const withDependencies = (instance: Instance, dependencies: readonly string[]): Instance =>
  withEdits(instance, dependencyEdit(dependencies));

/** Many instances are given the same new value at once, as when all depend on what moved. */
const fieldValuesIn = memoByObject((layout: Layout) =>
  memoByText((json) => [laidOut(json, layout, DEPTH.instance + 1)]),
);

/** The instance's JSON with its pending edits, in its own source's layout. */
export function instanceSlices(instance: Instance): Slice[] {
  const { source, edits, attributesAt, attributesEnd, dependenciesAt } = instance;
  if (!edits) return [instance];
  const printed = (value: unknown): Slice[] | undefined =>
    value === undefined ? undefined : fieldValuesIn(source.layout)(toJson(value));
  const names = Object.keys(edits);
  // One move can alter this in every instance of a state, and the index knows where it is.
  if (names.length === 1 && names[0] === "dependencies" && attributesAt !== -1 && dependenciesAt > attributesAt)
    return editMemberAt(instance, dependenciesAt, printed(edits.dependencies));
  const values = new Map(names.map((name) => [name, printed(edits[name])]));
  return editMembers(instance, values, INSTANCE_FIELDS, DEPTH.instance, {
    source,
    start: attributesAt,
    end: attributesEnd,
  });
}

const spliceEdits = memoByObject(
  (instance: Instance): Instance =>
    readInstance({ bytes: concat(instanceSlices(instance)), layout: instance.source.layout }, 0),
);

/** The instance with its pending edits in its bytes. */
export const settled = (instance: Instance): Instance => (instance.edits ? spliceEdits(instance) : instance);

export function instanceTree(instance: Instance): JsonNode {
  const { source, start } = settled(instance);
  return treeAt(source.bytes, start);
}

export function parseInstance(json: string): Instance {
  const bytes = encode(json);
  expectEnd(bytes, skipValue(bytes, skipSpace(bytes, 0)));
  return readInstance({ bytes: respace(bytes, ONE_LINE, 0), layout: ONE_LINE }, 0);
}

export function stringAttribute({ source: { bytes }, attributesAt }: Instance, name: string): string | undefined {
  const at = attributesAt === -1 ? -1 : findMember(bytes, attributesAt, name);
  return bytes[at] === QUOTE ? decodeString(bytes, at, skipValue(bytes, at)) : undefined;
}

/** Neighbouring instances mostly repeat their lists to the byte, so the last one read is tried first. */
export function repeatedListReader<T>(interpret: (list: Slice) => T): (source: Source, start: number) => T {
  const lastIn = new WeakMap<Source, { list: Slice; value: T }>();
  return (source, start) => {
    const last = lastIn.get(source);
    if (last && repeatsAt(last.list, source, start)) return last.value;
    const list = { source, start, end: skipValue(source.bytes, start) };
    const value = interpret(list);
    lastIn.set(source, { list, value });
    return value;
  };
}

const NONE: readonly string[] = [];

const readDependencies = repeatedListReader(({ source: { bytes }, start }): readonly string[] => {
  const names: string[] = [];
  walkItems(bytes, start, (at) => {
    const end = skipValue(bytes, at);
    if (bytes[at] === QUOTE) names.push(decodeString(bytes, at, end));
    return end;
  });
  return names;
});

export function dependenciesOf(instance: Instance): readonly string[] {
  const { edits, source, dependenciesAt } = instance;
  if (edits && "dependencies" in edits) return (edits.dependencies as readonly string[] | undefined) ?? NONE;
  return source.bytes[dependenciesAt] === OPEN_ARRAY ? readDependencies(source, dependenciesAt) : NONE;
}
