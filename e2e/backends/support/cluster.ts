// A namespace of its own on the real API server, arranged as Gardener would.
import { inNamespace, type KubeObject } from "../../../electron/engine/services/kubernetes/cluster.ts";
import { usersCluster } from "../../../electron/engine/services/kubernetes/kubeconfig.ts";
import { freshName } from "./places.ts";

export const FINALIZER = "gardener.cloud/terraformer";

export async function freshNamespace() {
  const [cluster, namespace] = [await usersCluster("lab"), freshName()];
  await cluster.create("/api/v1/namespaces", { metadata: { name: namespace } });
  const create = (
    kind: string,
    name: string,
    { metadata, ...rest }: { metadata?: object; [field: string]: unknown } = {},
  ) => cluster.create(inNamespace(namespace, kind), { ...rest, metadata: { name, ...metadata } });
  return {
    cluster,
    namespace,
    project: `kubernetes:lab/${namespace}`,
    create,
    addState: (name: string, text: string, metadata = {}) =>
      create("configmaps", name, { metadata, data: { "terraform.tfstate": text } }),
    get: (name: string) => cluster.get(inNamespace(namespace, "configmaps", name)),
    patch: (name: string, change: Partial<KubeObject>) =>
      cluster.patch(inNamespace(namespace, "configmaps", name), { metadata: { name }, ...change }),
  };
}
