import type { Change } from "../../shared/changes/change.ts";
import { type Plan, planChanges } from "../../shared/changes/plan.ts";
import { parseAddress } from "../../shared/state/address.ts";
import type { StateDocument } from "../../shared/state/document.ts";
import { at } from "./states.ts";

export const moveOf = (state: string, from: string, to: string, toState = state, whole?: "resource"): Change => ({
  kind: "move",
  state,
  toState,
  target: at(from, whole),
  to: parseAddress(to),
});

export const planOf = (bases: Record<string, StateDocument>, changes: Change[]): Plan =>
  planChanges((state) => bases[state] as StateDocument, changes, { newLineage: () => "new-lineage" });

/** What a state is given last, or else what it had. */
export const finalOf = (bases: Record<string, StateDocument>, plan: Plan, state: string): StateDocument =>
  plan.writes.findLast((write) => write.state === state)?.document ?? (bases[state] as StateDocument);
