// Translates formats 1 to 3 for browsing only. Writing one takes the real CLI's upgrade.
import { fail } from "../failure.ts";
import { formatResource, joinModule, type ResourceAddress } from "./address.ts";

interface LegacyObject {
  id?: string;
  attributes?: Record<string, string> | null;
  meta?: { schema_version?: string | number } | null;
  tainted?: boolean;
}

interface LegacyResource {
  provider?: string;
  depends_on?: string[] | null;
  primary?: LegacyObject | null;
  deposed?: LegacyObject[] | null;
}

interface LegacyModule {
  path: string[];
  outputs?: Record<string, string | { value: unknown; sensitive?: boolean }> | null;
  resources?: Record<string, LegacyResource> | null;
}

interface LegacyState {
  version: number;
  terraform_version?: string;
  serial?: number;
  lineage?: string;
  backend?: { type?: string } | null;
  modules?: LegacyModule[] | null;
}

interface Block extends ResourceAddress {
  provider: string;
  instances: object[];
}

function translateObject(object: LegacyObject, dependencies: string[]): object {
  return {
    status: object.tainted ? "tainted" : undefined,
    schema_version: Number(object.meta?.schema_version) || 0,
    attributes_flat: { ...(object.id ? { id: object.id } : {}), ...object.attributes },
    dependencies: dependencies.length > 0 ? dependencies : undefined,
  };
}

function translateResources({ path, resources }: LegacyModule, blocks: Map<string, Block>): void {
  const module = path
    .slice(1)
    .map((name) => `module.${name}`)
    .join(".");
  for (const [legacyKey, resource] of Object.entries(resources ?? {})) {
    const [, data, type, name, index] = /^(data\.)?([^.]+)\.([^.]+)(?:\.(\d+))?$/.exec(legacyKey) ?? [];
    if (!type || !name)
      fail("unreadable", `"${legacyKey}" is not a resource name of the form TYPE.NAME or TYPE.NAME.N.`);
    const address: ResourceAddress = { module, mode: data ? "data" : "managed", type, name };
    const named = resource.provider || type.replace(/_.*/, "");
    const provider = named.includes("provider.") ? named : `provider.${named}`;
    const { instances } = blocks.getOrInsertComputed(formatResource(address), () => ({
      ...address,
      provider,
      instances: [],
    }));

    const key = index === undefined ? undefined : Number(index);
    const dependencies = (resource.depends_on ?? [])
      .filter((dependency) => !dependency.startsWith("module."))
      .map((dependency) => joinModule(module, dependency.replace(/\.(\*|\d+)$/, "")));
    if (resource.primary) instances.push({ index_key: key, ...translateObject(resource.primary, dependencies) });
    for (const [position, object] of (resource.deposed ?? []).entries()) {
      const deposed = (position + 1).toString(16).padStart(8, "0");
      instances.push({ index_key: key, deposed, ...translateObject(object, dependencies) });
    }
  }
}

function translate(state: LegacyState): object {
  const modules = state.modules ?? [];
  const blocks = new Map<string, Block>();
  for (const module of modules) translateResources(module, blocks);
  const outputs = Object.entries(modules.find(({ path }) => path.length === 1)?.outputs ?? {}).map(([name, output]) => [
    name,
    typeof output === "string" ? { value: output } : { value: output.value, sensitive: output.sensitive },
  ]);
  return {
    version: 4,
    terraform_version: state.terraform_version,
    serial: state.serial,
    lineage: state.lineage,
    outputs: Object.fromEntries(outputs),
    resources: [...blocks.values()],
  };
}

export function translateLegacy(text: string): { translation: string; backend: string | undefined } {
  const state: LegacyState = JSON.parse(text);
  if (!state.backend && state.modules === undefined && state.serial === undefined) {
    fail("unreadable", `This JSON says "version": ${state.version} but has no "modules", so it is not a state.`);
  }
  try {
    return { translation: JSON.stringify(translate(state)), backend: state.backend?.type };
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    fail("unreadable", `This format-${state.version} state has a module or resource of the wrong shape.`);
  }
}
