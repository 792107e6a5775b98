import type { TextPair } from "../api/review.ts";
import { objectFinder } from "../reconcile/diff.ts";
import type { IsCopy } from "../secrets/copies.ts";
import type { Content } from "../state/document.ts";
import { compareText } from "../state/order.ts";
import { formatTarget, objectTarget } from "../state/target.ts";
import { objectPair, outputPair } from "./differences.ts";

/** Two whole states as masked text, each entry under its address and in the same order, so that they line up. */
export function wholePair(left: Content, right: Content, isCopy: IsCopy): TextPair {
  const targets = [...left.resources, ...right.resources].flatMap((resource) =>
    resource.instances.map((instance) => objectTarget(resource, instance)),
  );
  const pairs = new Map<string, TextPair>();
  for (const [address, target] of new Map(targets.map((target) => [formatTarget(target), target]))) {
    pairs.set(address, objectPair(objectFinder(left)(target), objectFinder(right)(target), isCopy));
  }
  for (const name of new Set([...left.outputs.keys(), ...right.outputs.keys()])) {
    pairs.set(`output.${name}`, outputPair(name, left.outputs.get(name), right.outputs.get(name), isCopy));
  }
  const sorted = [...pairs].sort(([a], [b]) => compareText(a, b));
  const print = (side: keyof TextPair): string =>
    sorted.flatMap(([address, pair]) => (pair[side] ? [`// ${address}\n${pair[side]}\n`] : [])).join("\n");
  return { left: print("left"), right: print("right") };
}
