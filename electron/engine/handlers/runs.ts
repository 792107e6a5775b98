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
import { addListing } from "../session/listings.ts";
import { scanProject } from "../session/projects.ts";
import { isReadOnly, type Session, type Slot, slotOf } from "../session/session.ts";
import { freshState, reload } from "../session/states.ts";
import { expectWorkspace } from "../terraform/runner.ts";
import type { Handlers } from "./handlers.ts";
import { noteOutput } from "./problems.ts";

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
  const { id } = slot.store;
  await expectNoInterruption(vault, [id]);
  if (run.operation === "init" || run.operation === "providers") return;
  const { reading, site } = await freshState(session, id);
  if (site) await expectSameBackend(site.root);
  run.documents.push(reading.document);
  if ((run.operation === "apply" || run.isConfirmable) && reading.exists)
    await addRecord(vault, id, {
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

function start(session: Session, slot: Slot, operation: Operation, inherited: Partial<Run> = {}): void {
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

export const runHandlers = {
  startRun(session, { state, operation, confirmable }) {
    const slot = slotOf(session, state);
    if (confirmable && isReadOnly(session, slot)) fail("refused", `${slot.label} is marked read-only.`);
    start(session, slot, operation, { isConfirmable: confirmable });
  },

  /** Only the saved plan that was reviewed. The CLI itself refuses it if the state has moved on. */
  applyRun(session, { state, plan: id, typed }) {
    const slot = slotOf(session, state);
    const { run } = slot;
    const { plan, folder, documents } = run ?? {};
    if (plan?.id !== id || (run?.remote && run.status !== "waiting"))
      fail("changed", "That plan is out of date. Plan again.");
    if (isReadOnly(session, slot)) fail("refused", `${slot.label} is marked read-only.`);
    if (plan.mustType !== undefined && typed !== plan.mustType) fail("refused", `Type ${plan.mustType} to confirm.`);
    const resources = plan.items.filter(({ address, kind }) => kind !== "move" && !address.startsWith("output."));
    const total = resources.length + resources.filter(({ kind }) => kind === "replace").length;
    const progress = { done: 0, total };
    if (!run?.remote) return start(session, slot, "apply", { folder, documents, progress });
    Object.assign(run, { operation: "apply", status: "running", plan: undefined, progress, version: run.version + 1 });
    run.stream?.answer("yes");
    session.changed();
  },

  stopRun(session, { state, kill }) {
    const { run } = slotOf(session, state);
    if (!run || !isActive(run)) return;
    // A second interrupt makes Terraform exit without saving, so only an explicit kill goes further.
    if (run.status !== "stopping") run.stream?.interrupt();
    else if (kill) run.stream?.kill();
    run.status = "stopping";
    run.version++;
    session.changed();
  },

  run(session, { state }) {
    const { run } = slotOf(session, state);
    return (
      run && {
        operation: run.operation,
        status: run.status,
        failure: run.failure,
        progress: run.progress,
        plan: run.plan,
        remote: run.remote,
        output: run.lines.join("\n"),
      }
    );
  },
} satisfies Partial<Handlers>;

/** For quitting: lets every run save its state, and leaves no plan behind. */
export async function endRuns(session: Session): Promise<void> {
  session.planning?.abort();
  for (const [state, { run }] of session.slots) {
    // An apply on the host is safest left to finish there.
    if (run?.remote && run.operation === "apply") run.stream?.kill();
    else runHandlers.stopRun(session, { state, kill: false });
  }
  await Promise.allSettled([...session.slots.values()].map(({ run }) => run?.finished?.then(run.folder?.remove)));
}
