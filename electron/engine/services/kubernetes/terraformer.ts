// What the objects around a state's ConfigMap say about Gardener's terraformer.
import { FailureError, toFailure } from "../../../../shared/failure.ts";
import { STATE_SUFFIX } from "../../../../shared/namespace.ts";
import { type Cluster, inNamespace } from "./cluster.ts";

const FINALIZER = "gardener.cloud/terraformer";
const LABEL = "terraformer.gardener.cloud";

interface Place {
  namespace: string;
  name: string;
}

/** Why a state without content does not count as empty, if it does not. */
export async function finalizerCaution(cluster: Cluster, { namespace, name }: Place): Promise<string | undefined> {
  const stem = name.slice(0, -STATE_SUFFIX.length);
  const objects = [
    ["configmaps", name],
    ["configmaps", `${stem}.tf-config`],
    ["secrets", `${stem}.tf-vars`],
  ] as const;
  const reasons = await Promise.all(
    objects.map(([kind, object]) =>
      cluster.get(inNamespace(namespace, kind, object), { metadataOnly: true }).then(
        (found) => found?.metadata.finalizers?.includes(FINALIZER) && `${object} still has the terraformer's finalizer`,
        () => `${object} cannot be read`,
      ),
    ),
  );
  const reason = reasons.find(Boolean);
  return reason
    ? `It has no content, but does not count as empty: ${reason}, so there may be infrastructure that it has lost.`
    : undefined;
}

export async function runningPod(cluster: Cluster, { namespace, name }: Place): Promise<string | undefined> {
  const words = name.slice(0, -STATE_SUFFIX.length).split(".");
  const [owner, purpose] = [words.slice(0, -1).join("."), words.at(-1)];
  const pods = await cluster
    .list(inNamespace(namespace, "pods"), { labelSelector: `${LABEL}/purpose` })
    .catch((error) => {
      const failure = toFailure(error);
      throw new FailureError({
        ...failure,
        message: `Whether a terraformer pod is running cannot be told. ${failure.message}`,
      });
    });
  return pods.find(
    ({ metadata: { labels = {} }, status }) =>
      labels[`${LABEL}/name`] === owner &&
      labels[`${LABEL}/purpose`] === purpose &&
      !/^(Succeeded|Failed)$/.test(status?.phase ?? ""),
  )?.metadata.name;
}
