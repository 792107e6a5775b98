// Git merges by line. Where a branch removed a resource, it may line up two different ones and splice them outside any marker.
import { memoByObject } from "../../memo.ts";
import { addressOfObject } from "../../reconcile/tracks.ts";
import { identityOf } from "../../state/content.ts";
import type { Resource, StateDocument } from "../../state/document.ts";
import { keyKind } from "../../state/order.ts";
import { objectSuffix } from "../../state/target.ts";
import type { Recovery } from "./recover.ts";
import { objectsOf } from "./salvage-repair.ts";

const hasOddKeys = ({ instances }: Resource): boolean =>
  new Set(instances.map(objectSuffix)).size < instances.length ||
  new Set(instances.map(({ key }) => keyKind(key))).size > 1;

/** Whether versions rebuilt from one text hold what Terraform would not have written, or disagree on an object's address. */
function lookSpliced(versions: readonly StateDocument[]): boolean {
  const addresses = new Map<string, string>();
  for (const { resources, stored } of versions) {
    if (stored.repeats.size > 0 || resources.some(hasOddKeys)) return true;
    for (const object of objectsOf(resources)) {
      const [identity, address] = [identityOf(object), addressOfObject(object)];
      if (identity && (addresses.get(identity) ?? address) !== address) return true;
      if (identity) addresses.set(identity, address);
    }
  }
  return false;
}

export const spliceWarning = memoByObject(({ document, other, layers }: Recovery): string | undefined => {
  if (!other || layers.includes("two-documents")) return undefined;
  return lookSpliced([document, other.document, ...(other.base ? [other.base] : [])])
    ? "An object repeats, or changes address, in these versions. Unless it was moved, git has spliced different resources together outside its markers. Check the result, or merge the branches' own files with statecraft merge."
    : undefined;
});
