import { ExternalLink, Terminal } from "lucide-react";
import { useEffect, useRef } from "react";
import type { StateView } from "../../shared/api/overview.ts";
import type { Operation, RunView } from "../../shared/api/plans.ts";
import { countDoomed } from "../diffs/doomed.ts";
import { engine } from "../engine/connection.ts";
import { desktop } from "../engine/desktop.ts";
import { useQuery } from "../engine/use-query.ts";
import { openLock } from "../locks/lock-dialog.tsx";
import { Remedy } from "../roots/remedy.tsx";
import { Banner, Button, Empty, failureText, Spinner } from "../ui/controls.tsx";
import { showDialog } from "../ui/dialog.tsx";
import { reporting } from "../ui/toasts.tsx";
import { PlanDialog, summaryOf } from "./plan-dialog.tsx";

type Startable = Exclude<Operation, "apply">;

const NAMES: Record<Operation, string> = {
  plan: "Plan",
  refresh: "Refresh only",
  init: "Init",
  providers: "Providers",
  destroy: "Destroy…",
  apply: "Apply",
};

function Status({ state, run }: { state: StateView; run: RunView }) {
  const { operation, status, failure, progress, plan, remote } = run;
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
        {failure.code === "locked" && state.hasLock && <Button onClick={() => openLock(state)}>Show the lock…</Button>}
        <Remedy failure={failure} place={state} retry={retry} />
      </Banner>
    );
  }
  if (status === "done" || status === "waiting") {
    const hasChanges = plan && (plan.items.length > 0 || plan.isTextOnly || status === "waiting");
    const canStart = hasChanges && remote?.isSpeculative && !remote.obstacle && operation !== "apply";
    const aside =
      status === "waiting" ? "The run waits for you, and holds the workspace." : hasChanges && remote?.obstacle;
    return (
      <Banner
        tone={plan && countDoomed(plan.items) > 0 ? "warn" : "plain"}
        text={[plan ? summaryOf(plan, operation) : `${name} is complete.`, aside || []].flat().join(" ")}
      >
        {status === "waiting" && <Button onClick={stop(false)}>Discard the run</Button>}
        {hasChanges && (
          <Button
            look={canStart ? "" : "primary"}
            onClick={() => showDialog(<PlanDialog state={state} run={run} plan={plan} />)}
          >
            Review the plan…
          </Button>
        )}
        {canStart && (
          <Button
            look="primary"
            title="The host plans again, and then waits for you to confirm."
            onClick={() => reporting(() => engine.startRun({ state: state.id, operation, confirmable: true }))}
          >
            Start a run to apply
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
        <Button onClick={stop(false)}>{remote ? "Cancel the run" : "Stop"}</Button>
      ) : (
        <Button
          look="danger"
          title={
            remote
              ? "The run may go on at the host."
              : "What it has created and not yet saved goes on running, untracked."
          }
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
  const link = run?.remote?.link;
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
        <span className="fill" />
        {link && (
          <Button title={link} onClick={() => desktop.openLink(link)}>
            <span className="line">
              <ExternalLink /> {link.split("/").at(-1)}
            </span>
          </Button>
        )}
      </div>
      {state.staged && <Banner tone="plain" text="A run sees the state as it is, without your staged changes." />}
      {run && <Status state={state} run={run} />}
      {run ? (
        <pre
          ref={log}
          className="code mono fill scroll"
          role="log"
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keys scroll it
          tabIndex={0}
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
