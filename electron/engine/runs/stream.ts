// Runs the CLI in the user's own root, passing on its output as it comes.
import { spawn } from "node:child_process";
import { open, rm } from "node:fs/promises";
import { join } from "node:path";
import { StringDecoder } from "node:string_decoder";
import { setTimeout } from "node:timers/promises";
import { FailureError } from "../../../shared/failure.ts";
import { classifyFailure } from "../terraform/failures.ts";
import { argumentsFor, type Cli, environmentFor } from "../terraform/runner.ts";

const POLL_MS = 80;
const KEPT_FOR_FAILURE = 20_000;

export interface Stream {
  finished: Promise<void>;
  interrupt(): void;
  kill(): void;
  /** Types a line at its prompt. */
  answer(line: string): void;
}

/**
 * The output goes to a nameless file, not a pipe. If we died, a broken pipe would kill Terraform in mid-apply,
 * and lose what it had created.
 */
export async function stream(
  cli: Cli,
  { folder, workspace, isPrompting }: { folder: string; workspace: string | undefined; isPrompting?: boolean },
  args: string[],
  workFolder: string,
  onLine: (line: string) => void,
): Promise<Stream> {
  const path = join(workFolder, "output");
  const output = await open(path, "ax+", 0o600);
  await rm(path);
  const startedAt = Date.now();
  const isPosix = process.platform !== "win32";
  const child = spawn(cli.command[0], argumentsFor(cli, args), {
    cwd: cli.folder ?? folder,
    env: { ...environmentFor(cli, workspace), ...(isPrompting && { TF_INPUT: "1" }) },
    stdio: [isPrompting ? "pipe" : "ignore", output.fd, output.fd],
    detached: isPosix,
  });
  // It may exit before it has read an answer.
  child.stdin?.on("error", () => {});
  let status: number | undefined;
  const exited = new Promise<number | null>((resolve) =>
    child.once("exit", resolve).once("error", () => resolve(null)),
  ).then((code) => {
    status = code ?? 1;
  });

  async function follow(): Promise<void> {
    const decoder = new StringDecoder();
    const buffer = Buffer.alloc(1 << 16);
    let [position, unfinished, tail] = [0, "", ""];
    for (;;) {
      const isLast = status !== undefined;
      const { bytesRead } = await output.read(buffer, 0, buffer.length, position);
      position += bytesRead;
      const text = decoder.write(buffer.subarray(0, bytesRead));
      tail = (tail + text).slice(-KEPT_FOR_FAILURE);
      const lines = (unfinished + text).split(/\r?\n/);
      unfinished = lines.pop() ?? "";
      for (const line of lines) onLine(line);
      if (bytesRead === 0 && isLast) break;
      if (bytesRead === 0) await Promise.race([exited, setTimeout(POLL_MS)]);
    }
    if (unfinished) onLine(unfinished);
    if (status !== 0) throw new FailureError(classifyFailure(cli, args, tail, startedAt));
  }

  // To the whole group, as a terminal does, so that it gets past any wrapper.
  const send = (signal: NodeJS.Signals): void => {
    if (status === undefined && child.pid) process.kill(isPosix ? -child.pid : child.pid, signal);
  };
  return {
    finished: follow().finally(() => output.close()),
    interrupt: () => send("SIGINT"),
    kill: () => send("SIGKILL"),
    answer: (line) => child.stdin?.write(`${line}\n`),
  };
}
