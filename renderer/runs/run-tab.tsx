import { Terminal } from "lucide-react";
import { useEffect, useMemo, useRef, useState } from "react";
import type { StateView } from "../../shared/api/overview.ts";
import type { Operation, RunView } from "../../shared/api/plans.ts";
import { plural } from "../../shared/words.ts";
import { engine } from "../engine/connection.ts";
import { useQuery } from "../engine/use-query.ts";
import { DiffBrowser } from "../review/diff-browser.tsx";
import { countDoomed } from "../review/doomed.ts";
import { TypedConfirmation } from "../review/typed-confirmation.tsx";
import { Remedy } from "../roots/remedy.tsx";
import { Banner, Button, Empty, failureText, Spinner } from "../ui/controls.tsx";
import { closeDialog, Dialog, showDialog } from "../ui/dialog.tsx";
import { reporting } from "../ui/toasts.tsx";

type Startable = Exclude<Operation, "apply">;
type SavedPlan = NonNullable<RunView["plan"]>;

const NAMES: Record<Operation, string> = {
  plan: "Plan",
  refresh: "Refresh only",
  init: "Init",
  providers: "Providers",
  destroy: "Destroy…",
  apply: "Apply",
};

function summaryOf(plan: SavedPlan, operation: Operation): string {
  const changes = plural(plan.items.length, "change");
  if (plan.items.length === 0) return "No changes.";
  if (operation === "refresh") return `${changes} made outside Terraform.`;
  return `${changes} planned.${countDoomed(plan.items) > 0 ? ` ${plural(countDoomed(plan.items), "object")} would be destroyed.` : ""}`;
}

function PlanDialog({ state, plan, operation }: { state: StateView; plan: SavedPlan; operation: Operation }) {
  const isRefresh = operation === "refresh";
  const [typed, setTyped] = useState("");
  const sections = useMemo(() => [{ headings: [], items: plan.items }], [plan]);
  const isDestroying = plan.mustType !== undefined;
  const apply = (): Promise<void> =>
    reporting(() => engine.applyRun({ state: state.id, plan: plan.id, typed }).then(closeDialog));
  return (
    <Dialog title={`${isDestroying ? "Destroy everything in" : "Plan for"} ${state.label}`} shape="wide">
      <DiffBrowser label="Planned changes" listing={plan.id} sections={sections} />
      <div className="bottom-bar line">
        <span className="fill clip warn">
          {summaryOf(plan, operation)} This {isRefresh ? "only updates the state" : "changes real infrastructure"}. The
          state is snapshotted first.
        </span>
        <TypedConfirmation word={plan.mustType} value={typed} onChange={setTyped} />
        <Button onClick={closeDialog}>Cancel</Button>
        <Button
          look={!isRefresh && countDoomed(plan.items) > 0 ? "danger" : "primary"}
          disabled={isDestroying && typed !== plan.mustType}
          onClick={apply}
        >
          {isDestroying ? "Destroy" : "Apply this plan"}
        </Button>
      </div>
    </Dialog>
  );
}

function Status({ state, run }: { state: StateView; run: RunView }) {
  const { operation, status, failure, progress, plan } = run;
  const name = NAMES[operation].replace("…", " plan");
  const stop = (kill: boolean) => () => reporting(() => engine.stopRun({ state: state.id, kill }));
  if (failure) {
    const retry = operation === "apply" ? undefined : () => engine.startRun({ state: state.id, operation });
    return (
      <Banner
        tone="bad"
        text={failureText(failure)
          .split("\n", run.output ? 1 : 9)
          .join("\n")}
      >
        <Remedy failure={failure} place={state} retry={retry} />
      </Banner>
    );
  }
  if (status === "done") {
    return (
      <Banner
        tone={plan && countDoomed(plan.items) > 0 ? "warn" : "plain"}
        text={plan ? summaryOf(plan, operation) : `${name} is complete.`}
      >
        {plan && plan.items.length > 0 && (
          <Button
            look="primary"
            onClick={() => showDialog(<PlanDialog state={state} plan={plan} operation={operation} />)}
          >
            Review the plan…
          </Button>
        )}
      </Banner>
    );
  }
  return (
    <div className="banner line" role="status">
      <Spinner />
      <span className="fill">
        {status === "stopping" ? "Stopping once it has saved its work…" : `${name} is running…`}
      </span>
      {progress && progress.total > 0 && <progress aria-label="Applied" value={progress.done} max={progress.total} />}
      {status === "running" ? (
        <Button onClick={stop(false)}>Stop</Button>
      ) : (
        <Button
          look="danger"
          title="What it has created and not yet saved goes on running, untracked."
          onClick={stop(true)}
        >
          Kill it
        </Button>
      )}
    </div>
  );
}

export function RunTab({ state }: { state: StateView }) {
  const { value: run } = useQuery("run", { state: state.id }, String(state.run?.version));
  const log = useRef<HTMLPreElement>(null);
  const isFollowing = useRef(true);
  useEffect(() => {
    if (run && isFollowing.current) log.current?.scrollTo(0, log.current.scrollHeight);
  }, [run]);
  const operations: Startable[] = ["plan", "refresh", "init", "providers", "destroy"];
  return (
    <>
      <div className="line" style={{ flexWrap: "wrap", padding: 10 }}>
        {operations.map((operation) => (
          <Button
            key={operation}
            disabled={state.run?.active}
            onClick={() => reporting(() => engine.startRun({ state: state.id, operation }))}
          >
            {NAMES[operation]}
          </Button>
        ))}
      </div>
      {state.staged && <Banner tone="plain" text="A run sees the state as it is, without your staged changes." />}
      {run && <Status state={state} run={run} />}
      {run ? (
        <pre
          ref={log}
          className="code mono fill scroll"
          role="log"
          onScroll={({ currentTarget: { scrollTop, clientHeight, scrollHeight } }) => {
            isFollowing.current = scrollTop + clientHeight > scrollHeight - 30;
          }}
        >
          {run.output}
        </pre>
      ) : (
        <Empty
          icon={Terminal}
          title="Run Terraform here"
          text="Nothing changes until you have reviewed a plan and applied it."
        />
      )}
    </>
  );
}
