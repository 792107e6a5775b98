// The JSON:API of HCP Terraform and Terraform Enterprise.
import { setTimeout } from "node:timers/promises";
import { fail } from "../../../../shared/failure.ts";
import { type Answer, type Asking, expectSuccess, httpClient } from "../request.ts";
import type { Access } from "../service.ts";
import { findToken } from "./token.ts";

export interface Resource {
  id: string;
  type: string;
  attributes: Record<string, unknown>;
  relationships?: Record<string, { data?: { id: string; type: string } | null } | undefined>;
}

export interface Page {
  data: Resource[];
  meta?: { pagination?: { "next-page"?: number | null } };
}

export interface HcpApi {
  /** `subject` names what a 404 did not find. */
  call<T = { data: Resource; included?: Resource[] }>(path: string, subject: string, asking?: Call): Promise<T>;
  download(address: string, subject: string, signal?: AbortSignal): Promise<Buffer>;
  /** The Terraform versions that the host supports, where it says. */
  constraints(): Promise<Constraints | undefined>;
}

export interface Constraints {
  minimum?: string;
  maximum?: string;
  excluding?: string[];
}

interface Call extends Omit<Asking, "body"> {
  query?: Record<string, string | undefined>;
  data?: object;
}

const MOST_REDIRECTS = 5;
const MOST_WAITS = 8;
const LONGEST_WAIT_S = 30;

function complaintIn({ body, status }: Answer): string {
  const text = status >= 400 ? body.toString() : "";
  return (/"detail"\s*:\s*"([^"]*)"/.exec(text) ?? /"title"\s*:\s*"([^"]*)"/.exec(text))?.[1] ?? "";
}

export async function connectHcp(access: Access, hostname: string): Promise<HcpApi> {
  const token = await findToken(access, hostname);
  const http = await httpClient(access.env);
  const home = new URL(`https://${hostname}/.well-known/terraform.json`);

  /** States and plans are downloaded from other hosts, which must not see the token. */
  async function ask(first: URL, asking: Asking): Promise<Answer & { url: URL }> {
    let [url, redirects, waits] = [first, 0, 0];
    for (;;) {
      if (url.protocol !== "https:") fail("refused", `${hostname} points to ${url.host} without TLS.`);
      const authorization = url.origin === home.origin && { authorization: `Bearer ${token}` };
      const answer = await http(url, { ...asking, headers: { ...asking.headers, ...authorization } });
      const { location, "x-ratelimit-reset": reset, "retry-after": after } = answer.headers;
      if (answer.status === 429 && waits++ < MOST_WAITS)
        await setTimeout(Math.min(Number(reset ?? after) || 1, LONGEST_WAIT_S) * 1000, undefined, {
          signal: asking.signal,
        });
      else if (answer.status >= 300 && answer.status < 400 && location && redirects++ < MOST_REDIRECTS)
        url = new URL(String(location), url);
      else return { ...answer, url };
    }
  }

  function bodyOf(answer: Answer, subject: string): Buffer {
    if (answer.status === 404)
      fail(
        "not-found",
        `${hostname} does not show ${subject}. It answers the same when that does not exist and when your token lacks the rights to see it.`,
      );
    return expectSuccess(answer, hostname, complaintIn(answer));
  }

  const discovery = await ask(home, {});
  const listed = discovery.status === 404 ? "" : expectSuccess(discovery, hostname).toString();
  const services = listed.trimStart().startsWith("{") ? JSON.parse(listed) : {};
  const base = new URL(
    String(
      services["tfe.v2.1"] ??
        services["tfe.v2"] ??
        fail("unreadable", `${hostname} is neither HCP Terraform nor Terraform Enterprise.`),
    ).replace(/\/?$/, "/"),
    discovery.url,
  );

  async function constraints(): Promise<Constraints | undefined> {
    const url =
      services["versions.v1"] && new URL(`${services["versions.v1"]}tfe.v2.1?product=terraform`, discovery.url);
    // On another host this is HashiCorp's checkpoint service, which users may have opted out of.
    if (!url || (url.origin !== home.origin && access.env.CHECKPOINT_DISABLE)) return undefined;
    return JSON.parse(bodyOf(await ask(url, { signal: AbortSignal.timeout(5000) }), "its constraints").toString());
  }

  return {
    // As for Terraform, they are advice that may be missing.
    constraints: () => constraints().catch(() => undefined),
    async call(path, subject, { query = {}, data, ...asking } = {}) {
      const url = new URL(path, base);
      for (const [name, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(name, value);
      const headers = { "content-type": "application/vnd.api+json" };
      const body = bodyOf(await ask(url, { ...asking, headers, body: data && JSON.stringify({ data }) }), subject);
      return JSON.parse(body.toString() || "{}");
    },
    download: async (address, subject, signal) => bodyOf(await ask(new URL(address, base), { signal }), subject),
  };
}
