// A CLI as a root has it set up, and the environment and arguments that it is given.
import { basename } from "node:path";
import type { CliKind } from "../../../shared/api/overview.ts";

export interface Cli {
  kind: CliKind;
  /** The program, after any wrapper. */
  command: [string, ...string[]];
  env?: Record<string, string | undefined>;
  /** Where the wrapper is known to run any program: how it does so, and the program that it runs for us. */
  wrapping?: { runner: [string, ...string[]]; program: string };
  /** Where it runs, if not in the root's own folder. */
  folder?: string;
  isTerragrunt?: boolean;
  /** For a unit: `terragrunt run`, which init, plan and apply go through for the sake of its hooks and arguments. */
  forRuns?: Cli;
  /** What the root's own code or environment says of state encryption, if anything. */
  encrypts?: boolean;
  /** OpenTofu lets variables decide a backend or a key, and then needs them for every command. */
  earlyVariables?: string[];
}

/** These could add -force or -lock=false to our commands, make an init migrate state, or copy state into a log. */
const isUnsafe = ([name, value = ""]: [string, string | undefined]): boolean =>
  /^(TF_CLI_ARGS(_state.*|_workspace.*|_force_unlock)?|TF_LOG.*|TF_WORKSPACE)$/.test(name) ||
  (name === "TF_CLI_ARGS_init" && /force-copy|migrate-state/.test(value));

export function environmentFor(cli: Cli, workspace: string | undefined): NodeJS.ProcessEnv {
  const inherited = Object.entries({ ...process.env, ...cli.env }).filter((variable) => !isUnsafe(variable));
  return {
    ...Object.fromEntries(inherited),
    TF_WORKSPACE: workspace,
    TF_INPUT: "0",
    TF_IN_AUTOMATION: "1",
    CHECKPOINT_DISABLE: "1",
  };
}

/** These would have a plan look at less than everything, or at something else. */
const NARROWING =
  /(^|\s)["']?--?((target|exclude|replace)(-file)?(=|\s+)(\\.|'[^']*'|"[^"]*"|\S)+|(refresh|destroy)\S*)/g;

/** For work outside the user's folder, where their data folder, backend arguments and targets must not follow. */
export const isolated = (cli: Cli): Cli => ({
  ...cli,
  folder: undefined,
  env: {
    ...cli.env,
    TF_DATA_DIR: undefined,
    TF_CLI_ARGS_init: undefined,
    TF_CLI_ARGS_plan: (cli.env?.TF_CLI_ARGS_plan ?? process.env.TF_CLI_ARGS_plan)?.replace(NARROWING, " "),
  },
});

/** On Windows, a search of the PATH finds `terraform.EXE`. */
export const isPlainCli = (program: string): boolean => /^(terraform|tofu)(\.exe)?$/i.test(basename(program));

/** A wrapper has the last word on the environment. */
export const isWrapped = ({ command }: Cli): boolean => command.length > 1 || !isPlainCli(command[0]);

export function argumentsFor({ command, earlyVariables = [] }: Cli, args: readonly string[]): string[] {
  const at = args.findIndex((word) => !word.startsWith("-"));
  const words = { state: 2, workspace: 2, init: 1, show: 1, providers: 1, apply: 1, "force-unlock": 1 }[args[at] ?? ""];
  const takesThem = words && args[at + 1] !== "show";
  return [...command.slice(1), ...(takesThem ? args.toSpliced(at + words, 0, ...earlyVariables) : args)];
}
