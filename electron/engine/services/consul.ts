import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { parseLockInfo } from "../stores/lock-info.ts";
import { gunzipState } from "./gunzip.ts";
import { type Answer, basicAuthorization, expectSuccess, httpClient } from "./request.ts";
import { type Access, isOn, type Service, settingOf } from "./service.ts";

const INDEX_START = /^\{"(chunks|current-hash)":/;

export async function consulService(access: Access): Promise<Service> {
  const { env, folder } = access;
  const setting = settingOf(access);
  const pem = async (name: string, variable: string): Promise<Buffer | undefined> =>
    setting(name, variable) ? readFile(resolve(folder, setting(name, variable))) : undefined;
  const http = await httpClient(env, {
    ca: await pem("ca_file", "CONSUL_CACERT"),
    cert: await pem("cert_file", "CONSUL_CLIENT_CERT"),
    key: await pem("key_file", "CONSUL_CLIENT_KEY"),
  });
  const scheme = setting("scheme") || (isOn(env.CONSUL_HTTP_SSL) ? "https" : "http");
  // The last is the backend's own default.
  const address = (setting("address", "CONSUL_HTTP_ADDR") || "127.0.0.1:8500").replace(/^(?!\w+:\/\/)/, `${scheme}://`);
  const [token, login] = [setting("access_token", "CONSUL_HTTP_TOKEN"), setting("http_auth", "CONSUL_HTTP_AUTH")];
  const headers = {
    ...(token && { "x-consul-token": token }),
    ...(login && { authorization: basicAuthorization(login) }),
  };

  function ask(method: string, path: string, signal?: AbortSignal): Promise<Answer> {
    const url = new URL(`/v1/${path.split("/").map(encodeURIComponent).join("/")}`, address);
    if (setting("datacenter")) url.searchParams.set("dc", setting("datacenter"));
    return http(url, { method, headers, signal });
  }

  async function entry(key: string, signal?: AbortSignal): Promise<{ value: Buffer; session?: string } | undefined> {
    const answer = await ask("GET", `kv/${key.replace(/^\//, "")}`, signal);
    if (answer.status === 404) return undefined;
    const [{ Value, Session }] = JSON.parse(expectSuccess(answer, "Consul").toString());
    return { value: Buffer.from(Value ?? "", "base64"), session: Session };
  }

  const keyOf = (workspace: string): string => setting("path") + (workspace === "default" ? "" : `-env:${workspace}`);

  return {
    async stored(workspace, signal) {
      const value = (await entry(keyOf(workspace), signal))?.value;
      if (!value) return undefined;
      const chunks: string[] | undefined = INDEX_START.test(value.toString("utf8", 0, 20))
        ? JSON.parse(value.toString()).chunks
        : undefined;
      const parts = chunks && (await Promise.all(chunks.map((key) => entry(key, signal))));
      const bytes = parts ? Buffer.concat(parts.flatMap((part) => part?.value ?? [])) : value;
      return { bytes: bytes[0] === 0x1f ? await gunzipState(bytes) : bytes };
    },

    /** Both keys outlive the lock. Only a session on the first one means that it is held. */
    async peek(workspace) {
      const stem = keyOf(workspace).replace(/\/+$/, "");
      const session = (await entry(`${stem}/.lock`))?.session;
      if (!session) return undefined;
      const info = parseLockInfo((await entry(`${stem}/.lockinfo`))?.value.toString());
      return info.id === session ? info : { id: session };
    },

    // The CLI's force-unlock deletes the lock's keys whatever ID it is given, and cannot open a locked named workspace.
    release: async (_, { id }) => void expectSuccess(await ask("PUT", `session/destroy/${id}`), "Consul"),
  };
}
