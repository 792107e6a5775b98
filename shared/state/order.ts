// Terraform has two orders: one for files and one for `state list`. Both compare text as UTF-8 bytes.
import { memoByObject } from "../memo.ts";
import { type InstanceKey, moduleSteps, type ResourceAddress } from "./address.ts";
import type { Instance } from "./document.ts";

/** UTF-16 puts surrogates below U+E000; UTF-8 puts them last. */
const utf8Rank = (unit: number): number => (unit >= 0xe000 ? unit - 0x800 : unit >= 0xd800 ? unit + 0x2000 : unit);

export function compareText(a: string, b: string): number {
  if (a === b) return 0;
  for (let index = 0; index < a.length && index < b.length; index++) {
    const left = a.charCodeAt(index);
    const right = b.charCodeAt(index);
    if (left !== right) return utf8Rank(left) - utf8Rank(right);
  }
  return a.length - b.length;
}

export const keyKind = (key: InstanceKey): number => (key === undefined ? 0 : typeof key === "number" ? 1 : 2);

function compareKeys(a: InstanceKey, b: InstanceKey): number {
  if (typeof a === "number" && typeof b === "number") return a - b;
  return typeof a === "string" && typeof b === "string" ? compareText(a, b) : keyKind(a) - keyKind(b);
}

export const compareInstances = (a: Instance, b: Instance): number =>
  compareKeys(a.key, b.key) || compareText(a.deposed ?? "", b.deposed ?? "");

function areInOrder(instances: readonly Instance[]): boolean {
  for (let at = 1; at < instances.length; at++)
    if (compareInstances(instances[at - 1] as Instance, instances[at] as Instance) >= 0) return false;
  return true;
}

const sorted = memoByObject((instances: readonly Instance[]) => instances.toSorted(compareInstances));

/** Nearly every resource is stored so already. */
export const inOrder = (instances: readonly Instance[]): readonly Instance[] =>
  areInOrder(instances) ? instances : sorted(instances);

/** The first object whose key, and deposed key, another has too. */
export const repeatedObject = (instances: readonly Instance[]): Instance | undefined =>
  areInOrder(instances)
    ? undefined
    : sorted(instances).find(
        (instance, at, all) => at > 0 && compareInstances(instance, all[at - 1] as Instance) === 0,
      );

export const compareNames = (a: ResourceAddress, b: ResourceAddress): number =>
  compareText(a.type, b.type) || compareText(a.name, b.name);

const compareInModule = (a: ResourceAddress, b: ResourceAddress): number =>
  compareText(a.mode, b.mode) || compareNames(a, b);

export const compareInFile = (a: ResourceAddress, b: ResourceAddress): number =>
  compareText(a.module, b.module) || compareInModule(a, b);

export function compareModules(a: string, b: string): number {
  if (a === b) return 0;
  const left = moduleSteps(a) ?? [];
  const right = moduleSteps(b) ?? [];
  if (left.length !== right.length) return left.length - right.length;
  for (const [index, step] of left.entries()) {
    const order = compareText(step.name, right[index]?.name ?? "") || compareKeys(step.key, right[index]?.key);
    if (order !== 0) return order;
  }
  return 0;
}

export function inListingOrder<T extends ResourceAddress>(resources: readonly T[]): T[] {
  const byModule = new Map<string, T[]>();
  for (const resource of resources) byModule.getOrInsertComputed(resource.module, () => []).push(resource);
  return [...byModule].sort(([a], [b]) => compareModules(a, b)).flatMap(([, inside]) => inside.sort(compareInModule));
}

/** Puts additions where Terraform would, without reordering what is kept, even if someone left that unsorted. */
export function insertSorted<T>(kept: readonly T[], added: readonly T[], compare: (a: T, b: T) => number): T[] {
  const merged: T[] = [];
  let next = 0;
  for (const item of added.toSorted(compare)) {
    let low = next;
    for (let high = kept.length; low < high;) {
      const middle = (low + high) >>> 1;
      if (compare(kept[middle] as T, item) < 0) low = middle + 1;
      else high = middle;
    }
    while (next < low) merged.push(kept[next++] as T);
    merged.push(item);
  }
  return merged.concat(kept.slice(next));
}
