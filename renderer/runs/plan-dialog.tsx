import { useMemo, useState } from "react";
import type { StateView } from "../../shared/api/overview.ts";
import type { Operation, RunView } from "../../shared/api/plans.ts";
import { plural } from "../../shared/words.ts";
import { DiffBrowser } from "../diffs/diff-browser.tsx";
import { countDoomed, doomedFirst } from "../diffs/doomed.ts";
import { engine } from "../engine/connection.ts";
import { Banner, Button } from "../ui/controls.tsx";
import { closeDialog, Dialog, DialogBar } from "../ui/dialog.tsx";
import { reporting } from "../ui/toasts.tsx";
import { TypedConfirmation } from "../ui/typed-confirmation.tsx";

type SavedPlan = NonNullable<RunView["plan"]>;

export function summaryOf(plan: SavedPlan, operation: Operation): string {
  const changes = plural(plan.items.length, "change");
  if (plan.isTextOnly) return "The host shows this plan only as text.";
  if (plan.items.length === 0) return "No changes.";
  if (operation === "refresh") return `${changes} made outside Terraform.`;
  return `${changes} planned.${countDoomed(plan.items) > 0 ? ` ${plural(countDoomed(plan.items), "object")} would be destroyed.` : ""}`;
}

export function PlanDialog({ state, run, plan }: { state: StateView; run: RunView; plan: SavedPlan }) {
  const { operation, remote, output } = run;
  const isRefresh = operation === "refresh";
  const [typed, setTyped] = useState("");
  const sections = useMemo(() => [{ headings: [], items: doomedFirst(plan.items) }], [plan]);
  const isDestroying = plan.mustType !== undefined;
  const apply = (): Promise<void> =>
    reporting(() => engine.applyRun({ state: state.id, plan: plan.id, typed }).then(closeDialog));
  return (
    <Dialog title={`${isDestroying ? "Destroy everything in" : "Plan for"} ${state.label}`} shape="wide">
      {state.staged && !isRefresh && countDoomed(plan.items) > 0 && (
        <Banner text="This plan does not know of your staged changes. If it destroys something that you mean to move, apply those first." />
      )}
      {plan.isTextOnly ? (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keys scroll it
        <pre className="code mono fill scroll" tabIndex={0}>
          {output}
        </pre>
      ) : (
        <DiffBrowser label="Planned changes" listing={plan.id} sections={sections} />
      )}
      {remote?.isSpeculative ? (
        <DialogBar hint={`${summaryOf(plan, operation)} A speculative plan cannot be applied.`}>
          <Button onClick={closeDialog}>Close</Button>
        </DialogBar>
      ) : (
        <div className="bottom-bar line">
          <span className="fill clip warn">
            {summaryOf(plan, operation)} This {isRefresh ? "only updates the state" : "changes real infrastructure"}.
            The state is snapshotted first.
          </span>
          <TypedConfirmation word={plan.mustType} value={typed} onChange={setTyped} />
          <Button onClick={closeDialog}>Cancel</Button>
          <Button
            look={isDestroying || (!isRefresh && countDoomed(plan.items) > 0) ? "danger" : "primary"}
            disabled={isDestroying && typed !== plan.mustType}
            onClick={apply}
          >
            {isDestroying ? "Destroy" : "Apply this plan"}
          </Button>
        </div>
      )}
    </Dialog>
  );
}
