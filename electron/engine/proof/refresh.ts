import { toFailure } from "../../../shared/failure.ts";
import type { RunPlan } from "../../../shared/plan/read-plan.ts";
import type { StateDocument } from "../../../shared/state/document.ts";
import type { Mirror } from "./mirror.ts";

/** Terraform refuses targets that leave out an unapplied moved block, and then everything is refreshed. */
export const planRefreshing = (
  mirror: Mirror,
  document: StateDocument,
  addresses: readonly string[],
): Promise<RunPlan> =>
  mirror.plan(document, addresses).catch((error) => {
    if (!/excluded by targeting/.test(toFailure(error).message)) throw error;
    return mirror.plan(document, []);
  });
