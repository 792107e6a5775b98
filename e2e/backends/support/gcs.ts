// A stand-in for the part of Cloud Storage's JSON API that the gcs backend uses. No real one can be run on loopback.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export async function startGcs(): Promise<{ host: string; close(): Promise<void> }> {
  const objects = new Map<string, { content: string; generation: number }>();
  let generations = 0;
  const server = createServer(async (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url ?? "", "http://gcs");
    const answer = (status: number, body: string | object = "", headers = {}): void =>
      void response.writeHead(status, headers).end(typeof body === "string" ? body : JSON.stringify(body));
    const describe = (name: string): object => ({
      bucket: "b",
      name,
      generation: String(objects.get(name)?.generation),
    });
    // An upload has two parts: what the object is called, and what it holds.
    const boundary = /boundary=(.*)/.exec(request.headers["content-type"] ?? "")?.[1];
    const [metadata = "{}", content = ""] = (await text(request))
      .split(`--${boundary}`)
      .slice(1, 3)
      .map((part) => part.slice(part.indexOf("\r\n\r\n") + 4, -2));
    const name: string =
      JSON.parse(metadata).name ?? decodeURIComponent(pathname.replace(/^(\/storage\/v1\/b\/b\/o|\/b)\/?/, ""));
    const object = objects.get(name);

    const expected = query.get("ifGenerationMatch");
    if (expected && Number(expected) !== (object?.generation ?? 0))
      return answer(412, {
        error: { code: 412, message: "At least one of the pre-conditions you specified did not hold." },
      });
    if (request.method === "POST") {
      objects.set(name, { content, generation: ++generations });
      return answer(200, describe(name));
    }
    if (!name)
      return answer(200, {
        items: [...objects.keys()].filter((key) => key.startsWith(query.get("prefix") ?? "")).map(describe),
      });
    if (!object) return answer(404, { error: { code: 404, message: "No such object" } });
    if (request.method === "DELETE") return answer(objects.delete(name) ? 204 : 404);
    const isDownload = pathname.startsWith("/b/") || query.get("alt") === "media";
    answer(200, isDownload ? object.content : describe(name), { "x-goog-generation": object.generation });
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    host: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}
