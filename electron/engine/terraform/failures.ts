import { hostname } from "node:os";
import { stripVTControlCharacters } from "node:util";
import type { Failure, FailureCode, LockHolder } from "../../../shared/failure.ts";
import type { Cli } from "./cli.ts";

const LONGEST_QUOTE = 1200;

const KNOWN: [FailureCode, RegExp, string][] = [
  [
    "cli-failed",
    /is a dependency of .* but detected no outputs/,
    "A dependency of this unit has no outputs. Apply it first, or give it mock_outputs.",
  ],
  [
    "credentials",
    /decryption failed for all provided methods|state file is encrypted and can not be read|Unable to fetch encryption key/i,
    "The state is encrypted, and tofu has no key that opens it. Give the root its key or passphrase, then retry.",
  ],
  [
    "unreadable",
    /could not be parsed as JSON|Invalid state file format|does not have a "version" attribute|Duplicate resource instance in state/,
    "The CLI cannot read the state.",
  ],
  [
    "variable-missing",
    /No value for required variable|Failed to read variables file/,
    "A variable has no value. Add a var file, or a TF_VAR_ variable, in the root's settings.",
  ],
  [
    "version-mismatch",
    /Unsupported (Terraform|OpenTofu) Core version|Incompatible module|created by Terraform v\S+, which is newer|state file uses format version/,
    "This root needs another version of its CLI. Name one in the root's settings.",
  ],
  [
    "credentials",
    /ExpiredToken|token (has |is )?expired|InvalidClientTokenId|No valid credential|InvalidAccessKeyId|SignatureDoesNotMatch|password authentication failed|Required token could not|refresh cached SSO|invalid_grant|default credentials|AADSTS\d|az login|requires auth|invalid auth|unauthorized|AccessDenied/i,
    "The credentials are missing, expired or refused. Sign in again, then retry.",
  ],
  [
    "init-required",
    /initialization required|initialization is required|Backend configuration (block has )?changed|Module not installed|Module (source|version requirements) ha|plugins are not installed|Inconsistent dependency lock|Failed to (query available|resolve) provider packages|Could not load plugin|Missing required provider/i,
    "This root needs init, for its backend, modules or providers.",
  ],
  [
    "unreachable",
    /connection (refused|reset)|i\/o timeout|handshake timeout|no such host|deadline exceeded|giving up after \d+ attempt|(status ?|response )code:? (429|5\d\d)|internal server error|service unavailable|bad gateway|: EOF\b/i,
    "The backend cannot be reached, or is failing.",
  ],
];

function lockHolder(text: string, startedAt: number): LockHolder {
  const field = (name: string): string | undefined => new RegExp(`^ *${name}: +(.+)$`, "m").exec(text)?.[1]?.trim();
  const id = /already locked:\s+ID=(\S+)/.exec(text)?.[1] ?? /\(lock ID:\s+"([^"]+)"/.exec(text)?.[1] ?? field("ID");
  const created = field("Created")?.replace(/ ([\d:.]+) ([+-]\d{4}).*/, "T$1$2");
  // Some versions and backends print the caller's own details under "Lock Info".
  const isOurOwn =
    id !== field("ID") || (field("Who")?.endsWith(`@${hostname()}`) && Date.parse(created ?? "") >= startedAt);
  if (isOurOwn) return { id: id === field("ID") ? undefined : id };
  return { id, who: field("Who"), operation: field("Operation"), created };
}

/** From the first error on, without the credentials that an address in it may carry. */
function quote(text: string): string {
  const fromError = text.slice(Math.max(0, text.search(/^(Error|Failed)/m)));
  return fromError
    .replace(/(-backend-config=\w+|-var[= ]\w+)=.*/g, "$1=…")
    .replace(/^(INFO|WARN)\S*.*\n/gm, "")
    .replace(/^ERRO\S* */gm, "")
    .replace(/(:\/\/)[^\s/@]+@/g, "$1")
    .replace(/(:\/\/[^\s?"]+)\?[^\s"]+/g, "$1")
    .replace(/^ *\d+: .*\n/gm, "")
    .replace(/\n{2,}/g, "\n")
    .trim()
    .slice(0, LONGEST_QUOTE);
}

export function classifyFailure(
  { kind, isTerragrunt }: Cli,
  args: readonly string[],
  stderr: string,
  startedAt: number,
): Failure {
  const text = stripVTControlCharacters(stderr).replace(/^[│╷╵] ?/gm, "");
  if (
    /Error acquiring the state lock|failed to lock (\w+ )?state/i.test(text) &&
    /Lock Info|already locked/.test(text)
  ) {
    return { code: "locked", message: "The state is locked.", lock: lockHolder(text, startedAt) };
  }
  if (/cannot (import state|overwrite existing state)/i.test(text)) {
    return { code: "changed", message: "Someone else wrote the state just now." };
  }
  const command =
    args[0] === "state" || args[0] === "workspace"
      ? args.slice(0, 2).join(" ")
      : args.find((arg) => !arg.startsWith("-"));
  const known = KNOWN.find(([, pattern]) => pattern.test(text.replace(/\s+/g, " ")));
  if (/Backend configuration (block has )?changed/.test(text) && (args[0] === "init" || isTerragrunt))
    return {
      code: "unreadable",
      message:
        "The backend has changed since the last init. Run `init -migrate-state` or `init -reconfigure` yourself, or change it back.",
    };
  // Only the user's own init fetches anything, so it cannot be its own remedy.
  if (!known || (known[0] === "init-required" && args[0] === "init"))
    return {
      code: "cli-failed",
      message: `\`${isTerragrunt ? "terragrunt" : kind} ${command}\` failed.\n${quote(text)}`,
    };
  return { code: known[0], message: `${known[2]}\n${quote(text)}` };
}
