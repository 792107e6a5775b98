import { formatKey } from "./address.ts";
import type { StateDocument } from "./document.ts";
import { compareInListing, compareInstances } from "./order.ts";

/** The lines that `terraform state list` prints. */
export function listAddresses({ resources }: StateDocument): string[] {
  const lines: string[] = [];
  for (const { address, instances } of resources.toSorted(compareInListing)) {
    for (const { key } of instances.length > 1 ? instances.toSorted(compareInstances) : instances) {
      const line = address + formatKey(key);
      if (line !== lines.at(-1)) lines.push(line);
    }
  }
  return lines;
}
