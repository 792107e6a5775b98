// Two states are compared by address, so an object that shares its address with another would go unseen, and be lost.
import { fail } from "../failure.ts";
import { sameObject } from "../state/content.ts";
import type { Content, Instance } from "../state/document.ts";
import { areInOrder } from "../state/order.ts";
import { objectSuffix } from "../state/target.ts";

/** Refuses a state that lists different objects at one address. */
export function expectNoRivals(label: string, content: Content | undefined): void {
  for (const resource of content?.resources ?? []) {
    if (areInOrder(resource.instances)) continue;
    const met = new Map<string, Instance>();
    for (const instance of resource.instances) {
      const suffix = objectSuffix(instance);
      const rival = met.get(suffix);
      if (rival && !sameObject({ resource, instance }, { resource, instance: rival }))
        fail("refused", `${label} lists different objects as ${resource.address}${suffix}. Repair that first.`);
      met.set(suffix, instance);
    }
  }
}
