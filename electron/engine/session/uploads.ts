// Puts a file's state into a ConfigMap, new or not.
import type { Subject } from "../../../shared/api/requests.ts";
import { fail } from "../../../shared/failure.ts";
import { parseNamespace } from "../../../shared/namespace.ts";
import { areUnrelated, lostByOverwriting } from "../../../shared/reconcile/verdict.ts";
import type { Proposal } from "../apply/proposal.ts";
import { comparableDocument } from "../compare/sides.ts";
import { configMapStore } from "../stores/config-map.ts";
import { openFile } from "../stores/open-file.ts";
import type { Session } from "./session.ts";

export async function proposeUpload(
  { vault }: Session,
  { project, name, path, owner }: Extract<Subject, { kind: "upload" }>,
): Promise<Proposal> {
  const namespace = parseNamespace(project) ?? fail("bad-request", `${project} is not a Kubernetes namespace.`);
  const file = await openFile(path);
  const document =
    (await comparableDocument(vault, file.reading)) ?? fail("unreadable", `${file.label} holds no state.`);
  const store = await configMapStore(namespace, name, owner);
  const reading = await store.read();
  const lost = lostByOverwriting(reading.document, document);
  const isUnrelated = areUnrelated(reading.document, document);
  return {
    title: `Store ${file.label} in ${name}`,
    action: reading.exists ? "Overwrite" : "Store",
    states: [{ label: name, project, store, reading }],
    changes: [{ kind: "replace", state: store.id, document }],
    alsoWrite: [store.id],
    notices: [
      ...(isUnrelated ? [`${file.label} has another lineage, so it may belong to other infrastructure.`] : []),
      ...lost.map((address) => `${address} would be lost.`),
      ...(owner ? [`${owner.kind} ${owner.name} becomes an owner. Deleting every owner deletes this state.`] : []),
    ],
    mustType: lost.length > 0 || isUnrelated ? name : undefined,
  };
}
