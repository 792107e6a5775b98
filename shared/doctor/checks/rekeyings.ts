// Ways to finish a move from `count` to `for_each` that stopped half way, learnt from the instances that have moved.
import { possibleKeys } from "../../changes/rekey.ts";
import { copiesIn } from "../../secrets/copies.ts";
import { formatKey, type InstanceKey } from "../../state/address.ts";
import type { Instance, Resource, StateDocument } from "../../state/document.ts";
import { addressOf } from "../../state/target.ts";
import { type Repair, staging } from "../problem.ts";

const MOST_OFFERED = 3;
const MOST_NAMED = 3;

function rekeying(resource: Resource, instances: readonly Instance[], keys: readonly InstanceKey[]): Repair {
  const named = instances
    .slice(0, MOST_NAMED)
    .map(({ key }, at) => `${formatKey(key) || "the one without a key"} to ${formatKey(keys[at])}`);
  return staging(`Rename ${named.join(", ")}${instances.length > MOST_NAMED ? ", and so on" : ""}`, () =>
    instances.map(({ key }, at) => ({
      kind: "move",
      target: { scope: "instance", ...addressOf(resource), key },
      toState: "",
      to: { ...addressOf(resource), key: keys[at] },
    })),
  );
}

export function rekeyings(document: StateDocument, resource: Resource): Repair[] {
  const current = resource.instances.filter(({ deposed }) => !deposed);
  const moved = current.filter(({ key }) => typeof key === "string");
  const left = current.filter(({ key }) => typeof key !== "string");
  const [sample] = moved;
  if (!sample)
    return [
      rekeying(
        resource,
        left.filter(({ key }) => key === undefined),
        [0],
      ),
    ];

  const valuesOf = (instance: Instance): Map<string, string> => possibleKeys(instance, copiesIn(document));
  const [movedValues, leftValues] = [moved.map(valuesOf), left.map(valuesOf)];
  const taken = new Set(moved.map(({ key }) => key));
  const options = new Map<string, string[]>();
  for (const [path, value] of valuesOf(sample)) {
    const at = value.lastIndexOf(String(sample.key));
    if (at === -1) continue;
    const [before, after] = [value.slice(0, at), value.slice(at + String(sample.key).length)];
    const keyIn = (values: Map<string, string>): string => {
      const text = values.get(path) ?? "";
      return text.startsWith(before) && text.endsWith(after)
        ? text.slice(before.length, text.length - after.length)
        : "";
    };
    const keys = leftValues.map(keyIn);
    const areFree = new Set(keys.filter((key) => key !== "" && !taken.has(key))).size === left.length;
    if (areFree && movedValues.every((values, position) => keyIn(values) === moved[position]?.key))
      options.set(JSON.stringify(keys), keys);
  }
  return [...options.values()].slice(0, MOST_OFFERED).map((keys) => rekeying(resource, left, keys));
}
