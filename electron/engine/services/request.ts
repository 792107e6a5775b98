// HTTP with the trust and the proxies that the CLI would use.
import { readFile } from "node:fs/promises";
import { type ConnectionOptions, rootCertificates } from "node:tls";
import { Agent, EnvHttpProxyAgent, request } from "undici";
import { fail, toFailure } from "../../../shared/failure.ts";
import { MAX_STATE_BYTES } from "../stores/store.ts";

export interface Asking {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
}

export interface Answer {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  body: Buffer;
}

/** Redirects are not followed, so credentials go to no host but the one named. */
export type Http = (url: URL, asking?: Asking) => Promise<Answer>;

const PATIENCE_MS = 30_000;

export async function trustedAuthorities({ SSL_CERT_FILE }: NodeJS.ProcessEnv): Promise<string[] | undefined> {
  return SSL_CERT_FILE ? [...rootCertificates, await readFile(SSL_CERT_FILE, "utf8")] : undefined;
}

export async function httpClient(env: NodeJS.ProcessEnv, given: ConnectionOptions = {}): Promise<Http> {
  const tls = { ...given, ca: given.ca ?? (await trustedAuthorities(env)) } as { ca?: string[] };
  const [httpProxy = "", httpsProxy = ""] = [env.HTTP_PROXY ?? env.http_proxy, env.HTTPS_PROXY ?? env.https_proxy];
  const options = {
    connect: tls,
    headersTimeout: PATIENCE_MS,
    bodyTimeout: PATIENCE_MS,
    maxResponseSize: MAX_STATE_BYTES,
  };
  const noProxy = `localhost,127.0.0.1,${env.NO_PROXY ?? env.no_proxy ?? ""}`;
  const dispatcher =
    httpProxy || httpsProxy
      ? new EnvHttpProxyAgent({ ...options, httpProxy, httpsProxy, noProxy, requestTls: tls })
      : new Agent(options);
  return async (url, { method = "GET", ...asking } = {}) => {
    try {
      const { statusCode, headers, body } = await request(url, { ...asking, method: method as "GET", dispatcher });
      return { status: statusCode, headers, body: Buffer.from(await body.arrayBuffer()) };
    } catch (error) {
      asking.signal?.throwIfAborted();
      fail("unreachable", `${url.host} cannot be reached: ${toFailure(error).message}`);
    }
  };
}

export function expectSuccess({ status, body }: Answer, service: string, detail = ""): Buffer {
  const answered = `${service} answered ${status}${detail && `: ${detail}`}.`;
  if (status === 401 || status === 403)
    fail("credentials", `The credentials are missing, expired or refused. ${answered}`);
  if (status >= 300) fail(status >= 500 || status === 429 ? "unreachable" : "system", answered);
  return body;
}

export const basicAuthorization = (login: string): string => `Basic ${Buffer.from(login).toString("base64")}`;
