import type { DiffItem } from "../api/review.ts";
import type { StateId } from "../changes/change.ts";
import type { Difference } from "../view/differences.ts";
import type { PlanAction, PlannedChange, RunPlan } from "./read-plan.ts";

const MEANINGS: Record<PlanAction, string> = {
  create: "a run would create it",
  update: "a run would change it in place",
  replace: "a run would destroy it and create it anew",
  destroy: "a run would destroy it",
  forget: "a run would stop tracking it",
  move: "a moved block brings it here",
  import: "an import block adopts it",
};

const DRIFTS: Partial<Record<PlanAction, string>> = {
  update: "it was changed outside Terraform",
  destroy: "it is gone already, and the state would drop it",
};

/** Each of these adds to `differences`, which the items then point into. */
export const plannedItems = (
  state: StateId,
  changes: readonly PlannedChange[],
  differences: Difference[],
  isDrift = false,
): DiffItem[] =>
  changes.map(({ action, address, before, after }) => {
    const effect = { kind: "changed", before: before && { state, ...before }, after: after && { state, ...after } };
    return {
      item: differences.push(effect as Difference) - 1,
      kind: action,
      address,
      note: (isDrift && DRIFTS[action]) || MEANINGS[action],
    };
  });

export const outputItems = (
  state: StateId,
  { outputs, before, after }: RunPlan,
  differences: Difference[],
): DiffItem[] =>
  outputs.map((name) => ({
    item: differences.push({ state, name, before: before.outputs.get(name), after: after.outputs.get(name) }) - 1,
    kind: "update",
    address: `output.${name}`,
    note: "a run would change this output",
  }));
