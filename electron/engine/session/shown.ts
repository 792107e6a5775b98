// A state as the window shows it: with the staged changes in place.
import type { Mark } from "../../../shared/api/browse.ts";
import type { StateId } from "../../../shared/changes/change.ts";
import type { Effect } from "../../../shared/changes/outcome.ts";
import { fail } from "../../../shared/failure.ts";
import { getOrCreate } from "../../../shared/memo.ts";
import { copiesInAny, type IsCopy } from "../../../shared/secrets/copies.ts";
import { formatResource } from "../../../shared/state/address.ts";
import type { Instance, Resource, StateDocument } from "../../../shared/state/document.ts";
import { formatTarget, type ModuleTarget, type Target } from "../../../shared/state/target.ts";
import { buildTree, type StateTree } from "../../../shared/view/tree.ts";
import type { Session } from "./session.ts";
import { baseIn, stagedPreview, stagedStates } from "./staging.ts";

export const shownDocument = (session: Session, state: StateId): StateDocument =>
  stagedPreview(session).documents.get(state) ?? baseIn(session)(state);

const NO_EFFECTS: Effect[] = [];
const trees = new WeakMap<StateDocument, StateTree>();

export function shownTree(session: Session, state: StateId): StateTree {
  const { documents, effects } = stagedPreview(session);
  const document = shownDocument(session, state);
  return getOrCreate(trees, document, () => buildTree(state, document, documents.has(state) ? effects : NO_EFFECTS));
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
  const instances = (resource?.instances ?? [])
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
