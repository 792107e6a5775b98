// Code that follows a move changes for every workspace of its root, and the others' states do not follow by themselves.
import type { SharedCode } from "../../../shared/api/plans.ts";
import type { StateId } from "../../../shared/changes/change.ts";
import type { Effect } from "../../../shared/changes/outcome.ts";
import type { Plan } from "../../../shared/changes/plan.ts";
import { getOrCreate } from "../../../shared/memo.ts";
import { addressOfObject } from "../../../shared/reconcile/tracks.ts";
import { withoutKeys } from "../../../shared/state/address.ts";
import { isOnlyInState } from "../../../shared/view/code.ts";
import { plural } from "../../../shared/words.ts";
import { type Session, slotOf } from "./session.ts";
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

export async function sharedCode(session: Session, { effects, documents }: Plan): Promise<SharedCode | undefined> {
  const vacated = new Map<StateId, Set<string>>();
  for (const effect of effects) {
    if (effect.before && changesCode(session, effect))
      getOrCreate(vacated, effect.before.state, () => new Set()).add(withoutKeys(effect.before.resource.address));
  }
  const behind = new Set<string>();
  for (const [state, names] of vacated) {
    for (const id of siblingsOf(session, state).values()) {
      if (documents.has(id)) continue;
      const slot = slotOf(session, id);
      // Reading every remote workspace would hold up the review, so an unread one is taken to have them.
      if (!slot.store.remote) await load(session, slot);
      if (slot.reading?.document.resources.some(({ address }) => names.has(withoutKeys(address))) ?? true)
        behind.add(slot.label);
    }
  }
  if (behind.size === 0) return undefined;
  const rest = behind.size > MOST_NAMED ? [plural(behind.size - MOST_NAMED, "other")] : [];
  const named = new Intl.ListFormat("en-GB").format([...[...behind].slice(0, MOST_NAMED), ...rest]);
  const canRepeat = repeatable(session).workspaces.length > 0;
  const hindrance = canRepeat
    ? ""
    : " To repeat them there, each root in the changeset needs a workspace of that name.";
  return {
    text: `The same code serves ${named}, which these changes leave out: a run there may destroy what is still at the old addresses.${hindrance}`,
    canRepeat,
  };
}
