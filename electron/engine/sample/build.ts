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

const COMPUTED = /^(id|arn|.*_id|public_ip|password|user_data|policy)$/;

/** A root's code for these objects, with each module in a folder of its own. */
export function codeFiles(root: string, about: string, objects: SampleObjects): Record<string, string> {
  const blocks = new Map<string, Map<string, string>>();
  for (const [text, value] of Object.entries(objects)) {
    const { module, mode, type, name, key } = parseAddress(text) as InstanceAddress;
    const plain = Object.entries([value].flat()[0]?.attributes ?? {}).filter(
      ([attribute, item]) => typeof item !== "object" && !COMPUTED.test(attribute),
    );
    const repetition = typeof key === "number" ? ["count = var.copies"] : ["for_each = var.names"];
    const lines =
      key === undefined
        ? mode === "data"
          ? []
          : plain.map(([attribute, item]) => `${attribute} = ${JSON.stringify(item)}`)
        : repetition;
    const block = `${mode === "data" ? "data" : "resource"} "${type}" "${name}" {\n${lines.map((line) => `  ${line}\n`).join("")}}\n`;
    blocks.getOrInsertComputed(module.replace("module.", ""), () => new Map()).set(`${type}.${name}`, block);
  }
  const textOf = (module: string): string => [...(blocks.get(module)?.values() ?? [])].join("\n");
  const modules = [...blocks.keys()].filter(Boolean);
  const calls = modules.map((module) => `module "${module}" {\n  source = "./modules/${module}"\n}\n`);
  const main = [
    `# ${about}\n# This is a sample: none of it exists.\n`,
    'provider "aws" {\n  region = "eu-west-1"\n}\n',
    ...calls,
    textOf(""),
  ].join("\n");
  return Object.fromEntries([
    [`${root}/main.tf`, main],
    ...modules.map((module) => [`${root}/modules/${module}/main.tf`, textOf(module)]),
  ]);
}
