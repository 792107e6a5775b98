import { formatKey } from "./address.ts";
import type { StateDocument } from "./document.ts";
import { inListingOrder, inOrder } from "./order.ts";

/** The lines that `terraform state list` prints. */
export function listAddresses({ resources }: StateDocument): string[] {
  const lines: string[] = [];
  for (const { address, instances } of inListingOrder(resources)) {
    const sorted = inOrder(instances);
    sorted.forEach(({ key }, at) => {
      if (at === 0 || key !== sorted[at - 1]?.key) lines.push(address + formatKey(key));
    });
  }
  return lines;
}
