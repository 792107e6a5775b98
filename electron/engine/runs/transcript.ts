// What the Run tab is shown of the CLI's output.
import { copiesInAny } from "../../../shared/secrets/copies.ts";
import { logMasker } from "../../../shared/secrets/log.ts";
import { quotesSecretOf } from "../../../shared/secrets/quoted.ts";
import type { Run } from "./run.ts";

const KEPT_LINES = 5000;
const PLAN_TEXT =
  /^(Terraform|OpenTofu) (used the|will perform|detected the|planned the)|^(Changes to Outputs|Outputs):|^An execution plan/;
/** Cost estimates, policy checks and run tasks follow under a rule. */
const AFTER_REMOTE_PLAN = /^[-─]{20,}$/;
/** The window asks instead. */
const PROMPT =
  /^Do you (really )?want to (perform|destroy)|^ {2}\w+ will (perform the actions|destroy all)|Only 'yes' will be accepted|^ {2}Enter a value: *$/;
const STEP = /^\S+: (Refreshing|Reading|Creat|Modif|Destr|Still|Import)/;
const STEP_DONE = /: (Creation|Modifications|Destruction|Import) complete/;

export interface Transcript {
  add(line: string): void;
  /** With `showIt`, for a plan that cannot be had as a list. */
  endPlanText(showIt: boolean): void;
}

/** A plan's own text can hold copies of secrets that only the saved plan marks, and the list replaces it anyway. */
export function transcriptOf(run: Run, changed: () => void): Transcript {
  const [isCopy, quotesSecret] = [copiesInAny(run.documents), quotesSecretOf(run.documents)];
  // Errors and warnings quote values without their names. Looking for those is too slow for every line.
  let isInComplaint = false;
  const mask = logMasker((text) => (isInComplaint ? quotesSecret : isCopy)(text));
  let isInPlanText = false;
  /** Every line, for as long as the plan's text may yet have to be shown in its place. */
  let whole: string[] | undefined = run.remote && [];
  return {
    add(line) {
      if (PLAN_TEXT.test(line)) isInPlanText = true;
      else if (/^(Error|Warning):/.test(line) || (run.remote && AFTER_REMOTE_PLAN.test(line))) isInPlanText = false;
      if (/^(Error|Warning):/.test(line)) isInComplaint = true;
      else if (STEP.test(line) || isInPlanText) isInComplaint = false;
      if (PROMPT.test(line)) return;
      const masked = mask(line);
      whole?.push(masked);
      if (isInPlanText && !line.startsWith("Plan:")) return;
      if (run.lines.push(masked) > KEPT_LINES * 2) run.lines.splice(0, KEPT_LINES);
      if (run.progress && STEP_DONE.test(line)) run.progress.done++;
      changed();
    },
    endPlanText(showIt) {
      if (showIt && whole) run.lines = whole;
      [isInPlanText, whole] = [false, undefined];
    },
  };
}
