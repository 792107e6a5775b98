// A root's workspaces on the host. The CLI cannot list them before init, and init needs one to exist.
import { fail } from "../../../../shared/failure.ts";
import type { HcpApi, Page, Resource } from "./api.ts";
import { type HcpSettings, remoteName } from "./settings.ts";

export interface Host {
  api: HcpApi;
  settings: HcpSettings;
}

const organizationPath = ({ organization }: HcpSettings): string => `organizations/${encodeURIComponent(organization)}`;

function workspacePath({ settings }: Host, workspace: string): [path: string, subject: string] {
  const name = remoteName(settings, workspace);
  return [
    `${organizationPath(settings)}/workspaces/${encodeURIComponent(name)}`,
    `the workspace ${settings.organization}/${name}`,
  ];
}

export const readWorkspace = (
  host: Host,
  workspace: string,
  include?: string,
): Promise<{ data: Resource; included?: Resource[] }> =>
  host.api.call(...workspacePath(host, workspace), { query: { include } });

async function everyPage(
  { api, settings }: Host,
  kind: string,
  query: Record<string, string | undefined>,
): Promise<Resource[]> {
  const all: Resource[] = [];
  for (let number: number | null | undefined = 1; number;) {
    const page: Page = await api.call<Page>(
      `${organizationPath(settings)}/${kind}`,
      `the organization ${settings.organization}`,
      {
        query: { ...query, "page[number]": String(number), "page[size]": "100" },
      },
    );
    all.push(...page.data);
    number = page.meta?.pagination?.["next-page"];
  }
  return all;
}

async function projectId(host: Host): Promise<string | undefined> {
  const { project, organization } = host.settings;
  if (!project) return undefined;
  const found = await everyPage(host, "projects", { "filter[names]": project });
  return (
    found.find(({ attributes }) => attributes.name === project)?.id ??
    fail("not-found", `${organization} has no project named ${project}, or your token lacks the rights to see it.`)
  );
}

export async function listHcpWorkspaces(host: Host): Promise<string[]> {
  const { name: only, prefix = "", tags } = host.settings;
  if (only) return [only];
  const pairs = Object.entries(Array.isArray(tags) ? {} : (tags ?? {})).flatMap(([key, value], at) => [
    [`filter[tagged][${at}][key]`, key],
    [`filter[tagged][${at}][value]`, value],
  ]);
  const found = await everyPage(host, "workspaces", {
    "search[name]": prefix || undefined,
    // An older host ignores the filter on values, and would list every workspace.
    "search[tags]": tags && (Array.isArray(tags) ? tags : Object.keys(tags)).join(","),
    "filter[project][id]": await projectId(host),
    ...Object.fromEntries(pairs),
  });
  // The search matches anywhere in a name.
  return found
    .map(({ attributes }) => String(attributes.name))
    .filter((name) => name.startsWith(prefix) && name !== prefix)
    .map((name) => name.slice(prefix.length));
}

export async function createHcpWorkspace(host: Host, workspace: string): Promise<void> {
  const { api, settings } = host;
  const { tags = [], prefix, organization } = settings;
  if (prefix && workspace === "default")
    fail("bad-request", "With a prefix there is no default workspace. Choose another name.");
  const project = await projectId(host);
  const tagging = Array.isArray(tags)
    ? tags.length > 0 && { tags: { data: tags.map((name) => ({ type: "tags", attributes: { name } })) } }
    : {
        "tag-bindings": {
          data: Object.entries(tags).map(([key, value]) => ({ type: "tag-bindings", attributes: { key, value } })),
        },
      };
  await api.call(`${organizationPath(settings)}/workspaces`, `the organization ${organization}`, {
    method: "POST",
    data: {
      type: "workspaces",
      attributes: { name: remoteName(settings, workspace) },
      relationships: { ...tagging, ...(project && { project: { data: { type: "projects", id: project } } }) },
    },
  });
}

export async function deleteHcpWorkspace(host: Host, workspace: string): Promise<void> {
  await host.api.call(...workspacePath(host, workspace), { method: "DELETE" });
}
