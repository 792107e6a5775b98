// A server for Terraform's http backend. The protocol has no reference server, so the tests bring their own.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

/** A status to answer with, or `drop` to cut the connection. Nothing lets the request take its course. */
export type Interference = number | "drop" | undefined;

export interface HttpBackend {
  /** The backend block that points here. */
  block: string;
  state: string;
  lock?: string;
  requests: string[];
  /** `refuse` answers a push with an error; `swallow` stores it and then does so. */
  pushes: "accept" | "refuse" | "swallow";
  /** Runs when a lock is asked for, before it is granted. */
  onLock?(): void;
  /** Runs before a request is carried out, and again before it is answered. Both wait for it. */
  interfere?(method: string, moment: "before" | "after", body: string): Interference | Promise<Interference>;
  /** Keeps every request waiting until the function that it returns is called. */
  fallSilent(): () => void;
  close(): Promise<void>;
}

export async function startHttpBackend(state = ""): Promise<HttpBackend> {
  function carryOut(method: string, body: string): [status: number, content?: string] {
    switch (method) {
      case "GET":
        return [backend.state ? 200 : 404, backend.state];
      case "POST":
        if (backend.pushes !== "refuse") backend.state = body;
        return [backend.pushes === "accept" ? 200 : 400];
      case "LOCK":
        if (backend.lock) return [423, backend.lock];
        backend.onLock?.();
        backend.lock = body;
        return [200];
      default:
        backend.lock = undefined;
        return [200];
    }
  }
  const server = createServer(async (request, response) => {
    const { method = "" } = request;
    const body = await text(request).catch(() => undefined);
    const answer = (status: number | "drop", content = ""): void =>
      void (status === "drop" ? response.destroy() : response.writeHead(status).end(content));
    if (body === undefined) return;
    backend.requests.push(method);
    if (request.headers.authorization !== `Basic ${btoa("team:backend-password")}`) return answer(401);
    const early = await backend.interfere?.(method, "before", body);
    if (early) return answer(early);
    const [status, content] = carryOut(method, body);
    const late = await backend.interfere?.(method, "after", body);
    return late ? answer(late) : answer(status, content);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/state`;
  const settings = {
    address,
    lock_address: address,
    unlock_address: address,
    username: "team",
    password: "backend-password",
  };
  const lines = Object.entries(settings).map(([name, value]) => `    ${name} = "${value}"\n`);
  const backend: HttpBackend = {
    block: `terraform {\n  backend "http" {\n${lines.join("")}  }\n}\n`,
    state,
    requests: [],
    pushes: "accept",
    fallSilent() {
      let answer = (): void => {};
      const silence = new Promise<undefined>((resolve) => {
        answer = () => resolve(undefined);
      });
      backend.interfere = () => silence;
      return answer;
    },
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
  return backend;
}
