import { fail } from "../../../shared/failure.ts";
import { parseNamespace } from "../../../shared/namespace.ts";
import { scanProject } from "../session/projects.ts";
import { slotOf } from "../session/session.ts";
import { forgetCredentials } from "../terraform/remember.ts";
import type { Handlers } from "./handlers.ts";

const kubeconfig = () => import("../services/kubernetes/kubeconfig.ts");

export const clusterHandlers = {
  /** Contacts no cluster. */
  async kubeContexts() {
    forgetCredentials();
    const { contexts, currentContext } = (await kubeconfig()).usersKubeconfig();
    const distinct = contexts.filter(({ name }, at) => contexts.findIndex((other) => other.name === name) === at);
    return { current: currentContext, contexts: distinct.map(({ name, namespace }) => ({ name, namespace })) };
  },

  async kubeNamespaces(_, { context }) {
    const cluster = await (await kubeconfig()).usersCluster(context);
    return (await cluster.list("/api/v1/namespaces", { metadataOnly: true })).map(({ metadata }) => metadata.name);
  },

  async createConfigMap(session, { project: path, name, owner }) {
    const [project, namespace] = [session.projects.get(path), parseNamespace(path)];
    if (!project || !namespace) fail("not-found", "That namespace is no longer open.");
    await (await import("../stores/config-map.ts")).createEmptyConfigMap(namespace, name, owner);
    await scanProject(session, project);
    return { show: project.files.find((id) => slotOf(session, id).name === name) };
  },
} satisfies Partial<Handlers>;
