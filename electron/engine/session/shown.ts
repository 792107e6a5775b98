// A state as the window shows it: with the staged changes in place.
import type { Mark } from "../../../shared/api/browse.ts";
import type { StateId } from "../../../shared/changes/change.ts";
import { followDependencies } from "../../../shared/changes/dependencies.ts";
import type { Effect } from "../../../shared/changes/outcome.ts";
import { outcomeOf } from "../../../shared/changes/outcome.ts";
import { fail } from "../../../shared/failure.ts";
import { copiesInAny, type IsCopy } from "../../../shared/secrets/copies.ts";
import { formatResource } from "../../../shared/state/address.ts";
import type { Instance, Resource, StateDocument } from "../../../shared/state/document.ts";
import { formatTarget, type ModuleTarget, type Target } from "../../../shared/state/target.ts";
import type { Code } from "../../../shared/view/code.ts";
import { buildTree, type StateTree } from "../../../shared/view/tree.ts";
import { declaresAnything } from "../project/code.ts";
import { refreshCode } from "./roots.ts";
import { type Session, slotOf } from "./session.ts";
import { baseIn, replaySteps, stagedPreview, stagedStates } from "./staging.ts";

export const shownDocument = (session: Session, state: StateId): StateDocument =>
  stagedPreview(session).documents.get(state) ?? baseIn(session)(state);

const NO_EFFECTS: Effect[] = [];
const trees = new WeakMap<StateDocument, { code: Code | undefined; tree: StateTree }>();

export function shownTree(session: Session, state: StateId): StateTree {
  const { documents, effects } = stagedPreview(session);
  const document = shownDocument(session, state);
  const { root, reading } = slotOf(session, state);
  // The rows do not wait for the code: its marks follow.
  if (root && !root.code) {
    root.code = { value: undefined, signature: "unread" };
    void refreshCode(session, root);
  }
  const code =
    declaresAnything(root?.code?.value) && (reading?.exists || documents.has(state)) ? root.code.value : undefined;
  const known = trees.get(document);
  if (known && known.code === code) return known.tree;
  const tree = buildTree(state, document, documents.has(state) ? effects : NO_EFFECTS, code);
  trees.set(document, { code, tree });
  return tree;
}

/** A copy stays secret when it is staged into a state that does not mark the original. */
export function copiesFor(session: Session, state: StateId): IsCopy {
  const staged = stagedStates(session.staging.steps);
  const states = staged.includes(state) ? staged : [state];
  return copiesInAny(states.flatMap((id) => session.slots.get(id)?.reading?.document ?? []));
}

export interface Found {
  resource: Resource;
  /** Current objects first. Those that staged changes take away are among them. */
  instances: Instance[];
  markOf(instance: Instance): Mark | undefined;
}

export function findShown(session: Session, state: StateId, target: Exclude<Target, ModuleTarget>): Found {
  const tree = shownTree(session, state);
  const address = formatResource(target);
  const resource = tree.modules.get(target.module)?.resources.find((resource) => resource.address === address);
  const instances = ((tree.code.get(address) !== "only in code" && resource?.instances) || [])
    .filter(
      ({ key, deposed }) =>
        target.scope === "resource" ||
        (key === target.key && (target.scope === "instance" || deposed === target.deposed)),
    )
    .sort((a, b) => Number(Boolean(a.deposed)) - Number(Boolean(b.deposed)));
  if (!resource || (instances.length === 0 && target.scope !== "resource"))
    fail("not-found", `${formatTarget(target)} is no longer in this state.`);
  return { resource, instances, markOf: (instance) => tree.marks.get(address)?.get(instance) };
}

export function findShownObject(session: Session, state: StateId, target: Target): Found & { instance: Instance } {
  if (target.scope === "module" || target.scope === "resource") fail("bad-request", "Choose a single instance.");
  const found = findShown(session, state, target);
  return { ...found, instance: found.instances[0] as Instance };
}

const followed = new WeakMap<object, ReadonlyMap<string, StateDocument>>();

/** Staging leaves dependencies alone, to stay quick. Whoever looks at them should see where they will point. */
export function withDependenciesFollowed(session: Session, state: string): StateDocument {
  const preview = stagedPreview(session);
  if (!preview.documents.has(state)) return shownDocument(session, state);
  const documents = followed.getOrInsertComputed(preview, () => {
    const replay = replaySteps(session);
    followDependencies(replay);
    return outcomeOf(replay).documents;
  });
  return documents.get(state) ?? shownDocument(session, state);
}
