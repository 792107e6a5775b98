// Small states for tests, written from a map of addresses.
import { concat } from "../../shared/json/slice.ts";
import { decode, encode } from "../../shared/json/text.ts";
import { formatResource, type InstanceAddress, parseAddress } from "../../shared/state/address.ts";
import type { StateDocument } from "../../shared/state/document.ts";
import { stringAttribute } from "../../shared/state/instance.ts";
import { compareInFile } from "../../shared/state/order.ts";
import { readState } from "../../shared/state/read.ts";
import { objectSuffix, type Target } from "../../shared/state/target.ts";
import { writeState } from "../../shared/state/write.ts";

export const PROVIDER = 'provider["registry.terraform.io/hashicorp/null"]';

/** An ID alone, or an instance's fields. `resourceProvider` goes on its resource. */
type Spec = string | ({ attributes?: object; resourceProvider?: string } & Record<string, unknown>);

/** An address may end in ` (deposed KEY)`. */
export type Specs = Record<string, Spec>;

interface Header {
  serial?: number;
  lineage?: string;
  outputs?: Record<string, string | object>;
}

export function stateText(specs: Specs, { serial = 1, lineage = "lineage-1", outputs = {} }: Header = {}): string {
  const resources = new Map<string, InstanceAddress & { provider: string; instances: object[] }>();
  for (const [text, spec] of Object.entries(specs)) {
    const [, plain = text, deposed] = /^(.*) \(deposed (\w+)\)$/s.exec(text) ?? [];
    const { key, ...address } = parseAddress(plain) as InstanceAddress;
    const { resourceProvider = PROVIDER, ...fields } = typeof spec === "string" ? { attributes: { id: spec } } : spec;
    const resource = resources.get(formatResource(address)) ?? {
      ...address,
      provider: resourceProvider,
      instances: [],
    };
    resource.instances.push({
      index_key: key,
      status: fields.status,
      deposed,
      schema_version: 0,
      attributes: {},
      sensitive_attributes: [],
      ...fields,
    });
    resources.set(formatResource(address), resource);
  }
  const state = {
    version: 4,
    terraform_version: "1.5.7",
    serial,
    lineage,
    outputs: Object.fromEntries(
      Object.entries(outputs).map(([name, value]) => [
        name,
        typeof value === "string" ? { value, type: "string" } : value,
      ]),
    ),
    resources: [...resources.values()]
      .sort(compareInFile)
      .map((resource) => ({ ...resource, module: resource.module || undefined })),
    check_results: null,
  };
  return `${JSON.stringify(state, null, 2)}\n`;
}

export const parse = (text: string): StateDocument => readState(encode(text));

export const stateOf = (specs: Specs, header?: Header): StateDocument => parse(stateText(specs, header));

export const print = (document: StateDocument): string => decode(concat(writeState(document)));

/** Each object's ID by its address, as read back from the bytes that would be written. */
export function idsOf(state: StateDocument | string): Record<string, string | undefined> {
  const { resources } = parse(typeof state === "string" ? state : print(state));
  return Object.fromEntries(
    resources.flatMap(({ address, instances }) =>
      instances.map((instance) => [address + objectSuffix(instance), stringAttribute(instance, "id")]),
    ),
  );
}

/** A keyless address is an instance unless `whole` says that it is the resource. */
export function at(text: string, whole?: "resource"): Exclude<Target, { scope: "object" }> {
  const address = parseAddress(text);
  return address.type === undefined
    ? { scope: "module", module: address.module }
    : { ...address, scope: whole ?? "instance" };
}

export const FORMAT_3 = JSON.stringify(
  {
    version: 3,
    terraform_version: "0.11.14",
    serial: 9,
    lineage: "old-lineage",
    modules: [
      {
        path: ["root"],
        outputs: {
          region: { sensitive: false, type: "string", value: "eu-west-1" },
          key: { sensitive: true, type: "string", value: "old-secret" },
        },
        resources: Object.fromEntries(
          ["null_resource.a.0", "null_resource.a.1", "data.null_data_source.d"].map((name) => [
            name,
            {
              type: name.split(".").at(-2),
              depends_on: [],
              primary: { id: name, attributes: { id: name, "users.0.password": "flat-secret" } },
              provider: "provider.null",
            },
          ]),
        ),
      },
      {
        path: ["root", "m"],
        outputs: {},
        resources: {
          "null_resource.b": { type: "null_resource", primary: { id: "b", attributes: { id: "b" }, tainted: true } },
        },
      },
    ],
  },
  null,
  4,
);
