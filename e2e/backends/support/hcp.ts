// A stand-in for HCP Terraform, after its public API documentation. There is no real one to run on loopback.
import { readFileSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { type HcpRun, runRoutes } from "./hcp-runs.ts";
import { runningServers } from "./servers.ts";

export const HCP_TOKEN = "hcp-lab-token";

export interface HcpWorkspace {
  id: string;
  name: string;
  tags: string[];
  project?: string;
  attributes: Record<string, unknown>;
  lockedBy?: { id: string; type: string };
  /** Oldest first. One without text is still waiting for its upload. */
  versions: { id: string; time: string; text?: string }[];
}

export interface Hcp {
  hostname: string;
  workspaces: HcpWorkspace[];
  runs: HcpRun[];
  requests: { method: string; url: URL; token?: string }[];
  /** This many of the next requests are told to slow down. */
  throttled: number;
  constraints?: { minimum: string; maximum: string; excluding?: string[] };
  /** What a run does. Its plan is given as `show -json` prints it, unless the token may not read that. */
  outcome: { log: string; json?: string; state: string; isSlow?: boolean };
  add(name: string, settings?: Partial<HcpWorkspace>): HcpWorkspace;
  store(workspace: HcpWorkspace, text: string | undefined): string;
  close(): Promise<void>;
}

export type Reply = [status: number, body?: string | object, headers?: Record<string, string>];

export interface Call {
  parts: string[];
  query: URLSearchParams;
  body: Buffer;
  // biome-ignore lint/suspicious/noExplicitAny: whatever JSON the client sent
  data: any;
}

export type Route = [method: string, path: RegExp, answer: (call: Call) => Reply | undefined];

const PAGE_SIZE = { usual: 20, most: 100 };
const PROJECT = { id: "prj-1", type: "projects", attributes: { name: "platform" } };

function page(all: object[], query: URLSearchParams): Reply {
  const size = Math.min(Number(query.get("page[size]") ?? PAGE_SIZE.usual), PAGE_SIZE.most);
  const [number, pages] = [Number(query.get("page[number]") ?? 1), Math.max(1, Math.ceil(all.length / size))];
  const pagination = { "current-page": number, "total-pages": pages, "next-page": number < pages ? number + 1 : null };
  return [200, { data: all.slice((number - 1) * size, number * size), meta: { pagination } }];
}

const workspaceData = ({ id, name, tags, attributes, lockedBy, project }: HcpWorkspace): object => ({
  id,
  type: "workspaces",
  attributes: {
    name,
    locked: Boolean(lockedBy),
    "tag-names": tags,
    "execution-mode": "local",
    operations: attributes["execution-mode"] === "remote",
    "terraform-version": "latest",
    permissions: { "can-update": true, "can-queue-run": true, "can-queue-apply": true, "can-force-delete": true },
    ...attributes,
  },
  relationships: {
    organization: { data: { id: "acme", type: "organizations" } },
    ...(project && { project: { data: { id: project, type: "projects" } } }),
    ...(lockedBy && { "locked-by": { data: lockedBy } }),
  },
});

function routesOf(hcp: Hcp): Route[] {
  const { workspaces, hostname } = hcp;
  // Another name for this server stands for the other host that keeps the states.
  const archive = `https://${hostname.replace("127.0.0.1", "localhost")}/archive`;
  const versions = () => workspaces.flatMap((workspace) => workspace.versions);
  const versionData = ({ id, time, text }: HcpWorkspace["versions"][number]): object => ({
    id,
    type: "state-versions",
    attributes: {
      "created-at": time,
      status: text === undefined ? "pending" : "finalized",
      serial: Number(/"serial":\s*(\d+)/.exec(text ?? "")?.[1] ?? 0),
      "resources-processed": true,
      "hosted-state-download-url":
        text === undefined ? undefined : `https://${hostname}/api/state-versions/${id}/hosted_state`,
      "hosted-state-upload-url": `${archive}/${id}`,
      "hosted-json-state-upload-url": `${archive}/json`,
    },
  });
  const onWorkspace =
    (answer: (workspace: HcpWorkspace, call: Call) => Reply | undefined) =>
    (call: Call): Reply | undefined => {
      const workspace = workspaces.find(({ id, name }) => [id, name].includes(call.parts[0] ?? ""));
      return workspace && answer(workspace, call);
    };
  const shown = (workspace: HcpWorkspace, { query }: Call): Reply => {
    const { lockedBy } = workspace;
    const holder = lockedBy &&
      query.get("include") === "locked_by" && { ...lockedBy, attributes: { username: "deploy-bot" } };
    return [200, { data: workspaceData(workspace), ...(holder && { included: [holder] }) }];
  };
  const unlock = onWorkspace((workspace, call) => {
    workspace.lockedBy = undefined;
    return shown(workspace, call);
  });
  const remove = onWorkspace((workspace) => workspaces.splice(workspaces.indexOf(workspace), 1) && [204]);
  const stored = (workspace: HcpWorkspace | undefined) =>
    workspace?.versions.filter(({ text }) => text !== undefined) ?? [];

  return [
    [
      "GET",
      /^\/\.well-known\/terraform\.json$/,
      () => [
        200,
        { "tfe.v2": "/api/v2/", "tfe.v2.1": "/api/v2/", ...(hcp.constraints && { "versions.v1": "/versions/" }) },
      ],
    ],
    [
      "GET",
      /^\/versions\/(.*)$/,
      ({ parts }) => [200, { service: parts[0], product: "terraform", ...hcp.constraints }],
    ],
    ["GET", /^\/api\/v2\/ping$/, () => [204]],
    [
      "GET",
      /\/organizations\/acme\/entitlement-set$/,
      () => [200, { data: { id: "org-1", type: "entitlement-sets", attributes: { operations: true } } }],
    ],
    ["GET", /\/organizations\/acme\/projects$/, ({ query }) => page([PROJECT], query)],
    [
      "GET",
      /\/organizations\/acme\/workspaces$/,
      ({ query }) => {
        const pairs = [...query].filter(([name]) => /^filter\[tagged\].*\[key\]$/.test(name));
        const wanted = [
          ...(query.get("search[tags]")?.split(",") ?? []),
          ...pairs.map(([name, key]) => `${key}=${query.get(name.replace("[key]", "[value]"))}`),
        ];
        const found = workspaces.filter(
          ({ name, tags, project }) =>
            name.includes(query.get("search[name]") ?? "") &&
            wanted.every((tag) => tags.some((own) => own === tag || own.startsWith(`${tag}=`))) &&
            (query.get("filter[project][id]") ?? project) === project,
        );
        return page(found.map(workspaceData), query);
      },
    ],
    [
      "POST",
      /\/organizations\/acme\/workspaces$/,
      ({ data: { attributes, relationships = {} } }) => {
        if (workspaces.some(({ name }) => name === attributes.name))
          return [422, { errors: [{ detail: "Name has already been taken" }] }];
        const tags = [...(relationships.tags?.data ?? []), ...(relationships["tag-bindings"]?.data ?? [])].map(
          ({ attributes: { name, key, value } }) => name ?? `${key}=${value}`,
        );
        return [
          201,
          { data: workspaceData(hcp.add(attributes.name, { tags, project: relationships.project?.data?.id })) },
        ];
      },
    ],
    ["GET", /\/v2\/(?:organizations\/acme\/)?workspaces\/([^/]+)$/, onWorkspace(shown)],
    ["PATCH", /\/workspaces\/([^/]+)$/, onWorkspace(shown)],
    ["DELETE", /\/workspaces\/([^/]+)$/, remove],
    [
      "GET",
      /\/workspaces\/([^/]+)\/tag-bindings$/,
      onWorkspace(({ tags }, { query }) =>
        page(
          tags
            .map((tag) => tag.split("="))
            .map(([key, value = ""]) => ({ id: key, type: "tag-bindings", attributes: { key, value } })),
          query,
        ),
      ),
    ],
    [
      "POST",
      /\/workspaces\/([^/]+)\/actions\/lock$/,
      onWorkspace((workspace, call) => {
        if (workspace.lockedBy)
          return [
            409,
            { errors: [{ title: "conflict", detail: "Unable to lock workspace. The workspace is already locked." }] },
          ];
        workspace.lockedBy = { id: "user-1", type: "users" };
        return shown(workspace, call);
      }),
    ],
    ["POST", /\/workspaces\/([^/]+)\/actions\/(?:force-)?unlock$/, unlock],
    [
      "GET",
      /\/workspaces\/([^/]+)\/current-state-version$/,
      onWorkspace(
        (workspace) =>
          stored(workspace)
            .slice(-1)
            .map((version): Reply => [200, { data: versionData(version) }])[0],
      ),
    ],
    [
      "POST",
      /\/workspaces\/([^/]+)\/state-versions$/,
      onWorkspace((workspace, { data: { attributes } }) => {
        if (!workspace.lockedBy) return [409, { errors: [{ detail: "The workspace must be locked" }] }];
        hcp.store(workspace, attributes.state && Buffer.from(attributes.state, "base64").toString());
        return [201, { data: workspace.versions.slice(-1).map(versionData)[0] }];
      }),
    ],
    [
      "GET",
      /^\/api\/v2\/state-versions$/,
      ({ query }) =>
        page(
          stored(workspaces.find(({ name }) => name === query.get("filter[workspace][name]")))
            .map(versionData)
            .reverse(),
          query,
        ),
    ],
    [
      "GET",
      /^\/api\/v2\/state-versions\/([^/]+)$/,
      ({ parts }) =>
        versions()
          .filter(({ id }) => id === parts[0])
          .map((version): Reply => [200, { data: versionData(version) }])[0],
    ],
    [
      "GET",
      /^\/api\/state-versions\/([^/]+)\/hosted_state$/,
      ({ parts }) => [302, "", { location: `${archive}/${parts[0]}` }],
    ],
    ["GET", /^\/archive\/(sv-\d+)$/, ({ parts }) => [200, versions().find(({ id }) => id === parts[0])?.text]],
    [
      "PUT",
      /^\/archive\/(.*)$/,
      ({ parts, body }) => {
        for (const version of versions()) if (version.id === parts[0]) version.text = body.toString();
        return [200];
      },
    ],
    ...runRoutes(hcp, archive, workspaceData),
  ];
}

async function replyTo(hcp: Hcp, request: IncomingMessage): Promise<Reply> {
  const { method = "", headers } = request;
  const url = new URL(request.url ?? "", `https://${headers.host}`);
  const body = await buffer(request);
  const token = headers.authorization?.replace("Bearer ", "");
  hcp.requests.push({ method, url, token });
  if (url.pathname.startsWith("/api/")) {
    if (hcp.throttled-- > 0) return [429, { errors: [{ title: "Too many requests" }] }, { "x-ratelimit-reset": "0.2" }];
    if (token !== HCP_TOKEN) return [401, { errors: [{ status: "401", title: "unauthorized" }] }];
  }
  const data =
    headers["content-type"]?.includes("api+json") && body.length > 0 ? JSON.parse(body.toString())?.data : undefined;
  const [, path, answer] = routesOf(hcp).find(([verb, path]) => verb === method && path.test(url.pathname)) ?? [];
  const parts = path?.exec(url.pathname)?.slice(1) ?? [];
  return (
    answer?.({ parts, query: url.searchParams, body, data }) ?? [
      404,
      { errors: [{ status: "404", title: "not found" }] },
    ]
  );
}

export async function startHcp(): Promise<Hcp> {
  const { certificate, key } = runningServers();
  const server = createServer(
    { cert: readFileSync(certificate), key: readFileSync(key) },
    async (request, response) => {
      const [status, body = "", headers] = await replyTo(hcp, request);
      const type = request.url?.startsWith("/api/") ? "application/vnd.api+json" : "application/json";
      response.writeHead(status, { "content-type": type, "tfp-api-version": "2.6", ...headers });
      response.end(typeof body === "string" ? body : JSON.stringify(body));
    },
  );
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  let count = 0;
  const hcp: Hcp = {
    hostname: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    workspaces: [],
    runs: [],
    requests: [],
    throttled: 0,
    outcome: { log: "", state: "" },
    add(name, settings) {
      const workspace = { id: `ws-${++count}`, name, tags: [], attributes: {}, versions: [], ...settings };
      hcp.workspaces.push(workspace);
      return workspace;
    },
    store({ versions }, text) {
      versions.push({ id: `sv-${++count}`, time: new Date().toISOString(), text });
      return `sv-${count}`;
    },
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
  return hcp;
}
