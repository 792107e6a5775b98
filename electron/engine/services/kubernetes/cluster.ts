// The few requests that are made of a Kubernetes API server.
import type { RequestOptions } from "node:https";
import type { KubeConfig } from "@kubernetes/client-node/dist/config.js";
import type { OwnerReference } from "../../../../shared/api/requests.ts";
import { fail, toFailure } from "../../../../shared/failure.ts";
import { type Answer, type Asking, expectSuccess, httpClient } from "../request.ts";

export interface KubeObject {
  metadata: {
    name: string;
    resourceVersion?: string;
    labels?: Record<string, string>;
    finalizers?: string[];
    ownerReferences?: OwnerReference[];
    annotations?: Record<string, string>;
  };
  data?: Record<string, string>;
  spec?: { holderIdentity?: string };
  status?: { phase?: string };
}

interface ReadOptions {
  /** Leaves the content on the server. */
  metadataOnly?: boolean;
  labelSelector?: string;
  signal?: AbortSignal;
}

export interface Cluster {
  server: string;
  /** `undefined` only for NotFound. */
  get(path: string, options?: ReadOptions): Promise<KubeObject | undefined>;
  list(path: string, options?: ReadOptions): Promise<KubeObject[]>;
  /** Both return false where the server reports a conflict. */
  create(path: string, object: KubeObject): Promise<boolean>;
  patch(path: string, object: KubeObject): Promise<boolean>;
}

export const inNamespace = (namespace: string, kind: string, name?: string): string =>
  `${kind === "leases" ? "/apis/coordination.k8s.io/v1" : "/api/v1"}/namespaces/${[namespace, kind, name ?? []]
    .flat()
    .map(encodeURIComponent)
    .join("/")}`;

function contentOf(answer: Answer) {
  const text = answer.body.toString();
  const content = text.startsWith("{") ? JSON.parse(text) : {};
  expectSuccess(answer, "The cluster", answer.status >= 300 ? content.message : "");
  return content;
}

export async function connectCluster(config: KubeConfig, env: NodeJS.ProcessEnv): Promise<Cluster> {
  const { server, proxyUrl } =
    config.getCurrentCluster() ?? fail("not-found", `The kubeconfig has no context named ${config.currentContext}.`);
  const signIn = async (): Promise<RequestOptions> => {
    const options: RequestOptions = { headers: {} };
    await config
      .applyToHTTPSOptions(options)
      .catch((error) =>
        fail("credentials", `Signing in to ${config.currentContext} failed: ${toFailure(error).message}`),
      );
    return options;
  };
  const { ca, cert, key, rejectUnauthorized, servername } = await signIn();
  const http = await httpClient(
    { ...env, ...(proxyUrl && { HTTPS_PROXY: proxyUrl }) },
    { ca, cert, key, rejectUnauthorized: rejectUnauthorized !== false, ...(servername && { servername }) },
  );

  // Each time, since a plugin's token expires.
  const ask = async (path: string, asking: Asking): Promise<Answer> =>
    http(new URL(server.replace(/\/$/, "") + path), {
      ...asking,
      headers: { ...((await signIn()).headers as object), ...asking.headers },
    });
  const read = (path: string, as: string, { metadataOnly, signal }: ReadOptions): Promise<Answer> =>
    ask(path, { signal, headers: { accept: `application/json${metadataOnly ? `;as=${as};g=meta.k8s.io;v=v1` : ""}` } });
  const send = async (method: string, type: string, path: string, object: KubeObject): Promise<boolean> => {
    const answer = await ask(path, { method, headers: { "content-type": type }, body: JSON.stringify(object) });
    return answer.status !== 409 && Boolean(contentOf(answer));
  };

  return {
    server,
    async get(path, options = {}) {
      const answer = await read(path, "PartialObjectMetadata", options);
      return answer.status === 404 ? undefined : contentOf(answer);
    },
    async list(path, options = {}) {
      const items: KubeObject[] = [];
      let next = "";
      do {
        const query = new URLSearchParams({ limit: "500", continue: next, labelSelector: options.labelSelector ?? "" });
        const page = contentOf(await read(`${path}?${query}`, "PartialObjectMetadataList", options));
        items.push(...(page.items ?? []));
        next = page.metadata?.continue ?? "";
      } while (next);
      return items;
    },
    create: (path, object) => send("POST", "application/json", path, object),
    patch: (path, object) => send("PATCH", "application/merge-patch+json", path, object),
  };
}
