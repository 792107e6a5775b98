import { QUOTE, skipValue } from "../json/scanner.ts";
import type { Source } from "../json/slice.ts";
import { decode } from "../json/text.ts";
import { formatResource, type InstanceKey, moduleSteps, normalModule } from "./address.ts";
import type { Instance, Resource, StoredResource } from "./document.ts";
import { badField, INSTANCE_FIELDS, isNull, RESOURCE_FIELDS, readFields, readList, readText } from "./fields.ts";
import { beyondLimit, DEEPEST_MODULE, LONGEST_NAME, MOST_ENTRIES } from "./limits.ts";
import { withoutProviderKey } from "./provider.ts";

function readName(bytes: Uint8Array, at: number, end: number, field: string): string {
  if (bytes[at] === QUOTE && end - at - 2 > LONGEST_NAME) beyondLimit(`A "${field}"`, LONGEST_NAME, "bytes");
  return readText(bytes, at, end, field);
}

function readModule(text: string): string {
  if (text.length > DEEPEST_MODULE && (moduleSteps(text)?.length ?? 0) > DEEPEST_MODULE)
    beyondLimit("A module", DEEPEST_MODULE, "levels");
  return normalModule(text);
}

export const tooManyEntries = (): never => beyondLimit("This state", MOST_ENTRIES, "resources and instances");

function readKey(bytes: Uint8Array, at: number, end: number): InstanceKey {
  if (bytes[at] === QUOTE) return readName(bytes, at, end, "index_key");
  if (isNull(bytes, at)) return undefined;
  if (end === at + 1) return (bytes[at] as number) - 0x30;
  const key = Math.trunc(Number(decode(bytes, at, end)));
  return Number.isSafeInteger(key) ? key : badField(bytes, at, '"index_key"', "a number or a string");
}

export function readInstance(source: Source, start: number): Instance {
  const { bytes } = source;
  const instance: Instance = {
    source,
    start,
    end: start,
    key: undefined,
    deposed: undefined,
    tainted: false,
    provider: undefined,
    attributesAt: -1,
    attributesEnd: -1,
    sensitiveAt: -1,
    identityAt: -1,
    dependenciesAt: -1,
    edits: undefined,
  };
  instance.end = readFields(bytes, start, "an instance", INSTANCE_FIELDS, (name, at) => {
    const end = skipValue(bytes, at);
    if (name === "attributes" || (name === "attributes_flat" && instance.attributesAt === -1)) {
      instance.attributesAt = at;
      instance.attributesEnd = end;
    } else if (name === "sensitive_attributes") instance.sensitiveAt = at;
    else if (name === "dependencies") instance.dependenciesAt = at;
    else if (name === "identity") instance.identityAt = at;
    else if (name === "index_key") instance.key = readKey(bytes, at, end);
    else if (name === "deposed") instance.deposed = readText(bytes, at, end, name) || undefined;
    else if (name === "provider") instance.provider = readName(bytes, at, end, name) || undefined;
    else if (name === "status") {
      const status = readText(bytes, at, end, name);
      if (status && status !== "tainted") badField(bytes, at, '"status"', '"tainted" or absent');
      instance.tainted = status === "tainted";
    }
    return end;
  });
  return instance;
}

export type ReadResource = Resource & { stored: StoredResource };

const NONE: readonly Instance[] = [];

export function readResource(source: Source, start: number): ReadResource {
  const { bytes } = source;
  const stored: StoredResource = {
    source,
    start,
    end: start,
    module: "",
    name: "",
    provider: undefined,
    instances: NONE,
    instanceList: undefined,
  };
  let mode = "";
  let type = "";
  stored.end = readFields(bytes, start, "a resource", RESOURCE_FIELDS, (name, at) => {
    if (name === "instances") {
      const instances: Instance[] = [];
      const end = readList(bytes, at, name, (instanceAt) => {
        const instance = readInstance(source, instanceAt);
        if (instances.push(instance) > MOST_ENTRIES) tooManyEntries();
        return instance.end;
      });
      // A list that has grown keeps room for more, which would be a fifth of the index.
      stored.instances = instances.slice();
      stored.instanceList = { source, start: at, end };
      return end;
    }
    const end = skipValue(bytes, at);
    if (name === "mode") mode = readText(bytes, at, end, name);
    else if (name === "type") type = readName(bytes, at, end, name);
    else if (name === "name") stored.name = readName(bytes, at, end, name);
    else if (name === "module") stored.module = readModule(readName(bytes, at, end, name));
    else if (name === "provider") stored.provider = readName(bytes, at, end, name);
    return end;
  });
  if (mode !== "managed" && mode !== "data") badField(bytes, start, 'a resource\'s "mode"', '"managed" or "data"');

  const { module, name, instances } = stored;
  const provider = stored.provider || withoutProviderKey(instances[0]?.provider ?? "");
  return {
    module,
    mode,
    type,
    name,
    address: formatResource({ module, mode, type, name }),
    provider,
    instances,
    stored,
  };
}
