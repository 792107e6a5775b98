import { FailureError, fail } from "../../../shared/failure.ts";
import { MAX_STATE_BYTES } from "../stores/store.ts";
import { argumentsFor, type Cli, environmentFor, isWrapped } from "./cli.ts";
import { classifyFailure } from "./failures.ts";

export interface RunOptions {
  workspace?: string;
  input?: Uint8Array;
  /** Interrupts it, as Ctrl+C would. */
  signal?: AbortSignal;
}

export async function shownWorkspace(cli: Cli, folder: string, leading: string[], workspace?: string): Promise<string> {
  const output = await execute(cli, folder, [...leading, "workspace", "show"], { workspace });
  return output.toString().trim().split("\n").at(-1) ?? "";
}

export async function expectWorkspace(cli: Cli, folder: string, workspace: string | undefined): Promise<void> {
  if (workspace === undefined || !isWrapped(cli)) return;
  const shown = await shownWorkspace(cli, folder, [], workspace);
  if (shown !== workspace)
    fail(
      "refused",
      `This root's command selects the workspace ${shown}, not ${workspace}. Stop it setting TF_WORKSPACE.`,
    );
}

export async function run(cli: Cli, folder: string, args: string[], options: RunOptions = {}): Promise<Buffer> {
  await expectWorkspace(cli, folder, options.workspace);
  return execute(cli, folder, args, options);
}

/** Returns standard output. No shell is involved. */
async function execute(
  cli: Cli,
  folder: string,
  args: string[],
  { workspace, input, signal }: RunOptions,
): Promise<Buffer> {
  const { execa } = await import("execa");
  const startedAt = Date.now();
  const result = await execa(cli.command[0], argumentsFor(cli, args), {
    cwd: cli.folder ?? folder,
    extendEnv: false,
    env: environmentFor(cli, workspace),
    input: input ?? "",
    encoding: "buffer",
    stripFinalNewline: false,
    maxBuffer: MAX_STATE_BYTES,
    cancelSignal: signal,
    killSignal: "SIGINT",
    reject: false,
  });
  signal?.throwIfAborted();
  if (result.failed)
    throw new FailureError(
      classifyFailure(cli, args, Buffer.from(result.stderr ?? "").toString() || String(result.code ?? ""), startedAt),
    );
  return Buffer.from(result.stdout.buffer, result.stdout.byteOffset, result.stdout.length);
}
