// Carries a run from its start to its end, and keeps its state's slot in step.
import type { Operation } from "../../../shared/api/plans.ts";
import { fail } from "../../../shared/failure.ts";
import { outputItems, plannedItems } from "../../../shared/plan/items.ts";
import type { RunPlan } from "../../../shared/plan/read-plan.ts";
import { copiesInAny } from "../../../shared/secrets/copies.ts";
import { maskedFailure } from "../../../shared/secrets/log.ts";
import { quotesSecretOf } from "../../../shared/secrets/quoted.ts";
import type { Difference } from "../../../shared/view/differences.ts";
import { expectNoInterruption } from "../apply/apply.ts";
import { createWorkFolder } from "../data/work-folder.ts";
import { addRecord } from "../history/records.ts";
import { storeSnapshot } from "../history/snapshots.ts";
import { expectSameBackend } from "../project/store-at.ts";
import { performLocally } from "../runs/local-run.ts";
import { performRemotely, remoteWorkspaceOf } from "../runs/remote-run.ts";
import { isActive, PLAN_FLAGS, type Run, type RunHooks } from "../runs/run.ts";
import { expectWorkspace } from "../terraform/runner.ts";
import { noteOutput } from "./cli-output.ts";
import { addListing } from "./listings.ts";
import { scanProject } from "./projects.ts";
import type { Session, Slot } from "./session.ts";
import { freshState, reload } from "./states.ts";

const REDRAW_MS = 100;

function offerPlan(session: Session, { store, name }: Slot, run: Run, plan: RunPlan | undefined): void {
  const differences: Difference[] = [];
  const items = plan && [
    ...plannedItems(store.id, plan.changes, differences, run.operation === "refresh"),
    ...outputItems(store.id, plan, differences),
  ];
  if (plan) run.documents.push(plan.before, plan.after);
  run.plan = {
    id: addListing(session, differences, copiesInAny(run.documents), store.id),
    items: items ?? [],
    isTextOnly: !plan,
    mustType: run.operation === "destroy" ? name : undefined,
  };
}

async function prepare(session: Session, slot: Slot, run: Run): Promise<void> {
  const { vault } = session;
  await expectNoInterruption(vault, [slot.store]);
  if (run.operation === "init" || run.operation === "providers") return;
  const { reading, site } = await freshState(session, slot.store.id);
  if (site) await expectSameBackend(site.root);
  run.documents.push(reading.document);
  if ((run.operation === "apply" || run.isConfirmable) && reading.exists)
    await addRecord(vault, slot.store.id, {
      reason: "backup",
      snapshot: await storeSnapshot(vault, [reading.bytes]),
      versionId: reading.versionId,
      title: "a run from Statecraft",
    });
}

async function carryOut(session: Session, slot: Slot, run: Run): Promise<void> {
  let isDue = false;
  const redraw = (): void => {
    isDue = false;
    run.version++;
    session.changed();
  };
  try {
    await prepare(session, slot, run);
    run.folder ??= await createWorkFolder(session.vault.home);
    const site = slot.site ?? fail("refused", `${slot.label} belongs to no root.`);
    await expectWorkspace(await site.cli(), site.root.path, site.workspace);
    const hooks: RunHooks = {
      planned: (plan) => offerPlan(session, slot, run, plan),
      changed() {
        if (!isDue) setTimeout(redraw, REDRAW_MS);
        isDue = true;
      },
    };
    const remote = PLAN_FLAGS[run.operation] && (await remoteWorkspaceOf(site));
    if (remote) await performRemotely(run, site, remote, run.folder.path, hooks);
    else await performLocally(run, site, run.folder.path, hooks);
  } catch (error) {
    const failure = maskedFailure(error, quotesSecretOf(run.documents));
    const isMerelyStopped =
      run.status === "stopping" &&
      !/errored\.tfstate|Failed to (save|persist)/.test([failure.message, ...run.lines].join());
    run.failure = isMerelyStopped ? { code: "interrupted", message: "It was stopped." } : failure;
  }
  if (run.failure) run.plan = undefined;
  if (!run.plan?.items.length || run.remote) await run.folder?.remove().catch(() => {});
  if (run.operation === "apply" || run.operation === "init") {
    const project = session.projects.get(slot.project);
    if (project) await scanProject(session, project).catch(() => {});
    await reload(session, slot);
  }
  if (run.failure) await noteOutput(session, slot, run.failure.message).catch(() => {});
  run.status = run.failure ? "failed" : "done";
  redraw();
}

export function startRun(session: Session, slot: Slot, operation: Operation, inherited: Partial<Run> = {}): void {
  const earlier = slot.run;
  if (isActive(earlier) || session.applying) fail("refused", `Something is running on ${slot.label} already.`);
  if (!inherited.folder) void earlier?.folder?.remove().catch(() => {});
  const run: Run = {
    operation,
    status: "running",
    lines: [],
    documents: [],
    version: (earlier?.version ?? 0) + 1,
    ...inherited,
  };
  slot.run = run;
  run.finished = carryOut(session, slot, run);
  session.changed();
}

export function stopRun(session: Session, run: Run | undefined, kill: boolean): void {
  if (!run || !isActive(run)) return;
  // A second interrupt makes Terraform exit without saving, so only an explicit kill goes further.
  if (run.status !== "stopping") run.stream?.interrupt();
  else if (kill) run.stream?.kill();
  run.status = "stopping";
  run.version++;
  session.changed();
}

/** For quitting: lets every run save its state, and leaves no plan behind. */
export async function endRuns(session: Session): Promise<void> {
  session.planning?.abort();
  for (const { run } of session.slots.values()) {
    // An apply on the host is safest left to finish there.
    if (run?.remote && run.operation === "apply") run.stream?.kill();
    else stopRun(session, run, false);
  }
  await Promise.allSettled([...session.slots.values()].map(({ run }) => run?.finished?.then(run.folder?.remove)));
}
