// A Kubernetes namespace is a project whose states are ConfigMaps.
import { toFailure } from "../../../shared/failure.ts";
import type { Namespace } from "../../../shared/namespace.ts";
import { tidy } from "./scan-root.ts";
import type { Project, Session } from "./session.ts";
import { putLoneState } from "./slots.ts";

export async function scanNamespace(session: Session, project: Project, namespace: Namespace): Promise<void> {
  try {
    const stores = await (await import("../stores/config-map.ts")).configMapStores(namespace);
    project.files = stores.map(({ name, store }) => putLoneState(session, project, name, store));
    project.failure = undefined;
  } catch (error) {
    // A cluster that is out of reach for a moment must not take its staged changes with it.
    if (project.files.length === 0 && !project.failure && !session.settings.recents.includes(project.path)) throw error;
    project.failure = toFailure(error);
  }
  tidy(session);
}
