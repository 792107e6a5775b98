import { homeFolder } from "../engine/data/home.ts";
import { openVault, type Vault } from "../engine/data/vault.ts";
import type { Locator } from "../engine/project/open-workspace.ts";

export interface Options extends Locator {
  force?: boolean;
  plaintext?: boolean;
  json?: boolean;
  fix?: boolean;
  error?: string;
  "dry-run"?: boolean;
  base?: string;
  out?: string;
}

export interface Subcommand {
  usage: string;
  operands: [fewest: number, most: number];
  options: (keyof Options)[];
  /** Returns the exit status. */
  run(operands: string[], options: Options): Promise<number>;
}

export const vault: Vault = openVault(homeFolder());

export function print(lines: readonly string[]): void {
  if (lines.length > 0) process.stdout.write(`${lines.join("\n")}\n`);
}
