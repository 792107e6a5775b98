#!/usr/bin/env node
import { parseArgs } from "node:util";
import { setFlagsFromString } from "node:v8";
import { engines, version } from "../../package.json";
import { type FailureCode, fail, toFailure } from "../../shared/failure.ts";
import { describeLock } from "../../shared/words.ts";
import type { Options, Subcommand } from "./subcommand.ts";

const USAGE = `Usage:
  statecraft [PATH…]                 open folders or state files in the window
  statecraft list STATE              print every instance's address
  statecraft output STATE [NAME…]    print outputs as JSON; sensitive ones only when named
  statecraft check PATH              find problems in a state file, or in every state under a folder
  statecraft pull ROOT FILE          copy a state to a file, if that loses nothing
  statecraft push ROOT FILE          copy a file to a state, if that loses nothing
  statecraft merge LOCAL REMOTE --out FILE
                                     merge two forks of a state, or name the conflicts
  statecraft migrate FILE            run a tfmigrate file: all of its actions, or none

STATE is a state file, a root's folder, or kubernetes:CONTEXT/NAMESPACE/CONFIGMAP.

Options:
  --workspace NAME       which workspace of a root; the selected one by default
  --cli terraform|tofu   which CLI reads a remote state, where the root does not say
  --fix, --json          check: make the repairs that need no decision; print JSON
  --error FILE           check: also explain what Terraform printed (- for standard input)
  --force                push: overwrite even if that loses something
  --plaintext            pull, merge, migrate: store what is encrypted in plain text
  --dry-run              migrate: check and plan, but write nothing
  --base FILE            merge: the version from which both sides forked

Exit status: 0 done, 1 findings, conflicts or a refusal, 2 bad usage or unreadable input.`;

const SUBCOMMANDS = new Map<string, () => Promise<Subcommand>>([
  ["list", async () => (await import("./read.ts")).list],
  ["output", async () => (await import("./read.ts")).output],
  ["pull", async () => (await import("./transfer.ts")).pull],
  ["push", async () => (await import("./transfer.ts")).push],
  ["migrate", async () => (await import("./migrate.ts")).migrate],
  ["check", async () => (await import("./check.ts")).check],
  ["merge", async () => (await import("./transfer.ts")).merge],
]);

const REFUSALS: FailureCode[] = [
  "refused",
  "occupied",
  "locked",
  "changed",
  "interrupted",
  "key-unavailable",
  "exposure",
];

const ADVICE: Partial<Record<FailureCode, string>> = {
  "cli-unclear": "Name it with --cli terraform or --cli tofu.",
  exposure: "Nothing was written. To accept that, add --plaintext.",
};

async function run(): Promise<number> {
  // npm only warns of an old Node, on which a command could stop halfway.
  if (Number.parseInt(process.versions.node, 10) < Number(engines.node.replace(">=", "")))
    fail("system", `Statecraft needs Node ${engines.node}, and this is ${process.versions.node}.`);
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      workspace: { type: "string" },
      cli: { type: "string" },
      force: { type: "boolean" },
      "dry-run": { type: "boolean" },
      plaintext: { type: "boolean" },
      json: { type: "boolean" },
      fix: { type: "boolean" },
      error: { type: "string" },
      base: { type: "string" },
      out: { type: "string" },
      help: { type: "boolean", short: "h" },
      version: { type: "boolean", short: "v" },
    },
  });
  if (values.help || values.version) {
    console.log(values.help ? USAGE : version);
    return 0;
  }
  const [name = "", ...operands] = positionals;
  const subcommand = await SUBCOMMANDS.get(name)?.();
  const stray = Object.keys(values).find((option) => !subcommand?.options.includes(option as keyof Options));
  if (stray) fail("bad-request", `--${stray} does not apply here. See statecraft --help.`);
  if (!subcommand) return (await import("./window.ts")).openWindow(positionals);

  const [fewest, most] = subcommand.operands;
  if (operands.length < fewest || operands.length > most) fail("bad-request", `Usage: statecraft ${subcommand.usage}`);
  if (values.cli !== undefined && values.cli !== "terraform" && values.cli !== "tofu")
    fail("bad-request", "--cli is terraform or tofu.");
  // Node waits while V8 optimises the HCL parser, which only pays for megabytes of code.
  setFlagsFromString("--wasm-tiering-budget=100000000");
  return subcommand.run(operands, values as Options);
}

// A reader such as `head` may stop listening early.
process.stdout.on("error", () => {});

function report(error: unknown): number {
  const { code, message, lock } = toFailure(error);
  const advice = ADVICE[code] ?? (lock && describeLock(lock));
  console.error(advice ? `${message} ${advice}` : message);
  return REFUSALS.includes(code) ? 1 : 2;
}

// Node exits with 0 when nothing is left to wait for, even if the work has not finished.
process.exitCode = 2;
void run()
  .catch(report)
  .then((status) => {
    process.exitCode = status;
  });
