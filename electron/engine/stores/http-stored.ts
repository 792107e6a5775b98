// The http backend's stored bytes are one GET away, with the credentials that the CLI itself would send.
import type { BackendConfig } from "../project/backend.ts";

const setting = (config: BackendConfig, name: string): string =>
  String(config[name] ?? process.env[`TF_HTTP_${name.toUpperCase()}`] ?? "");

/** Without credentials or query, which may hold a token. */
export function httpLocation(config: BackendConfig): string | undefined {
  const address = setting(config, "address");
  if (!URL.canParse(address)) return undefined;
  const { origin, pathname } = new URL(address);
  return origin + pathname;
}

/** `undefined` where the CLI has means that we lack, such as a client certificate or a proxy. */
export async function fetchHttpState(config: BackendConfig, signal: AbortSignal): Promise<Uint8Array | undefined> {
  try {
    const url = new URL(setting(config, "address"));
    const username = setting(config, "username") || decodeURIComponent(url.username);
    const password = setting(config, "password") || decodeURIComponent(url.password);
    url.username = "";
    url.password = "";
    const headers = new Headers((config.headers ?? {}) as Record<string, string>);
    if (username) headers.set("authorization", `Basic ${Buffer.from(`${username}:${password}`).toString("base64")}`);
    const response = await fetch(url, { headers, signal, redirect: "error" });
    return response.status === 200 ? new Uint8Array(await response.arrayBuffer()) : undefined;
  } catch {
    return undefined;
  }
}
