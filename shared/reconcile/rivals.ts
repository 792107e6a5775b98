// Two states are compared by address, so an object that shares its address with another would go unseen, and be lost.
import { fail } from "../failure.ts";
import { sameObject } from "../state/content.ts";
import type { Content, Instance } from "../state/document.ts";
import { repeatedObject } from "../state/order.ts";
import { objectSuffix } from "../state/target.ts";

/** The addresses at which a state lists different objects. */
export function rivalAddresses(content: Content | undefined): string[] {
  const addresses = new Set<string>();
  for (const resource of content?.resources ?? []) {
    if (!repeatedObject(resource.instances)) continue;
    const met = new Map<string, Instance>();
    for (const instance of resource.instances) {
      const suffix = objectSuffix(instance);
      const rival = met.get(suffix);
      if (rival && !sameObject({ resource, instance }, { resource, instance: rival }))
        addresses.add(resource.address + suffix);
      met.set(suffix, instance);
    }
  }
  return [...addresses];
}

export function expectNoRivals(label: string, content: Content | undefined): void {
  const [address] = rivalAddresses(content);
  if (address) fail("refused", `${label} lists different objects as ${address}. Repair that first.`);
}

/** A past version cannot be repaired where it is. With `only`, the rest of it does not matter. */
export function expectNoPastRivals(label: string, past: Content, only?: ReadonlySet<string>): void {
  const address = rivalAddresses(past).find((rival) => only?.has(rival) ?? true);
  if (address)
    fail(
      "refused",
      `${label} lists different objects as ${address}. Export it from the history, and repair that file.`,
    );
}
