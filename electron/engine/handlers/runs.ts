import { fail } from "../../../shared/failure.ts";
import { startRun, stopRun } from "../session/running.ts";
import { expectWritable, slotOf } from "../session/session.ts";
import type { Handlers } from "./handlers.ts";

export const runHandlers = {
  startRun(session, { state, operation, confirmable }) {
    const slot = slotOf(session, state);
    if (confirmable) expectWritable(session, slot);
    startRun(session, slot, operation, { isConfirmable: confirmable });
  },

  /** Only the saved plan that was reviewed. The CLI itself refuses it if the state has moved on. */
  applyRun(session, { state, plan: id, typed }) {
    const slot = slotOf(session, state);
    const { run } = slot;
    const { plan, folder, documents } = run ?? {};
    if (plan?.id !== id || (run?.remote && run.status !== "waiting"))
      fail("changed", "That plan is out of date. Plan again.");
    expectWritable(session, slot);
    if (plan.mustType !== undefined && typed !== plan.mustType) fail("refused", `Type ${plan.mustType} to confirm.`);
    const resources = plan.items.filter(({ address, kind }) => kind !== "move" && !address.startsWith("output."));
    const total = resources.length + resources.filter(({ kind }) => kind === "replace").length;
    const progress = { done: 0, total };
    if (!run?.remote) return startRun(session, slot, "apply", { folder, documents, progress });
    Object.assign(run, { operation: "apply", status: "running", plan: undefined, progress, version: run.version + 1 });
    run.stream?.answer("yes");
    session.changed();
  },

  stopRun: (session, { state, kill }) => stopRun(session, slotOf(session, state).run, kill),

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
