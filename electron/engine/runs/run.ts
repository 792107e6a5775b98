// One operation of the Run tab, from its start to its end.
import { join } from "node:path";
import type { Operation, RunView } from "../../../shared/api/plans.ts";
import { type RunPlan, readPlan } from "../../../shared/plan/read-plan.ts";
import { copiesInAny } from "../../../shared/secrets/copies.ts";
import { logMasker } from "../../../shared/secrets/log.ts";
import type { StateDocument } from "../../../shared/state/document.ts";
import type { WorkFolder } from "../data/work-folder.ts";
import type { Site } from "../project/site.ts";
import { varFileArguments } from "../proof/mirror.ts";
import { initArguments } from "../terraform/init.ts";
import { expectWorkspace, run as runCli } from "../terraform/runner.ts";
import { expectSupport, versionOf } from "../terraform/version.ts";
import { type Stream, stream } from "./stream.ts";

export interface Run extends Omit<RunView, "output"> {
  lines: string[];
  version: number;
  /** Holds the saved plan, for as long as it can be applied. */
  folder?: WorkFolder;
  /** What the output is masked by. */
  documents: StateDocument[];
  stream?: Stream;
  finished?: Promise<void>;
}

export const isActive = (run: Run | undefined): boolean => run?.status === "running" || run?.status === "stopping";

const KEPT_LINES = 5000;
const PLAN_FLAGS: Partial<Record<Operation, string[]>> = {
  plan: [],
  refresh: ["-refresh-only"],
  destroy: ["-destroy"],
};

/** Returns the plan, for an operation that makes one. */
export async function perform(run: Run, site: Site, folder: string, changed: () => void): Promise<RunPlan | undefined> {
  const { operation } = run;
  const { root, workspace } = site;
  const cli = await site.cli();
  await expectWorkspace(cli, root.path, workspace);
  const flags = PLAN_FLAGS[operation];
  if (flags)
    expectSupport(
      await versionOf(cli, root.path),
      operation === "refresh" ? "refresh-only plans" : "saved plans as JSON",
    );
  const file = join(folder, "plan");
  const others: Partial<Record<Operation, string[]>> = {
    init: initArguments(root),
    apply: ["apply", "-no-color", "-input=false", file],
  };
  const args = flags
    ? ["plan", "-no-color", "-input=false", `-out=${file}`, ...flags, ...varFileArguments(root)]
    : (others[operation] ?? ["providers", "-no-color"]);

  const mask = logMasker(copiesInAny(run.documents));
  // A plan's own text can hold copies of secrets that only the saved plan marks, and the list replaces it anyway.
  let isInPlanText = false;
  run.stream = await stream(cli, site, args, folder, (line) => {
    if (
      /^(Terraform|OpenTofu) (used the|will perform|detected the|planned the)|^(Changes to Outputs|Outputs):|^An execution plan/.test(
        line,
      )
    )
      isInPlanText = true;
    else if (/^(Error|Warning):/.test(line)) isInPlanText = false;
    if (isInPlanText && !line.startsWith("Plan:")) return;
    if (run.lines.push(mask(line)) > KEPT_LINES * 2) run.lines.splice(0, KEPT_LINES);
    if (run.progress && /: (Creation|Modifications|Destruction|Import) complete/.test(line)) run.progress.done++;
    changed();
  });
  if (run.status === "stopping") run.stream.interrupt();
  await run.stream.finished;
  return (
    flags &&
    readPlan(
      await runCli(cli, root.path, ["show", "-json", file], { workspace }),
      operation === "refresh" ? "resource_drift" : "resource_changes",
    )
  );
}
