import { fail } from "../failure.ts";
import { memoByText } from "../memo.ts";

/** `module.a.provider["host/namespace/type"].alias["key"]`, of which only OpenTofu writes the key. */
export interface ProviderAddress {
  /** With its trailing dot. */
  module: string;
  source: string;
  /** With its leading dot. */
  alias: string;
  key: string;
}

export const TERRAFORM_REGISTRY = "registry.terraform.io";
export const TOFU_REGISTRY = "registry.opentofu.org";

const NAME = "[\\p{ID_Start}_][\\p{ID_Continue}-]*";
const ADDRESS = new RegExp(
  `^((?:module\\.${NAME}\\.)*)provider(?:\\["([^"]+)"\\]|\\.(${NAME}))(\\.${NAME})?(\\[(?:\\d+|".*")\\])?$`,
  "u",
);
const PART = "[\\p{L}\\p{N}]+(?:-[\\p{L}\\p{N}]+)*";
const SOURCE = new RegExp(`^(?:(?:([\\p{L}\\p{N}.-]+(?::\\d+)?)/)?(-|${PART})/)?(${PART})$`, "u");

function expandSource(text: string, registry: string): string | undefined {
  const [, host = registry, namespace = "hashicorp", type] = SOURCE.exec(text.toLowerCase()) ?? [];
  return type && `${host}/${namespace}/${type}`;
}

export const parseSource = (text: string, registry: string): string =>
  expandSource(text.trim(), registry) ??
  fail("bad-request", `${text.trim() || "Nothing"} is not a provider source: expected [HOST/]NAMESPACE/TYPE.`);

export const parseProvider = memoByText((text): ProviderAddress | undefined => {
  const [match, module = "", quoted, legacy, alias = "", key = ""] = ADDRESS.exec(text) ?? [];
  if (!match) return undefined;
  const legacySource = legacy === "terraform" ? "terraform.io/builtin/terraform" : `${TERRAFORM_REGISTRY}/-/${legacy}`;
  const source = quoted === undefined ? legacySource : expandSource(quoted, TERRAFORM_REGISTRY);
  return source ? { module, source, alias, key } : undefined;
});

/** Where a short name points: the registry of the root's CLI or, where that is unknown, of the providers in use. */
export const registryFor = (cli: "terraform" | "tofu" | undefined, sources: readonly string[]): string =>
  (cli ? cli === "tofu" : sources.some((source) => source.startsWith(TOFU_REGISTRY)))
    ? TOFU_REGISTRY
    : TERRAFORM_REGISTRY;

export const formatProvider = ({ module, source, alias, key }: ProviderAddress): string =>
  `${module}provider["${source}"]${alias}${key}`;

export const providerSource = (text: string): string => parseProvider(text)?.source ?? text;

export const providerKey = (text: string | undefined): string => (text && parseProvider(text)?.key) || "";

export const withoutProviderKey = (text: string): string => text.slice(0, text.length - providerKey(text).length);

/** `hashicorp/aws (west)`: short enough for a heading. */
export function describeProvider(text: string): string {
  const provider = parseProvider(text);
  if (!provider) return text || "no provider";
  const name = provider.source.replace(/^(registry\.terraform\.io|registry\.opentofu\.org|terraform\.io)\/(-\/)?/, "");
  return provider.alias ? `${name} (${provider.alias.slice(1)}${provider.key})` : name;
}
