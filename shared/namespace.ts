// A Kubernetes namespace is opened like a folder, under the name `kubernetes:CONTEXT/NAMESPACE`.
export interface Namespace {
  context: string;
  namespace: string;
}

export const STATE_SUFFIX = ".tf-state";

export const formatNamespace = ({ context, namespace }: Namespace): string => `kubernetes:${context}/${namespace}`;

/** A context's name may hold slashes, and a namespace's may not. */
export function parseNamespace(path: string): Namespace | undefined {
  const [, context, namespace] = /^kubernetes:(.+)\/([a-z0-9-]+)$/.exec(path) ?? [];
  return context && namespace ? { context, namespace } : undefined;
}
