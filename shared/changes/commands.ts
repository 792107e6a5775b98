// Reads addresses as Terraform's state commands do, which depends on what the state holds.
import { fail } from "../failure.ts";
import { formatResource, parseAddress } from "../state/address.ts";
import type { Target } from "../state/target.ts";
import type { Movable } from "./change.ts";
import { type Draft, headersOf, openResource } from "./draft.ts";

/** A keyless source is the instance if there is a keyless one, and otherwise the whole resource. */
export function moveSource(draft: Draft, text: string): Movable {
  const address = parseAddress(text);
  if (address.type === undefined) return { scope: "module", module: address.module };
  const isInstance = address.key !== undefined || openResource(draft, formatResource(address))?.objects.has(undefined);
  return { ...address, scope: isInstance ? "instance" : "resource" };
}

/** A keyless address covers every instance, of a module too. */
export function removalTargets(draft: Draft, text: string): Target[] {
  const address = parseAddress(text);
  if (address.type !== undefined) return [{ ...address, scope: address.key === undefined ? "resource" : "instance" }];
  const instances = headersOf(draft).flatMap(({ module }) => {
    const key = module.startsWith(address.module)
      ? /^(\[(\d+|"(?:[^"\\]|\\.)*")\])?(?=\.|$)/.exec(module.slice(address.module.length))
      : null;
    return key ? [address.module + key[0]] : [];
  });
  if (instances.length === 0) fail("not-found", `${text} is not in the state.`);
  return [...new Set(instances)].map((module) => ({ scope: "module", module }));
}
