// Moves by pattern, as tfmigrate's `xmv`: each `*` matches anything, and `$1` or `${1}` stands for what the first matched.
import { fail } from "../failure.ts";
import { formatKey, parentModule } from "../state/address.ts";
import type { Resource } from "../state/document.ts";
import { inListingOrder } from "../state/order.ts";
import { addressOf, formatTarget } from "../state/target.ts";
import type { Movable } from "./change.ts";

export interface Match {
  target: Movable;
  to: string;
}

/** Greedy like a regular expression, but in one pass from the right, so that no pattern can take long. */
function capturesOf(parts: readonly string[], text: string): string[] | undefined {
  const [first = "", ...rest] = parts;
  const last = rest.pop();
  if (last === undefined) return text === first ? [] : undefined;
  let end = text.length - last.length;
  if (end < first.length || !text.startsWith(first) || !text.endsWith(last)) return undefined;
  const captures: string[] = [];
  for (const part of rest.reverse()) {
    const at = end < part.length ? -1 : text.lastIndexOf(part, end - part.length);
    if (at < first.length) return undefined;
    captures.unshift(text.slice(at + part.length, end));
    end = at;
  }
  return [text.slice(first.length, end), ...captures];
}

/** An instance's address is tried first, then its resource's, then its modules'. */
export function matchPattern(resources: readonly Resource[], from: string, to: string): Match[] {
  const parts = from.trim().split("*");
  const expand = (captures: string[]): string =>
    to.replace(
      /\$(\d+)|\$\{(\d+)\}/g,
      (reference, bare, braced) =>
        captures[Number(bare ?? braced) - 1] ?? fail("bad-request", `${reference} has no * to stand for.`),
    );
  const matches = new Map<string, Match>();
  const tryTarget = (target: Movable, address: string): boolean => {
    const captures = capturesOf(parts, address);
    if (captures && !matches.has(address)) matches.set(address, { target, to: expand(captures) });
    return captures !== undefined;
  };

  for (const resource of inListingOrder(resources)) {
    const whole: Movable = { scope: "resource", ...addressOf(resource) };
    const matched = resource.instances.filter(({ key }) =>
      tryTarget({ ...whole, scope: "instance", key }, resource.address + formatKey(key)),
    );
    if (matched.length > 0 || tryTarget(whole, formatTarget(whole))) continue;
    let { module } = resource;
    while (module && !tryTarget({ scope: "module", module }, module)) module = parentModule(module);
  }
  return [...matches.values()];
}
