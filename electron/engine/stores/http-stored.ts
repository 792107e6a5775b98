// The http backend's stored bytes are one GET away, with the credentials that the CLI itself would send.
import type { BackendConfig } from "../project/backend.ts";

/** `undefined` where the CLI has means that we lack, such as a client certificate or a proxy. */
export async function fetchHttpState(
  config: BackendConfig,
  env: NodeJS.ProcessEnv,
  signal: AbortSignal,
): Promise<Uint8Array | undefined> {
  const setting = (name: string): string => String(config[name] ?? env[`TF_HTTP_${name.toUpperCase()}`] ?? "");
  try {
    const url = new URL(setting("address"));
    const username = setting("username") || decodeURIComponent(url.username);
    const password = setting("password") || decodeURIComponent(url.password);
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
