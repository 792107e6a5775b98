// What a folder's configuration files say about its backend and the modules that it calls.
import { resolve } from "node:path";
import { fail } from "../../../shared/failure.ts";
import { encryptsState } from "../terraform/encryption.ts";
import { blocksOfFolder } from "./blocks.ts";
import type { Block, Value } from "./hcl.ts";

export interface Configuration {
  backend?: Pick<Block, "type" | "attributes">;
  /** What its `encryption` block says of the state, if anything. */
  encrypts?: boolean;
  /** Folders that it calls as modules. */
  calls: string[];
  /** Has `.tofu` files or an `encryption` block. */
  needsTofu: boolean;
}

export const isLocalSource = (source: Value): source is string =>
  typeof source === "string" && /^\.\.?[/\\]/.test(source);

const settingsOf = ({ attributes, blocks }: Block): Map<string, Value> =>
  new Map([...attributes, ...blocks.map(({ type, attributes }) => [type, Object.fromEntries(attributes)] as const)]);

export async function readConfiguration(folder: string, names: readonly string[]): Promise<Configuration> {
  const configuration: Configuration = {
    calls: [],
    needsTofu: names.some((name) => /^[^.].*\.tofu(\.json)?$/.test(name)),
  };
  for await (const file of blocksOfFolder(folder, names, /\b(backend|cloud|module|encryption)\b/)) {
    const declaresBackend = file.blocks.some(({ blocks }) =>
      blocks.some(({ type }) => type === "backend" || type === "cloud"),
    );
    if (file.errorLine && !declaresBackend && /^[^#/\n]*\b(backend\s+"|cloud\s*\{)/m.test(file.text)) {
      fail(
        "unreadable",
        `${file.name} has a syntax error near line ${file.errorLine}, which hides this root's backend.`,
      );
    }
    for (const { type, attributes, blocks } of file.blocks) {
      const source = attributes.get("source");
      if (type === "module" && isLocalSource(source)) configuration.calls.push(resolve(folder, source));
      for (const inner of type === "terraform" ? blocks : []) {
        if (inner.type === "backend" || inner.type === "cloud")
          configuration.backend = { type: inner.labels[0] ?? inner.type, attributes: settingsOf(inner) };
        if (inner.type !== "encryption") continue;
        configuration.needsTofu = true;
        const method =
          inner.blocks.find(({ type }) => type === "state")?.sources.get("method") ?? inner.sources.get("state");
        if (method) configuration.encrypts = encryptsState(`state { ${method}`);
      }
    }
  }
  return configuration;
}
