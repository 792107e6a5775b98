import { hostname } from "node:os";
import { stripVTControlCharacters } from "node:util";
import type { Failure, LockHolder } from "../../../shared/failure.ts";
import type { Cli } from "./runner.ts";

const LONGEST_QUOTE = 1200;

function lockHolder(text: string): LockHolder {
  const field = (name: string): string | undefined => new RegExp(`^ *${name}: +(.+)$`, "m").exec(text)?.[1]?.trim();
  const id = /already locked:\s+ID=(\S+)/.exec(text)?.[1] ?? field("ID");
  // Some versions and backends print the caller's own details under "Lock Info".
  const isOurOwn =
    id !== field("ID") ||
    (/^(state-push|workspace-delete)$/.test(field("Operation") ?? "") && field("Who")?.endsWith(`@${hostname()}`));
  if (isOurOwn) return { id: id === field("ID") ? undefined : id };
  return {
    id,
    who: field("Who"),
    operation: field("Operation"),
    created: field("Created")?.replace(/ ([\d:.]+) ([+-]\d{4}).*/, "T$1$2"),
  };
}

/** From the first error on, without the credentials that an address in it may carry. */
function quote(text: string): string {
  const fromError = text.slice(Math.max(0, text.search(/^(Error|Failed)/m)));
  return fromError
    .replace(/(:\/\/)[^\s/@]+@/g, "$1")
    .replace(/(:\/\/[^\s?"]+)\?[^\s"]+/g, "$1")
    .replace(/^ +\d+: .*\n/gm, "")
    .replace(/\n{2,}/g, "\n")
    .trim()
    .slice(0, LONGEST_QUOTE);
}

export function classifyFailure({ kind }: Cli, args: readonly string[], stderr: string): Failure {
  const text = stripVTControlCharacters(stderr).replace(/^[│╷╵] ?/gm, "");
  if (/Error acquiring the state lock/.test(text) && /Lock Info|already locked/.test(text)) {
    return { code: "locked", message: "The state is locked.", lock: lockHolder(text) };
  }
  if (/cannot (import state|overwrite existing state)/i.test(text)) {
    return { code: "changed", message: "Someone else wrote the state just now." };
  }
  if (
    args[0] !== "init" &&
    /initialization required|Module not installed|plugins are not installed|Inconsistent dependency lock/i.test(text)
  ) {
    return { code: "init-required", message: `This root needs \`${kind} init\` before its state can be read.` };
  }
  const command = args.filter((arg) => !arg.startsWith("-")).join(" ");
  return { code: "cli-failed", message: `\`${kind} ${command}\` failed.\n${quote(text)}` };
}
