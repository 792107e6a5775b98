import type { Action } from "../../changes/change.ts";
import { withoutKeys } from "../../state/address.ts";
import type { Resource, StateDocument } from "../../state/document.ts";
import {
  describeProvider,
  formatProvider,
  parseProvider,
  providerSource,
  registryFor,
  TERRAFORM_REGISTRY,
  TOFU_REGISTRY,
} from "../../state/provider.ts";
import { readResource } from "../../state/read-resource.ts";
import { objectSuffix } from "../../state/target.ts";
import { isConfigured } from "../../view/code.ts";
import { plural } from "../../words.ts";
import { type Problem, type Surroundings, staging } from "../problem.ts";
import { wholeOf } from "./addresses.ts";

/** Providers that have always been HashiCorp's, so that their namespace is no guess. */
const HASHICORP =
  /^(archive|aws|azuread|azurerm|cloudinit|consul|dns|external|google|google-beta|helm|http|kubernetes|local|nomad|null|random|template|tfe|time|tls|vault)$/;

const pointing = (resources: readonly Resource[], provider: string) => (): Action[] =>
  resources.map((resource) => ({ kind: "set-provider", target: wholeOf(resource), provider }));

function* repeatedBlocks({ resources, stored }: StateDocument): Generator<Problem> {
  for (const resource of stored.repeats.size > 0 ? resources : []) {
    const blocks = stored.repeats.get(resource);
    const providers = [...new Set(blocks?.map(({ source, start }) => readResource(source, start).provider))];
    if (!blocks) continue;
    const agree = providers.length === 1;
    // Blocks that repeat an instance are not harmless, and the repair of that joins them.
    if (agree && new Set(resource.instances.map(objectSuffix)).size < resource.instances.length) continue;
    yield {
      kind: "duplicate-resource",
      severity: agree ? "note" : "warning",
      title: `${resource.address} is listed in ${blocks.length} blocks`,
      detail: agree
        ? "Terraform joins them, so this is harmless."
        : "They name different provider configurations, and Terraform silently applies the last to all of them.",
      target: wholeOf(resource),
      repairs: providers.map((provider) =>
        staging(`Join them under ${describeProvider(provider)}`, pointing([resource], provider)),
      ),
    };
  }
}

function unreadable(text: string, users: readonly Resource[], all: readonly Resource[], registry: string): Problem {
  const keyless = text.replace(/^(.*?)(provider[.[].*)$/, (_, module, rest) => withoutKeys(module) + rest);
  const family = (resource: Resource): string => resource.type.replace(/_.*/, "");
  const [first] = users as [Resource];
  const relatives = all
    .filter((other) => family(other) === family(first) && parseProvider(other.provider))
    .map(({ provider }) => provider);
  const usual =
    family(first) === "terraform" ? "terraform.io/builtin/terraform" : `${registry}/hashicorp/${family(first)}`;
  const isCertain = parseProvider(keyless) !== undefined;
  const options = isCertain
    ? [keyless]
    : [...new Set(relatives.length > 0 ? relatives : [`provider["${usual}"]`])].slice(0, 3);
  return {
    kind: "unreadable-provider",
    severity: "error",
    title: `${users.length > 1 ? plural(users.length, "resource has", "resources have") : `${first.address} has`} ${text ? "an unreadable" : "no"} provider address`,
    detail: "Terraform silently drops such a resource, and would create it anew.",
    target: wholeOf(first),
    repairs: options.map((provider) =>
      staging(`Use ${describeProvider(provider)}`, pointing(users, provider), isCertain),
    ),
  };
}

function* sourceProblems(
  source: string,
  sources: readonly string[],
  { terraformVersion, resources }: StateDocument,
  { cli }: Surroundings,
): Generator<Problem> {
  const [host, namespace, type = ""] = source.split("/");
  const registry = registryFor(cli, sources);
  const replacing = (to: string, automatic: boolean) => [
    staging(`Replace it with ${to}`, () => [{ kind: "replace-provider", from: source, to }], automatic),
  ];
  if (namespace === "-") {
    // Terraform 0.12 knew only `provider.aws`, and `-/aws` is how later ones respell that.
    const isOfItsTime =
      /^0\.([0-9]|1[0-2])\./.test(terraformVersion) &&
      cli !== "tofu" &&
      !resources.some(({ provider }) => provider.includes("/-/"));
    const inUse = sources.filter((other) => other.endsWith(`/${type}`) && !other.includes("/-/"));
    const usual = HASHICORP.test(type) ? ["hashicorp"] : [type, "hashicorp"];
    const options = inUse.length > 0 ? inUse : usual.map((owner) => `${registry}/${owner}/${type}`);
    const isCertain = !isOfItsTime && options.length === 1 && options[0] === `${registry}/hashicorp/${type}`;
    const detail = `Terraform 0.14 and later cannot install it, and OpenTofu may not load the state at all.${options.length > 1 ? " Its new address must be the source in your required_providers; Replace provider takes any other." : ""}`;
    yield {
      kind: "legacy-provider",
      severity: isOfItsTime ? "note" : "warning",
      title: `The provider ${type} has a legacy address`,
      detail,
      repairs: options.flatMap((to) => replacing(to, isCertain)),
    };
  } else if (host === TOFU_REGISTRY && cli !== "tofu") {
    const detail = "That is right for OpenTofu. Terraform takes it for another provider, and cannot install it.";
    yield {
      kind: "foreign-registry",
      severity: cli ? "warning" : "note",
      title: `${namespace}/${type} comes from OpenTofu's registry`,
      detail,
      repairs: replacing(`${TERRAFORM_REGISTRY}/${namespace}/${type}`, false),
    };
  }
}

export function* providerProblems(document: StateDocument, surroundings: Surroundings): Generator<Problem> {
  const { resources } = document;
  const { code, cli } = surroundings;
  const groups = new Map<string, Resource[]>();
  for (const resource of resources)
    groups
      .getOrInsertComputed(
        parseProvider(resource.provider)
          ? resource.provider
          : `${resource.provider}\n${resource.type.replace(/_.*/, "")}`,
        () => [],
      )
      .push(resource);
  const sources = [...new Set([...groups.keys()].filter(parseProvider).map(providerSource))];
  const registry = registryFor(cli, sources);

  yield* repeatedBlocks(document);
  for (const source of sources) yield* sourceProblems(source, sources, document, surroundings);
  for (const users of groups.values()) {
    const [first] = users as [Resource];
    const provider = parseProvider(first.provider);
    if (!provider) yield unreadable(first.provider, users, resources, registry);
    else if (code?.resources.size && (provider.module || provider.alias) && !isConfigured(code, provider)) {
      yield {
        kind: "provider-gone",
        severity: "error",
        title: `The code no longer configures ${describeProvider(first.provider)}${provider.module && ` in ${provider.module.slice(0, -1)}`}`,
        detail: `Every plan fails while ${users.length > 1 ? plural(users.length, "resource names", "resources name") : `${first.address} names`} it. The default configuration will do only if it reaches the same account and region.`,
        target: wholeOf(first),
        repairs: [
          staging(
            "Use the default configuration",
            pointing(users, formatProvider({ ...provider, module: "", alias: "" })),
          ),
          staging("Forget them", () => users.map((resource) => ({ kind: "forget", target: wholeOf(resource) }))),
        ],
      };
    }
  }
}
