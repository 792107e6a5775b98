// A run that the CLI carries out on this machine. What is applied is the saved plan that was reviewed.
import { join } from "node:path";
import type { Operation } from "../../../shared/api/plans.ts";
import { fail } from "../../../shared/failure.ts";
import { readPlan } from "../../../shared/plan/read-plan.ts";
import { varFileArguments } from "../project/setup.ts";
import type { Site } from "../project/site.ts";
import { expectSealedPlan, sealingPlans } from "../terraform/encryption.ts";
import { initArguments, workspaceForInit } from "../terraform/init.ts";
import { run as runCli } from "../terraform/runner.ts";
import { expectSupport, versionOf } from "../terraform/version.ts";
import { changeListOf, PLAN_FLAGS, type Run, type RunHooks } from "./run.ts";
import { stream } from "./stream.ts";
import { transcriptOf } from "./transcript.ts";

const isStopping = ({ status }: Run): boolean => status === "stopping";

export async function performLocally(run: Run, site: Site, folder: string, hooks: RunHooks): Promise<void> {
  const { operation } = run;
  const { root, workspace } = site;
  const flags = PLAN_FLAGS[operation];
  const isSealed = site.isEncrypted?.() && (flags || operation === "apply");
  const cli = isSealed ? await sealingPlans(await site.cli(), root.path) : await site.cli();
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

  if (cli.forRuns && workspace !== root.selected)
    fail("refused", `Terragrunt runs the selected workspace, which is ${root.selected}. Select ${workspace} first.`);
  const named = operation === "init" ? await workspaceForInit(cli, root) : cli.forRuns ? undefined : workspace;
  const runner = cli.forRuns
    ? { ...cli.forRuns, env: { ...cli.forRuns.env, TF_ENCRYPTION: cli.env?.TF_ENCRYPTION } }
    : cli;
  if (isStopping(run)) fail("cancelled", "It was stopped before it began.");
  run.stream = await stream(
    runner,
    { folder: root.path, workspace: named },
    args,
    folder,
    transcriptOf(run, hooks.changed).add,
  );
  if (isStopping(run)) run.stream.interrupt();
  await run.stream.finished;
  if (!flags) return;
  if (isSealed) await expectSealedPlan(file);
  hooks.planned(
    readPlan(await runCli(cli, root.path, ["show", "-json", file], { workspace }), changeListOf(operation)),
  );
}
