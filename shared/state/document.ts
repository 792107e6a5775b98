// A document is its bytes plus an index. All of it is immutable; an edit makes a new document that shares the rest.
import type { Slice } from "../json/slice.ts";
import { memoByObject } from "../memo.ts";
import { type InstanceKey, type ResourceAddress, withoutKeys } from "./address.ts";

/** One entry of `instances`: a current or a deposed object. The slice is its JSON as read. */
export interface Instance extends Slice {
  key: InstanceKey;
  deposed: string | undefined;
  tainted: boolean;
  /** Only with OpenTofu's provider `for_each`. */
  provider: string | undefined;
  /** Where these members' values start in the source, or -1. */
  attributesAt: number;
  attributesEnd: number;
  sensitiveAt: number;
  identityAt: number;
  dependenciesAt: number;
  /** Members to rewrite when the JSON is next needed; `undefined` removes one. */
  edits: Readonly<Record<string, unknown>> | undefined;
}

export interface Resource extends ResourceAddress {
  address: string;
  provider: string;
  instances: readonly Instance[];
  /** How it was read; absent from a resource that a change created. */
  stored?: StoredResource;
}

export interface StoredResource extends Slice {
  module: string;
  name: string;
  provider: string | undefined;
  instances: readonly Instance[];
  instanceList: Slice | undefined;
}

export interface Header {
  serial: number;
  lineage: string;
  terraformVersion: string;
}

export interface Content {
  resources: readonly Resource[];
  /** Each output's `{value, type, sensitive}` object, by name. */
  outputs: ReadonlyMap<string, Slice>;
}

export interface StateDocument extends Header, Content {
  /** Formats 1 to 3 are indexed through a format-4 translation, and cannot be written. */
  format: number;
  /** Set for a file that Terraform reads as an empty state although it is something else. */
  notAState?: string;
  /** Set for what was recovered from a damaged file: the fingerprint of that file. */
  damage?: string;
  checksCleared?: boolean;
  stored: StoredDocument;
}

export interface StoredDocument extends Slice, Header, Content {
  resourceList: Slice | undefined;
  outputList: Slice | undefined;
  checkList: Slice | undefined;
  /** The blocks of each resource that the file lists more than once. */
  repeats: ReadonlyMap<Resource, readonly Slice[]>;
}

export const CURRENT_FORMAT = 4;

/** How many levels down each part stands in a file. */
export const DEPTH = { list: 1, output: 2, resource: 2, instanceList: 3, instance: 4 } as const;

export const resourcesByAddress = memoByObject((resources: readonly Resource[]): ReadonlyMap<string, Resource> => {
  const byAddress = new Map<string, Resource>();
  for (const resource of resources) byAddress.set(resource.address, resource);
  return byAddress;
});

/** By the name that the code and dependencies use, which has no module keys. */
export const resourcesByName = memoByObject((resources: readonly Resource[]): ReadonlyMap<string, Resource[]> => {
  const byName = new Map<string, Resource[]>();
  for (const resource of resources) byName.getOrInsertComputed(withoutKeys(resource.address), () => []).push(resource);
  return byName;
});

export const countInstances = memoByObject((resources: readonly Resource[]): number =>
  resources.reduce((total, resource) => total + resource.instances.length, 0),
);

export const isEmpty = ({ resources, outputs }: Content): boolean =>
  countInstances(resources) === 0 && outputs.size === 0;
