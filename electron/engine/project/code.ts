// Reads what a root and its modules declare.
import { join, relative, resolve } from "node:path";
import type { CodeBlock } from "../../../shared/api/plans.ts";
import { formatResource, joinModule, type ResourceAddress, withoutKeys } from "../../../shared/state/address.ts";
import type { Code } from "../../../shared/view/code.ts";
import { listFolder, readText } from "../files.ts";
import { blocksOfFolder } from "./blocks.ts";
import { isLocalSource } from "./configuration.ts";
import type { Block } from "./hcl.ts";
import type { Setup } from "./setup.ts";

/** Each installed module's folder, by its call path such as `network.subnets`. */
export async function installedModules({ workingFolder, dataFolder }: Setup): Promise<Map<string, string>> {
  try {
    const { Modules } = JSON.parse((await readText(join(dataFolder, "modules", "modules.json"))) ?? "");
    return new Map(Modules.map(({ Key, Dir }: { Key: string; Dir: string }) => [Key, resolve(workingFolder, Dir)]));
  } catch {
    return new Map();
  }
}

interface Folder {
  blocks: (Block & { file: string })[];
  /** With a syntax error, blocks may be missing. */
  isWhole: boolean;
}

async function readFolder(root: string, path: string): Promise<Folder> {
  const folder: Folder = { blocks: [], isWhole: true };
  for await (const { name, blocks, errorLine } of blocksOfFolder(path, await listFolder(path), /\w/)) {
    folder.isWhole &&= errorLine === undefined;
    for (const block of blocks) folder.blocks.push({ ...block, file: relative(root, join(path, name)) });
  }
  return folder;
}

/** A provider's type by its local name, where `required_providers` makes them differ. */
function providerTypes(blocks: readonly Block[]): Map<string, string> {
  const required = blocks
    .filter(({ type }) => type === "terraform")
    .flatMap((block) => block.blocks.filter(({ type }) => type === "required_providers"));
  return new Map(
    required
      .flatMap(({ sources }) => [...sources])
      .map(([name, text]) => [name, /source"?\s*[=:]\s*"(?:[^"]*\/)?([^"/]+)"/.exec(text)?.[1] ?? name]),
  );
}

/** `undefined` where the root's own files cannot be read whole, since then nothing can be said to be missing. */
export async function readCode(setup: Setup): Promise<Code | undefined> {
  const installed = await installedModules(setup);
  const folders = new Map<string, Folder>();
  const resources = new Map<string, CodeBlock & ResourceAddress>();
  const unjudged: string[] = [];
  const providers = new Set<string>();

  const visit = async (path: string, module: string, callers: readonly string[]): Promise<boolean> => {
    const folder =
      folders.get(path) ?? (await readFolder(setup.workingFolder, path).catch(() => ({ blocks: [], isWhole: false })));
    folders.set(path, folder);
    const types = providerTypes(folder.blocks);
    for (const type of types.values()) providers.add(type);
    for (const { type, labels, attributes, sources, file, line, text } of folder.blocks) {
      const [first = "", name = ""] = labels;
      if (type === "resource" || type === "data") {
        const address: ResourceAddress = { module, mode: type === "data" ? "data" : "managed", type: first, name };
        // An override comes later, and is only a fragment.
        if (!resources.has(formatResource(address)))
          resources.set(formatResource(address), { ...address, file, line, text });
        providers.add(first.replace(/_.*/, ""));
      } else if (type === "provider") {
        const alias = attributes.get("alias");
        providers.add(joinModule(module, (types.get(first) ?? first) + (alias ? `.${alias}` : "")));
      } else if (type === "moved" || type === "removed" || type === "import") {
        for (const end of [sources.get("from"), sources.get("to")])
          if (end) unjudged.push(joinModule(module, withoutKeys(end).replace(/\[.*/, "")));
      } else if (type === "module" && sources.has("source")) {
        const child = joinModule(module, `module.${first}`);
        const source = attributes.get("source");
        const childPath = isLocalSource(source)
          ? resolve(path, source)
          : installed.get(child.replace(/(^|\.)module\./g, "$1"));
        const isRead =
          childPath && !callers.includes(childPath) && (await visit(childPath, child, [...callers, childPath]));
        if (!isRead) unjudged.push(child);
      }
    }
    return folder.isWhole && (module === "" || folder.blocks.length > 0);
  };
  return (await visit(setup.workingFolder, "", [setup.workingFolder])) ? { resources, unjudged, providers } : undefined;
}

export const declaresAnything = (code: Code | undefined): code is Code =>
  Boolean(code?.resources.size || code?.unjudged.length);
