import { type BirpcReturn, createBirpc } from "birpc";
import { ENGINE_PORT } from "../../shared/api/desktop.ts";
import { isStaging } from "../../shared/api/staging.ts";
import type { Api, EngineEnd, Method, WindowEnd } from "../../shared/api.ts";
import { FailureError, fail } from "../../shared/failure.ts";
import { confirmExposure } from "../ui/exposure.tsx";
import { desktop } from "./desktop.ts";
import { showOverview, useEngine } from "./store.ts";

type Connection = BirpcReturn<EngineEnd, WindowEnd>;

const listener: WindowEnd = {
  overviewChanged: showOverview,
  progressed: (progress) => useEngine.setState({ progress }),
};

function nextPort(): Promise<MessagePort> {
  return new Promise((resolve) => {
    window.onmessage = ({ source, data, ports: [port] }) => {
      if (source === window && data === ENGINE_PORT && port) resolve(port);
    };
    desktop.connect();
  });
}

let connection: Promise<Connection> | undefined;

const NOTICEABLE_MS = 500;

/** These may have no dialog to wait in, and take many seconds where they change much of a large state. */
function noteStaging(): () => void {
  const count = (step: number): void =>
    useEngine.setState(({ slowStagings }) => ({ slowStagings: slowStagings + step }));
  if (useEngine.getState().progress) useEngine.setState({ progress: undefined });
  let isSlow = false;
  const timer = setTimeout(() => {
    isSlow = true;
    count(1);
  }, NOTICEABLE_MS);
  return () => (isSlow ? count(-1) : clearTimeout(timer));
}

async function call(method: Method, request: unknown): Promise<unknown> {
  const reply = await (await connection)?.call(method, request).finally(isStaging(method) ? noteStaging() : undefined);
  if (!reply?.failure) return reply?.value;
  const { code, message } = reply.failure;
  if (code !== "exposure") throw new FailureError(reply.failure);
  if (!(await confirmExposure(message))) fail("cancelled", "Nothing was stored in plain text.");
  await call("acceptExposure", { text: message });
  return call(method, request);
}

export const engine = new Proxy({} as Api, { get: (_, method: Method) => (request: unknown) => call(method, request) });

export async function connect(): Promise<void> {
  void connection?.then((old) => old.$close(new Error("The engine stopped before it answered.")));
  connection = nextPort().then((port) =>
    createBirpc<EngineEnd, WindowEnd>(listener, {
      post: (data) => port.postMessage(data),
      on: (receive) => {
        port.onmessage = ({ data }) => receive(data);
      },
      // A pull or a push takes as long as it takes.
      timeout: -1,
    }),
  );
  listener.overviewChanged(await engine.overview());
}
