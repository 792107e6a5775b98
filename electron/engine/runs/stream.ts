// Runs the CLI in the user's own root, passing on its output as it comes.
import { open, rm } from "node:fs/promises";
import { join } from "node:path";
import { StringDecoder } from "node:string_decoder";
import { setTimeout } from "node:timers/promises";
import { FailureError } from "../../../shared/failure.ts";
import { argumentsFor, type Cli, environmentFor } from "../terraform/cli.ts";
import { classifyFailure } from "../terraform/failures.ts";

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
  const { execa } = await import("execa");
  const path = join(workFolder, "output");
  const output = await open(path, "ax+", 0o600);
  await rm(path);
  const startedAt = Date.now();
  const isWindows = process.platform === "win32";
  const child = execa(cli.command[0], argumentsFor(cli, args), {
    cwd: cli.folder ?? folder,
    extendEnv: false,
    env: { ...environmentFor(cli, workspace), ...(isPrompting && { TF_INPUT: "1" }) },
    // Any descriptor will do, though execa's types know only the first few.
    stdio: [isPrompting ? "pipe" : "ignore", output.fd as 1, output.fd as 2],
    // On Windows, this would give each provider a console window.
    detached: !isWindows,
    cleanup: false,
    reject: false,
  });
  let status: number | undefined;
  const exited = child.then(({ exitCode = 1 }) => {
    status = exitCode;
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

  /** To the whole group or tree, as a terminal does, so that it gets past any wrapper. */
  function send(signal: "SIGINT" | "SIGKILL"): void {
    if (status !== undefined || !child.pid) return;
    if (!isWindows) process.kill(-child.pid, signal);
    // There every signal kills at once, which would lose what an apply has created, and leave its lock.
    else if (signal === "SIGINT") onLine("Windows has no way to interrupt the CLI, so it is left to finish.");
    else void execa("taskkill", ["/pid", String(child.pid), "/t", "/f"], { reject: false });
  }
  return {
    finished: follow().finally(() => output.close()),
    interrupt: () => send("SIGINT"),
    kill: () => send("SIGKILL"),
    answer: (line) => child.stdin?.write(`${line}\n`),
  };
}
