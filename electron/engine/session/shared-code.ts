// Code that follows a move changes for every workspace of its root, and the others' states do not follow by themselves.
import type { SharedCode } from "../../../shared/api/plans.ts";
import type { StateId } from "../../../shared/changes/change.ts";
import type { Located } from "../../../shared/changes/draft.ts";
import type { Effect } from "../../../shared/changes/outcome.ts";
import type { Plan } from "../../../shared/changes/plan.ts";
import { addressOfObject } from "../../../shared/reconcile/tracks.ts";
import { withoutKeys } from "../../../shared/state/address.ts";
import { isOnlyInState } from "../../../shared/view/code.ts";
import { plural } from "../../../shared/words.ts";
import { type Session, type Slot, slotOf } from "./session.ts";
import { repeatable, siblingsOf } from "./siblings.ts";
import { load } from "./states.ts";

const MOST_NAMED = 3;

function changesCode({ slots }: Session, { kind, before, after }: Effect): boolean {
  const root = before && slots.get(before.state)?.root;
  if (!root || before.resource.mode === "data") return false;
  if (kind === "removed") return root.code?.value !== undefined && isOnlyInState(root.code.value, before.resource);
  return (
    kind === "moved" &&
    (addressOfObject(before) !== addressOfObject(after) || slots.get(after.state)?.root?.setup.path !== root.setup.path)
  );
}

/** A state that the plan leaves alone may have other keys, so there any instance of the resource counts. */
function isBehind(slot: Slot, { documents, effects }: Plan, vacated: readonly Located[]): boolean {
  const planned = documents.get(slot.store.id);
  if (!planned) {
    const names = new Set(vacated.map(({ resource }) => withoutKeys(resource.address)));
    return slot.reading?.document.resources.some(({ address }) => names.has(withoutKeys(address))) ?? true;
  }
  const old = new Set(vacated.map(addressOfObject));
  for (const { kind, after } of effects)
    if (kind !== "changed" && after?.state === slot.store.id) old.delete(addressOfObject(after));
  return planned.resources.some((resource) =>
    resource.instances.some((instance) => old.has(addressOfObject({ resource, instance }))),
  );
}

export async function sharedCode(session: Session, plan: Plan): Promise<SharedCode | undefined> {
  const vacated = new Map<StateId, Located[]>();
  for (const effect of plan.effects) {
    if (effect.before && changesCode(session, effect))
      vacated.getOrInsertComputed(effect.before.state, () => []).push(effect.before);
  }
  const repeats = repeatable(session);
  const behind = new Set<string>();
  let canRepeat = false;
  for (const [state, objects] of vacated) {
    for (const [name, id] of siblingsOf(session, state)) {
      const slot = slotOf(session, id);
      // Reading every remote workspace would hold up the review, so an unread one is taken to be behind.
      if (!slot.store.remote) await load(session, slot);
      if (id === state || !isBehind(slot, plan, objects)) continue;
      behind.add(slot.label);
      canRepeat ||= repeats.has(name);
    }
  }
  if (behind.size === 0) return undefined;
  const rest = behind.size > MOST_NAMED ? [plural(behind.size - MOST_NAMED, "other")] : [];
  const named = new Intl.ListFormat("en-GB").format([...[...behind].slice(0, MOST_NAMED), ...rest]);
  const hindrance = canRepeat
    ? ""
    : " To repeat the changes there, each root in the changeset needs a workspace of that name.";
  return {
    text: `The same code serves ${named}, where objects would stay at their old addresses, and a run may destroy them.${hindrance}`,
    canRepeat,
  };
}
