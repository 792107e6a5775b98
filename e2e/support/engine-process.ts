// The built engine in a process of its own, which can be killed, confined or starved.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createBirpc } from "birpc";
import type { Subject } from "../../shared/api/requests.ts";
import type { Applied } from "../../shared/api/review.ts";
import type { Api, EngineEnd, Method, WindowEnd } from "../../shared/api.ts";

export interface FatalStep {
  /** Counts changes to the disk from 0. */
  step: number;
  /** Counting starts once a path with this in it has been changed. */
  afterPath?: string;
}

export interface EngineProcess {
  api: Api;
  pid: number;
  /** All that it has printed, and sent to the window. */
  told(): string;
  apply(subject?: Subject): Promise<Applied>;
  killAtStep(fatal: FatalStep): void;
  /** With `group`, the commands that it has started die too, as in a power cut. */
  kill(whom?: "group"): Promise<void>;
}

export interface Confinement {
  /** A command that replaces itself with the rest of its arguments. */
  wrapper?: string[];
  env?: NodeJS.ProcessEnv;
}

export const KILLED = "The engine ended with SIGKILL.";

export function startEngineProcess(home: string, { wrapper = [], env }: Confinement = {}): EngineProcess {
  const [program, ...args] = [
    ...wrapper,
    process.execPath,
    `--import=${new URL("engine-host.ts", import.meta.url)}`,
    join(import.meta.dirname, "../../out/main/engine.cjs"),
  ];
  const child = spawn(program as string, args, {
    stdio: ["ignore", "pipe", "pipe", "ipc"],
    serialization: "advanced",
    detached: true,
    env: { ...process.env, STATECRAFT_HOME: home, TERM: "dumb", ...env },
  });
  const pid = child.pid as number;
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream?.on("data", (text) => (output += text));

  const sent: unknown[] = [];
  child.on("message", (message) => sent.push(message));

  const engine = createBirpc<EngineEnd, WindowEnd>(
    { overviewChanged() {}, progressed() {} },
    { post: (data) => child.send(data, () => {}), on: (receive) => child.on("message", receive), timeout: -1 },
  );
  const ended = once(child, "exit").then(([code, signal]) =>
    engine.$close(new Error(`The engine ended with ${signal ?? code}.${output}`)),
  );
  const api = new Proxy({} as Api, {
    get: (_, method: Method) => async (request: unknown) => {
      const reply = await engine.call(method, request);
      if (reply.failure) throw Object.assign(new Error(reply.failure.message), reply.failure);
      return reply.value;
    },
  });
  return {
    api,
    pid,
    told: () => output + JSON.stringify(sent),
    apply: async (subject = { kind: "staged" }) =>
      api.apply({ review: (await api.review(subject)).id, unproven: true }),
    killAtStep: (killAt) => void child.send({ killAt }),
    kill(whom) {
      if (whom) process.kill(-pid, "SIGKILL");
      else child.kill("SIGKILL");
      return ended;
    },
  };
}

export async function withEngineProcess<T>(
  home: string,
  confinement: Confinement,
  work: (engine: EngineProcess) => Promise<T>,
): Promise<T> {
  const engine = startEngineProcess(home, confinement);
  return work(engine).finally(() => engine.kill());
}
