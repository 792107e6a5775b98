// Compares a state with what its root's code declares, with no plan and no CLI.
import type { CodeBlock } from "../api/plans.ts";
import type { StateId } from "../changes/change.ts";
import type { Effect } from "../changes/outcome.ts";
import { memoByObject } from "../memo.ts";
import { formatResource, type ResourceAddress, withoutKeys } from "../state/address.ts";
import type { Resource } from "../state/document.ts";
import { describeProvider, type ProviderAddress, parseProvider } from "../state/provider.ts";

export interface Code {
  /** By address without keys. */
  resources: ReadonlyMap<string, CodeBlock & ResourceAddress>;
  /** Addresses about which nothing can be said: modules that are not installed, and ends of `moved` and like blocks. */
  unjudged: readonly string[];
  /** Such as `aws`, `aws.west` or `module.m.aws`, by the provider's type rather than its local name. */
  providers: ReadonlySet<string>;
}

const unjudgedIn = memoByObject(({ unjudged }: Code) => new Set(unjudged));

function isUnjudged(code: Code, name: string): boolean {
  for (let end = name.length; end > 0 && code.unjudged.length > 0; end = name.lastIndexOf(".", end - 1)) {
    if (unjudgedIn(code).has(name.slice(0, end))) return true;
  }
  return false;
}

export function isOnlyInState(code: Code, { address }: Resource): boolean {
  const name = withoutKeys(address);
  return !code.resources.has(name) && !isUnjudged(code, name);
}

/** Each is placed in the first instance of its module that the state has. Data sources are left out: a run just reads them. */
export function onlyInCode(code: Code, resources: readonly Resource[]): (ResourceAddress & { address: string })[] {
  const tracked = new Set(resources.map(({ address }) => withoutKeys(address)));
  const modules = new Map(resources.toReversed().map(({ module }) => [withoutKeys(module), module]));
  return [...code.resources]
    .filter(([name, { mode }]) => mode === "managed" && !tracked.has(name) && !isUnjudged(code, name))
    .map(([, { module, mode, type, name }]) => {
      const placed = { module: modules.get(module) ?? module, mode, type, name };
      return { ...placed, address: formatResource(placed) };
    });
}

export const isConfigured = (code: Code, { module, source, alias }: ProviderAddress): boolean =>
  isUnjudged(code, module) || code.providers.has(module + source.replace(/.*\//, "") + alias);

/** Providers that what arrives in `state` needs, and that its code does not configure. */
export function missingProviders(code: Code, state: StateId, effects: readonly Effect[]): string[] {
  const arriving = effects.flatMap(({ before, after }) =>
    after?.state === state && before?.state !== state ? [after.resource.provider] : [],
  );
  return [...new Set(arriving)]
    .filter((text) => {
      const provider = parseProvider(text);
      return provider && !provider.source.startsWith("terraform.io/builtin/") && !isConfigured(code, provider);
    })
    .map(describeProvider);
}
