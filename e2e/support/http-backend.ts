// A server for Terraform's http backend. The protocol has no reference server, so the tests bring their own.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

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
  close(): Promise<void>;
}

export async function startHttpBackend(state = ""): Promise<HttpBackend> {
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const answer = (status: number, content = ""): void => void response.writeHead(status).end(content);
    backend.requests.push(request.method ?? "");
    if (request.headers.authorization !== `Basic ${btoa("team:backend-password")}`) return answer(401);
    switch (request.method) {
      case "GET":
        return answer(backend.state ? 200 : 404, backend.state);
      case "POST":
        if (backend.pushes !== "refuse") backend.state = body;
        return answer(backend.pushes === "accept" ? 200 : 400);
      case "LOCK":
        if (backend.lock) return answer(423, backend.lock);
        backend.onLock?.();
        backend.lock = body;
        return answer(200);
      default:
        backend.lock = undefined;
        return answer(200);
    }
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
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
  return backend;
}
