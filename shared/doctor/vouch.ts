import { withoutKeys } from "../state/address.ts";
import type { StateObject } from "../state/content.ts";
import type { Content } from "../state/document.ts";
import { resourcesByAddress } from "../state/document.ts";
import type { Code } from "../view/code.ts";

/**
 * With no ancestor, an object that one version lacks was either added to the other or destroyed in this one.
 * The code settles that for a whole resource, but not for one more instance of it, since `count` is not evaluated.
 */
export const isVouchedFor = (code: Code | undefined, { resource, instance }: StateObject, lacking: Content): boolean =>
  resource.mode === "data" ||
  (code?.resources.has(withoutKeys(resource.address)) === true &&
    !instance.deposed &&
    !resourcesByAddress(lacking.resources).has(resource.address));
