import type { CliKind } from "../../../shared/api/overview.ts";
import { FailureError } from "../../../shared/failure.ts";
import { MAX_STATE_BYTES } from "../stores/store.ts";
import { classifyFailure } from "./failures.ts";

export interface Cli {
  kind: CliKind;
  path: string;
}

export interface RunOptions {
  workspace?: string;
  input?: Uint8Array;
  /** Runs without the user's choice of data folder, for work outside their project. */
  isolated?: boolean;
}

/** These could add -force or -lock=false to our commands, or copy state into a log. */
const UNSAFE_VARIABLE = /^(TF_CLI_ARGS(_state.*|_workspace.*)?|TF_LOG.*|TF_WORKSPACE)$/;

/** Returns standard output. No shell is involved. */
export async function run(
  cli: Cli,
  folder: string,
  args: string[],
  { workspace, input, isolated }: RunOptions = {},
): Promise<Buffer> {
  const { execa } = await import("execa");
  const inherited = Object.entries(process.env).filter(
    ([name]) => !UNSAFE_VARIABLE.test(name) && !(isolated && name === "TF_DATA_DIR"),
  );
  const result = await execa(cli.path, args, {
    cwd: folder,
    extendEnv: false,
    env: {
      ...Object.fromEntries(inherited),
      TF_WORKSPACE: workspace,
      TF_INPUT: "0",
      TF_IN_AUTOMATION: "1",
      CHECKPOINT_DISABLE: "1",
    },
    input: input ?? "",
    encoding: "buffer",
    stripFinalNewline: false,
    maxBuffer: MAX_STATE_BYTES,
    reject: false,
  });
  if (result.failed)
    throw new FailureError(
      classifyFailure(cli, args, Buffer.from(result.stderr ?? "").toString() || String(result.code ?? "")),
    );
  return Buffer.from(result.stdout.buffer, result.stdout.byteOffset, result.stdout.length);
}
