// Writes made-up AWS resources as state files.
import { createHash } from "node:crypto";
import { formatResource, type InstanceAddress, parseAddress } from "../../../shared/state/address.ts";
import { compareInFile } from "../../../shared/state/order.ts";

export interface SampleObject {
  attributes: Record<string, unknown>;
  needs?: string[];
  sensitive?: string;
  tainted?: boolean;
  deposed?: string;
}

/** By address. A list is a current object and its deposed one. */
export type SampleObjects = Record<string, SampleObject | SampleObject[]>;

export const madeUp = (seed: string, length: number): string =>
  createHash("sha256").update(seed).digest("hex").slice(0, length);

export function stateText(
  lineageSeed: string,
  serial: number,
  objects: SampleObjects,
  outputs: Record<string, string> = {},
): string {
  const resources = new Map<string, InstanceAddress & { provider: string; instances: object[] }>();
  for (const [text, value] of Object.entries(objects)) {
    const { key, ...address } = parseAddress(text) as InstanceAddress;
    const resource = resources.get(formatResource(address)) ?? {
      ...address,
      provider: 'provider["registry.terraform.io/hashicorp/aws"]',
      instances: [],
    };
    resources.set(formatResource(address), resource);
    for (const { attributes, needs, sensitive, tainted, deposed } of [value].flat()) {
      resource.instances.push({
        index_key: key,
        status: tainted ? "tainted" : undefined,
        deposed,
        schema_version: 1,
        attributes: Object.fromEntries(Object.entries(attributes).sort(([a], [b]) => (a < b ? -1 : 1))),
        sensitive_attributes: sensitive ? [[{ type: "get_attr", value: sensitive }]] : [],
        dependencies: needs,
      });
    }
  }
  const state = {
    version: 4,
    terraform_version: "1.9.8",
    serial,
    lineage: madeUp(lineageSeed, 32).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-"),
    outputs: Object.fromEntries(
      Object.entries(outputs).map(([name, value]) => [
        name,
        { value, type: "string", sensitive: name.endsWith("password") || undefined },
      ]),
    ),
    resources: [...resources.values()]
      .sort(compareInFile)
      .map((resource) => ({ ...resource, module: resource.module || undefined })),
    check_results: null,
  };
  return `${JSON.stringify(state, null, 2)}\n`;
}
