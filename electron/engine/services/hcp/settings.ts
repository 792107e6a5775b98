// What a `remote` backend or a `cloud` block says about where its workspaces are.
import { fail } from "../../../../shared/failure.ts";
import type { ResolvedBackend } from "../../project/backend.ts";
import { nested } from "../service.ts";

export interface HcpSettings {
  hostname: string;
  organization: string;
  /** Exactly one of these three chooses the workspaces. */
  name?: string;
  prefix?: string;
  tags?: string[] | Record<string, string>;
  project?: string;
}

export const isHcp = ({ type }: ResolvedBackend): boolean => type === "remote" || type === "cloud";

/** Init records tags together with their type, since they may be a list or a map. */
function tagsIn(given: unknown): HcpSettings["tags"] {
  const { type, value } = (given ?? {}) as { type?: unknown; value?: unknown };
  const tags = (Array.isArray(type) ? value : given) as HcpSettings["tags"];
  return Object.keys(tags ?? {}).length > 0 ? tags : undefined;
}

/** The name by which the CLI knows the workspace, where the settings name just one. */
export function onlyWorkspace({ type, config }: ResolvedBackend, env: NodeJS.ProcessEnv): string | undefined {
  const { name, tags } = nested(config, "workspaces");
  if (type === "remote") return name ? "default" : undefined;
  return name ? String(name) : tagsIn(tags) ? undefined : env.TF_WORKSPACE;
}

export function hcpSettings({ type, config }: ResolvedBackend, env: NodeJS.ProcessEnv): HcpSettings {
  const isCloud = type === "cloud";
  const workspaces = nested(config, "workspaces");
  const text = (value: unknown, variable?: string): string | undefined =>
    String(value ?? "") || (isCloud && variable && env[variable]) || undefined;
  const [prefix, tags] = isCloud ? [undefined, tagsIn(workspaces.tags)] : [text(workspaces.prefix), undefined];
  const name = text(workspaces.name, tags ? undefined : "TF_WORKSPACE");
  const [block, other] = isCloud ? ["cloud block", "tags"] : ["remote backend", "prefix"];

  const organization =
    text(config.organization, "TF_CLOUD_ORGANIZATION") ??
    fail(
      "unreadable",
      `The ${block} names no organization. Set "organization"${isCloud ? ", or TF_CLOUD_ORGANIZATION" : ""}.`,
    );
  if (name && (prefix || tags))
    fail("unreadable", `The ${block}'s workspaces have both "name" and "${other}". Keep one.`);
  if (!name && !prefix && !tags) fail("unreadable", `The ${block}'s workspaces need either "name" or "${other}".`);
  return {
    hostname: (text(config.hostname, "TF_CLOUD_HOSTNAME") ?? "app.terraform.io").toLowerCase(),
    organization,
    name,
    prefix,
    tags,
    project: text(workspaces.project, "TF_CLOUD_PROJECT"),
  };
}

export const remoteName = ({ name, prefix = "" }: HcpSettings, workspace: string): string => name ?? prefix + workspace;
