import { join } from "node:path";
import { execa } from "execa";
import { pluginFolder } from "../../scripts/set-up/clis.ts";
import type { CliKind } from "../../shared/api/overview.ts";

export const CLIS: CliKind[] = ["terraform", "tofu"];

const QUIET = { TF_IN_AUTOMATION: "1", TF_CLI_ARGS: "-no-color", CHECKPOINT_DISABLE: "1" };

export const tryCli = (cli: CliKind, cwd: string, ...args: string[]) =>
  execa(cli, args, { cwd, env: QUIET, reject: false, stdin: "ignore" });

export async function runCli(cli: CliKind, cwd: string, ...args: string[]): Promise<string> {
  const { failed, stdout, stderr } = await tryCli(cli, cwd, ...args);
  if (failed) throw new Error(`${cli} ${args.join(" ")} failed:\n${stdout}\n${stderr}`);
  return stdout;
}

export const init = (cli: CliKind, root: string): Promise<string> =>
  runCli(cli, root, "init", `-plugin-dir=${pluginFolder}`);

export async function initAndApply(cli: CliKind, root: string): Promise<void> {
  await init(cli, root);
  await runCli(cli, root, "apply", "-auto-approve");
}

export const listed = async (cli: CliKind, root: string): Promise<string[]> =>
  (await runCli(cli, root, "state", "list")).split("\n").filter(Boolean);

export async function expectCleanPlan(cli: CliKind, root: string): Promise<void> {
  await init(cli, root);
  await runCli(cli, root, "plan", "-detailed-exitcode");
}

/** Leaves a real apply waiting at its prompt, where it holds the lock. */
export async function holdLock(cli: CliKind, cwd: string): Promise<(how?: "killed") => Promise<void>> {
  const apply = execa(cli, ["apply", "-destroy"], { cwd, env: QUIET, reject: false });
  await new Promise<void>((resolve) =>
    apply.stdout.on("data", (text) => String(text).includes("Enter a value") && resolve()),
  );
  return async (how) => {
    if (how) apply.kill("SIGKILL");
    else apply.stdin.end("no\n");
    await apply;
  };
}

/** The built command line, on plain Node with no display. */
export const statecraftWith =
  <Output extends "pipe" | "ignore">(stdout: Output) =>
  (home: string, cwd: string, ...args: string[]) =>
    execa(process.execPath, [join(import.meta.dirname, "../../out/main/cli.cjs"), ...args], {
      cwd,
      stdout,
      reject: false,
      env: { STATECRAFT_HOME: home, STATECRAFT_KEY_STORE: "file", DISPLAY: "", WAYLAND_DISPLAY: "" },
    });

export const statecraft = statecraftWith("pipe");

/** Configuration for built-in resources, which need no provider. */
export const dataResources = (...names: string[]): string =>
  names.map((name) => `resource "terraform_data" "${name}" {\n  input = "${name}"\n}\n`).join("");
