// What the Run tab is shown of the CLI's output.
import { copiesInAny } from "../../../shared/secrets/copies.ts";
import { logMasker } from "../../../shared/secrets/log.ts";
import type { Run } from "./run.ts";

const KEPT_LINES = 5000;
const PLAN_TEXT =
  /^(Terraform|OpenTofu) (used the|will perform|detected the|planned the)|^(Changes to Outputs|Outputs):|^An execution plan/;
const STEP_DONE = /: (Creation|Modifications|Destruction|Import) complete/;

export interface Transcript {
  add(line: string): void;
  /** With `showIt`, for a plan that cannot be had as a list. */
  endPlanText(showIt: boolean): void;
}

/** A plan's own text can hold copies of secrets that only the saved plan marks, and the list replaces it anyway. */
export function transcriptOf(run: Run, changed: () => void): Transcript {
  const mask = logMasker(copiesInAny(run.documents));
  let [isInPlanText, withheld] = [false, [] as string[]];
  function show(line: string): void {
    if (run.lines.push(mask(line)) > KEPT_LINES * 2) run.lines.splice(0, KEPT_LINES);
    if (run.progress && STEP_DONE.test(line)) run.progress.done++;
    changed();
  }
  return {
    add(line) {
      if (PLAN_TEXT.test(line)) isInPlanText = true;
      else if (/^(Error|Warning):|^Do you (really )?want to/.test(line)) isInPlanText = false;
      if (!isInPlanText || line.startsWith("Plan:")) show(line);
      else if (run.remote) withheld.push(line);
    },
    endPlanText(showIt) {
      for (const line of showIt ? withheld : []) show(line);
      [isInPlanText, withheld] = [false, []];
    },
  };
}
