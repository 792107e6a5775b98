// Follows `sensitive_attributes` to the values that it marks.
import { OPEN_ARRAY, OPEN_OBJECT, skipValue } from "../json/scanner.ts";
import { textOf } from "../json/slice.ts";
import { findMember, walkItems } from "../json/walk.ts";
import type { Instance } from "../state/document.ts";
import { isNull } from "../state/fields.ts";
import { repeatedListReader } from "../state/instance.ts";

/** A name, a position, or `undefined` for a step that cannot be followed. */
type Step = string | number | undefined;

function toStep(step: { value?: unknown } | null): Step {
  const value = step?.value;
  const key = typeof value === "object" ? (value as { value?: unknown } | null)?.value : value;
  return typeof key === "string" || typeof key === "number" ? key : undefined;
}

const readPaths = repeatedListReader((paths): Step[][] =>
  (JSON.parse(textOf(paths)) as unknown[]).map((path) => (Array.isArray(path) ? path.map(toStep) : [undefined])),
);

function findItem(bytes: Uint8Array, start: number, position: number): number {
  let found = -1;
  let index = 0;
  walkItems(bytes, start, (at) => {
    if (index++ === position) found = at;
    return skipValue(bytes, at);
  });
  return found;
}

/** Where a path cannot be followed, all that lies beyond counts as marked. -1 means that there is no such value. */
function follow(bytes: Uint8Array, at: number, path: readonly Step[], depth: number): number {
  const step = path[depth];
  if (step === undefined || at === -1) return at;
  if (bytes[at] === OPEN_ARRAY)
    return typeof step === "number" ? follow(bytes, findItem(bytes, at, step), path, depth + 1) : at;
  if (bytes[at] !== OPEN_OBJECT) return at;
  // Paths do not mention the `{value, type}` around a value of no fixed type.
  const wrapped = depth > 0 ? findMember(bytes, at, "value") : -1;
  if (wrapped !== -1 && bytes[findMember(bytes, at, "type")] === OPEN_ARRAY) {
    const inside = follow(bytes, wrapped, path, depth);
    if (inside !== -1) return inside;
  }
  return follow(bytes, findMember(bytes, at, String(step)), path, depth + 1);
}

/** Where the marked values start in the instance's source. */
export function markedOffsets(instance: Instance): number[] {
  const { source, attributesAt, sensitiveAt } = instance;
  const { bytes } = source;
  if (sensitiveAt === -1 || attributesAt === -1 || isNull(bytes, sensitiveAt)) return [];
  if (bytes[sensitiveAt] !== OPEN_ARRAY) return [attributesAt];
  const offsets: number[] = [];
  for (const path of readPaths(source, sensitiveAt)) {
    const at = follow(bytes, attributesAt, path, 0);
    if (at !== -1) offsets.push(at);
  }
  return offsets;
}
