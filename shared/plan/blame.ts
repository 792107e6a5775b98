// Tells what a changeset makes a run do from what the run would have done anyway.
import type { StateId } from "../changes/change.ts";
import type { Located } from "../changes/draft.ts";
import type { Effect } from "../changes/outcome.ts";
import { addressOfObject } from "../reconcile/tracks.ts";
import { providerOf, sameProvider } from "../state/content.ts";
import type { PlanAction, PlannedChange } from "./read-plan.ts";

export interface Blame {
  caused: PlannedChange[];
  intended: PlannedChange[];
  pending: PlannedChange[];
}

const gist = (state: StateId, address: string, { action, values }: PlannedChange): string =>
  JSON.stringify([state, address, action, values.after]);

/** `baselines` are the plans for the states as they are, where those could be made. */
export function blame(
  state: StateId,
  planned: readonly PlannedChange[],
  baselines: ReadonlyMap<StateId, readonly PlannedChange[]>,
  effects: readonly Effect[],
): Blame {
  const anyway = new Set(
    [...baselines].flatMap(([id, changes]) => changes.map((change) => gist(id, change.address, change))),
  );
  const touched = new Map(
    effects.flatMap((effect) => (effect.after?.state === state ? [[addressOfObject(effect.after), effect]] : [])),
  );
  const result: Blame = { caused: [], intended: [], pending: [] };
  for (const change of planned) {
    const { kind, before, after } = touched.get(change.address) ?? {};
    const wasPlanned = anyway.has(
      before ? gist(before.state, addressOfObject(before), change) : gist(state, change.address, change),
    );
    // Nobody moves an object in order to have it destroyed, even if it was doomed where it was.
    const isMisplaced = kind === "moved" && change.action === "destroy" && !change.target.deposed;
    if (change.action === "replace" && after?.instance.tainted && before?.instance.tainted === false)
      result.intended.push(change);
    else result[wasPlanned && !isMisplaced ? "pending" : "caused"].push(change);
  }
  return result;
}

/** A change to an object that had drifted before it moved is pending, unless it is caused even with no refresh. */
export function excuseDrift(refreshed: Blame, unrefreshed: Blame, drifted: ReadonlySet<PlannedChange>): Blame {
  const causedAnyway = new Set(unrefreshed.caused.map(({ address }) => address));
  const isExcused = (change: PlannedChange): boolean => drifted.has(change) && !causedAnyway.has(change.address);
  return {
    ...refreshed,
    caused: refreshed.caused.filter((change) => !isExcused(change)),
    pending: [...refreshed.pending, ...refreshed.caused.filter(isExcused)],
  };
}

/** With the code edited first, a forgotten move is "pending": a destroy and a create of one type. */
export function unfinishedMoves(pending: readonly PlannedChange[], effects: readonly Effect[]): PlannedChange[] {
  if (!effects.some(({ kind }) => kind === "moved")) return [];
  const current = pending.filter(({ target }) => !target.deposed);
  const typesOf = (wanted: PlanAction) =>
    new Set(current.filter(({ action }) => action === wanted).map(({ target }) => target.type));
  const [created, destroyed] = [typesOf("create"), typesOf("destroy")];
  return current.filter(
    ({ action, target: { type } }) =>
      (action === "destroy" && created.has(type)) || (action === "create" && destroyed.has(type)),
  );
}

/** Objects whose root or provider changes, by their new address. Without a refresh, one in the wrong account plans clean. */
export const rehomedInto = (state: StateId, effects: readonly Effect[]): Map<string, Located> =>
  new Map(
    effects.flatMap(({ before, after }) => {
      if (!before || after?.state !== state || after.resource.mode === "data" || after.instance.deposed) return [];
      const isRehomed = before.state !== state || !sameProvider(providerOf(before), providerOf(after));
      return isRehomed ? [[addressOfObject(after), before] as const] : [];
    }),
  );
