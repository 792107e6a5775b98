// One operation of the Run tab, from its start to its end.
import type { Operation, RunView } from "../../../shared/api/plans.ts";
import type { RunPlan } from "../../../shared/plan/read-plan.ts";
import type { StateDocument } from "../../../shared/state/document.ts";
import type { WorkFolder } from "../data/work-folder.ts";
import type { Stream } from "./stream.ts";

export interface Run extends Omit<RunView, "output"> {
  lines: string[];
  version: number;
  /** A remote run that can go on to apply its plan, as a speculative one cannot. */
  isConfirmable?: boolean;
  /** Holds the saved plan, for as long as it can be applied. */
  folder?: WorkFolder;
  /** What the output is masked by. */
  documents: StateDocument[];
  stream?: Stream;
  finished?: Promise<void>;
}

export interface RunHooks {
  changed(): void;
  /** `undefined` where a host shows the plan only as text. */
  planned(plan: RunPlan | undefined): void;
}

export const isActive = (run: Run | undefined): boolean =>
  run !== undefined && run.status !== "done" && run.status !== "failed";

export const PLAN_FLAGS: Partial<Record<Operation, string[]>> = {
  plan: [],
  refresh: ["-refresh-only"],
  destroy: ["-destroy"],
};

/** A refresh-only plan's changes are its drift. */
export const changeListOf = (operation: Operation): "resource_drift" | "resource_changes" =>
  operation === "refresh" ? "resource_drift" : "resource_changes";
