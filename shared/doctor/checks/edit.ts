import type { Action } from "../../changes/change.ts";
import { numbered } from "../../changes/destination.ts";
import { putChange } from "../../changes/put-change.ts";
import { targetOf } from "../../reconcile/tracks.ts";
import { formatResource, type InstanceAddress } from "../../state/address.ts";
import type { StateObject } from "../../state/content.ts";
import { type Content, type Instance, resourcesByAddress } from "../../state/document.ts";
import { addressOf, type ObjectTarget } from "../../state/target.ts";

export const putting = (object: StateObject, instance: Instance, target: ObjectTarget = targetOf(object)): Action =>
  putChange("", target, { ...object, instance });

/** A free address beside this one, for an object that loses its place but must stay tracked. */
export function spareTarget({ resources }: Content, { resource }: StateObject, skip = 0): ObjectTarget {
  for (let number = 2 + skip; ; number++) {
    const spare = numbered(addressOf(resource), number) as InstanceAddress;
    if (!resourcesByAddress(resources).has(formatResource(spare))) return { scope: "object", ...spare };
  }
}
