import { toFailure } from "../../../../shared/failure.ts";
import { VERSIONS_PER_PAGE } from "../../stores/store.ts";
import type { Service } from "../service.ts";
import type { Page, Resource } from "./api.ts";
import { remoteName } from "./settings.ts";
import { type Host, readWorkspace } from "./workspaces.ts";

const textIn = (resource: Resource | undefined, name: string): string | undefined =>
  resource?.attributes[name] ? String(resource.attributes[name]) : undefined;

export function hcpService(host: Host): Service {
  const { api, settings } = host;
  const download = (version: Resource, signal?: AbortSignal): Promise<Buffer> =>
    api.download(textIn(version, "hosted-state-download-url") ?? "", "that state version", signal);

  return {
    async stored(workspace, signal) {
      const { id } = (await readWorkspace(host, workspace)).data;
      const current = await api
        .call(`workspaces/${id}/current-state-version`, "its state", { signal })
        .catch((error) => (toFailure(error).code === "not-found" ? undefined : Promise.reject(error)));
      return current && { bytes: await download(current.data, signal), versionId: current.data.id };
    },

    /** A lock is held by a user, a team or a run, and its ID is always the workspace's. */
    async peek(workspace) {
      const { data, included = [] } = await readWorkspace(host, workspace, "locked_by");
      if (!data.attributes.locked) return undefined;
      const link = data.relationships?.["locked-by"]?.data;
      const holder = included.find(({ id }) => id === link?.id);
      return {
        id: `${settings.organization}/${remoteName(settings, workspace)}`,
        who: textIn(holder, "username") ?? textIn(holder, "name") ?? link?.id,
        operation: link?.type === "runs" ? "a run" : textIn(data, "locked-reason"),
        created: link?.type === "runs" ? textIn(holder, "created-at") : undefined,
      };
    },

    async versions(workspace, cursor = "1") {
      const { data, meta } = await api.call<Page>("state-versions", "the workspace's state versions", {
        query: {
          "filter[organization][name]": settings.organization,
          "filter[workspace][name]": remoteName(settings, workspace),
          "page[number]": cursor,
          "page[size]": String(VERSIONS_PER_PAGE),
        },
      });
      return {
        versions: data
          .filter((version) => textIn(version, "hosted-state-download-url"))
          .map(({ id, attributes, relationships }) => ({
            id,
            time: Date.parse(String(attributes["created-at"])),
            title: relationships?.run?.data ? `Written by ${relationships.run.data.id}` : "Stored in the workspace",
            source: "state version",
          })),
        next: meta?.pagination?.["next-page"]?.toString(),
      };
    },

    version: async (_, id) =>
      download((await api.call(`state-versions/${encodeURIComponent(id)}`, "that state version")).data),
  };
}
