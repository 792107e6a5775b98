import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

export interface Mirror {
  url: string;
  requested: string[];
  close(): void;
}

/** A download mirror on loopback that has nothing. */
export async function startEmptyMirror(): Promise<Mirror> {
  const requested: string[] = [];
  const server = createServer(({ url = "" }, response) => {
    requested.push(url);
    response.writeHead(404, { connection: "close" }).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, requested, close: () => server.close() };
}
