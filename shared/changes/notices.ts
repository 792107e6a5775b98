// Results that Terraform allows without a word, and that users seldom mean.
import { sameProvider } from "../state/content.ts";
import type { Resource } from "../state/document.ts";
import { keyKind } from "../state/order.ts";
import { describeProvider } from "../state/provider.ts";
import type { Effect } from "./outcome.ts";

const KEY_KINDS = ["no key", "number keys", "string keys"];

function mixedKeys({ address, instances }: Resource): string[] {
  const kinds = new Set(instances.map(({ key }) => keyKind(key)));
  if (kinds.size < 2) return [];
  const named = KEY_KINDS.filter((_, kind) => kinds.has(kind)).join(" and ");
  return [
    `${address} would mix instances with ${named}. Code can have only one kind, so a run would destroy the rest.`,
  ];
}

function providerChange(from: string, { address, provider }: Resource): string {
  const [was, becomes] =
    describeProvider(from) === describeProvider(provider) ? [from, provider] : [from, provider].map(describeProvider);
  return `Joining ${address} changes the provider from ${was} to ${becomes}, which may be another account or region.`;
}

export function noticesOf(effects: readonly Effect[]): string[] {
  const notices = new Set<string>();
  const joined = new Set<Resource>();
  for (const { kind, after, formerProvider } of effects) {
    if (!after) continue;
    if (kind !== "changed") joined.add(after.resource);
    if (formerProvider && !sameProvider(formerProvider, after.resource.provider)) {
      notices.add(providerChange(formerProvider, after.resource));
    }
  }
  return [...notices, ...[...joined].flatMap(mixedKeys)];
}
