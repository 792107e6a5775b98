import { CloudDownload, Columns2, Ellipsis, FilePlus2, FileWarning, RefreshCw, X } from "lucide-react";
import { useEffect } from "react";
import type { StateView } from "../../shared/api/overview.ts";
import { CURRENT_FORMAT } from "../../shared/state/document.ts";
import { describeLock, plural } from "../../shared/words.ts";
import { actionsFor, runCommand } from "../commands/actions.tsx";
import { openComparison } from "../compare/store.ts";
import { engine } from "../engine/connection.ts";
import { useEngine, useStateView } from "../engine/store.ts";
import { GraphTab } from "../graph/graph-tab.tsx";
import { Timeline } from "../history/timeline.tsx";
import { openLock } from "../locks/lock-dialog.tsx";
import { ProblemsTab } from "../problems/problems-tab.tsx";
import { openReview } from "../review/review-dialog.tsx";
import { Remedy } from "../roots/remedy.tsx";
import { RunTab } from "../runs/run-tab.tsx";
import { ResourceTree } from "../tree/resource-tree.tsx";
import { Ago } from "../ui/ago.tsx";
import { Banner, Button, Empty, failureText, IconButton, Loading, Pill, Spinner } from "../ui/controls.tsx";
import { showMenu } from "../ui/menu.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { reporting } from "../ui/toasts.tsx";
import { Values } from "../values/values.tsx";
import { StateFailure } from "./state-failure.tsx";
import { activate, closePane, type Pane, showIn, updatePane, usePanes } from "./store.ts";

function Subtitle({ state: { summary, remote, location } }: { state: StateView }) {
  if (!summary) return location;
  const facts = summary.exists ? `serial ${summary.serial} · ${plural(summary.instances, "instance")}` : "no state yet";
  return remote ? (
    <>
      {facts} · read <Ago time={summary.readAt} />
    </>
  ) : (
    facts
  );
}

function Banners({ index, pane, state }: { index: number; pane: Pane; state: StateView }) {
  const { id, summary, failure, localSides } = state;
  return (
    <>
      {summary && failure && (summary.exists || failure.code !== "refused") && (
        <Banner text={`${failureText(failure)}${failure.code === "refused" ? "" : "\nThis is the last good read."}`}>
          {failure.code === "untrusted" && (
            <Remedy failure={failure} place={state} retry={() => engine.load({ state: id, again: true })} />
          )}
        </Banner>
      )}
      {summary?.exists && summary.format < CURRENT_FORMAT && (
        <Banner text={`This state has format ${summary.format}, and is read-only until it is upgraded.`}>
          <Button onClick={() => openReview({ kind: "upgrade", state: id })}>Upgrade…</Button>
        </Banner>
      )}
      {state.lock && summary && (
        <Banner text={`It was locked when it was read. ${describeLock({ ...state.lock, id: undefined })}`}>
          <Button onClick={() => openLock(state)}>Show the lock…</Button>
        </Banner>
      )}
      {state.caution && <Banner text={state.caution} />}
      {state.damaged && pane.tab !== "problems" && (
        <Banner tone="bad" text="This file is damaged. This is what could be recovered.">
          <Button onClick={() => updatePane(index, { tab: "problems" })}>Repair…</Button>
        </Banner>
      )}
      {localSides.map(({ name, path }) => (
        <Banner key={path} text={`${name} may hold work that this state lacks.`}>
          <Button onClick={() => openComparison(id, { kind: "file", path })}>Compare</Button>
        </Banner>
      ))}
    </>
  );
}

const isUnread = ({ summary, failure, reading }: StateView): boolean => !summary && !failure && !reading;

const isWaiting = ({ waits }: Pane, state: StateView): boolean => Boolean(waits) && state.remote && isUnread(state);

function Contents({ index, pane, state }: { index: number; pane: Pane; state: StateView }) {
  const { id, summary, failure, revision } = state;
  if (isWaiting(pane, state))
    return (
      <Empty
        icon={CloudDownload}
        title="Not read yet"
        text="This pane is as you left it. Its backend has not been asked."
      >
        <Button look="primary" onClick={() => updatePane(index, { waits: false })}>
          Read it
        </Button>
      </Empty>
    );
  if (!summary)
    return failure && !state.reading ? (
      failure.code === "cli-failed" && state.problems.errors > 0 ? (
        <ProblemsTab index={index} state={state} />
      ) : (
        <StateFailure state={state} failure={failure} />
      )
    ) : (
      <Loading text={`Reading ${state.label}`}>
        {state.remote && <Button onClick={() => reporting(() => engine.cancelLoading({ state: id }))}>Cancel</Button>}
      </Loading>
    );
  if (failure && !summary.exists && failure.code === "refused") return <ProblemsTab index={index} state={state} />;
  const problems = state.problems.errors + state.problems.warnings;
  const tabs = {
    resources: "Resources",
    outputs: summary.outputs > 0 ? `Outputs ${summary.outputs}` : "Outputs",
    graph: "Graph",
    problems: problems > 0 ? `Problems ${problems}` : "Problems",
    history: "History",
    ...(state.root && { run: "Run" }),
  };
  const whenEmpty = summary.exists ? (
    <Empty title="No resources" text="This state tracks nothing. Drop resources here to move them in." />
  ) : state.caution ? (
    <Empty
      icon={FileWarning}
      title="No content"
      text="If it has lost its state, bring that back before the terraformer runs again."
    >
      <Button onClick={() => updatePane(index, { tab: "history" })}>Show history</Button>
      <Button onClick={() => runCommand("uploadFile")}>Update from a file…</Button>
    </Empty>
  ) : problems > 0 ? (
    <Empty icon={FileWarning} title="Nothing here" text="The state is empty or missing, and a problem may explain why.">
      <Button look="primary" onClick={() => updatePane(index, { tab: "problems" })}>
        Show problems
      </Button>
    </Empty>
  ) : (
    <Empty icon={FilePlus2} title="No state yet" text="Drop resources here to start one, or make a blank one.">
      <Button onClick={() => openReview({ kind: "initialise", state: id })}>Initialise…</Button>
    </Empty>
  );
  return (
    <Tabs label={state.label} tabs={tabs} selected={pane.tab} onSelect={(tab) => updatePane(index, { tab })}>
      {pane.tab === "resources" && (
        <ResourceTree key={id} index={index} pane={pane} state={state} whenEmpty={whenEmpty} />
      )}
      {pane.tab === "outputs" && (
        <Values
          key={id}
          request={{ state: id, of: "outputs" }}
          revision={revision}
          whenEmpty="This state has no outputs."
        />
      )}
      {pane.tab === "graph" && <GraphTab index={index} pane={pane} state={state} />}
      {pane.tab === "problems" && <ProblemsTab key={id} index={index} state={state} />}
      {pane.tab === "run" && <RunTab key={id} state={state} />}
      {pane.tab === "history" && <Timeline key={id} state={state} />}
    </Tabs>
  );
}

function StateChooser({ index }: { index: number }) {
  const states = Object.values(useEngine((store) => store.states));
  if (states.length === 0)
    return (
      <Empty
        title="No states here"
        text="No root module with a state, and no .tfstate file, was found in this folder."
      />
    );
  return (
    <div className="empty">
      <h3>Choose a state for this pane</h3>
      <p>Then drag resources from one pane to the other.</p>
      <div className="state-choices stack scroll">
        {states.map(({ id, label }) => (
          <button key={id} type="button" className="clip" onClick={() => showIn(index, id)}>
            {label}
          </button>
        ))}
      </div>
    </div>
  );
}

export function StatePane({ index }: { index: number }) {
  const pane = usePanes(({ panes }) => panes[index]);
  const isSplit = usePanes(({ panes }) => panes.length > 1);
  const isActive = usePanes(({ active }) => active === index);
  const state = useStateView(pane?.state);
  const unread = pane && state && isUnread(state) && !isWaiting(pane, state) ? state.id : undefined;
  useEffect(() => {
    if (unread) void reporting(() => engine.load({ state: unread }));
  }, [unread]);
  if (!pane) return null;

  return (
    <section
      className={`pane stack ${isSplit && isActive ? "in-charge" : ""}`}
      data-pane={index}
      aria-label={state?.label ?? "Empty pane"}
      onPointerDownCapture={() => activate(index)}
      onFocusCapture={() => activate(index)}
    >
      <header className="heading line">
        <div className="fill" title={state?.location}>
          <div className="line">
            <h2 className="clip">{state?.label}</h2>
            {state?.readOnly && <Pill>read-only</Pill>}
            {state?.encrypted && <Pill>encrypted</Pill>}
          </div>
          <p className="clip dim">{state && <Subtitle state={state} />}</p>
        </div>
        {state?.remote &&
          (state.reading ? (
            <button
              type="button"
              className="icon-button"
              aria-label="Stop reading"
              title="Stop reading"
              onClick={() => reporting(() => engine.cancelLoading({ state: state.id }))}
            >
              <Spinner />
            </button>
          ) : (
            <IconButton icon={RefreshCw} label="Refresh" onClick={() => runCommand("refresh")} />
          ))}
        {state && (
          <IconButton icon={Ellipsis} label="State actions" onClick={(event) => showMenu(event, actionsFor("State"))} />
        )}
        {isSplit ? (
          <IconButton icon={X} label="Close pane" onClick={() => closePane(index)} />
        ) : (
          <IconButton icon={Columns2} label="Open a second pane" onClick={() => runCommand("togglePane")} />
        )}
      </header>
      {state && <Banners index={index} pane={pane} state={state} />}
      {state ? <Contents index={index} pane={pane} state={state} /> : <StateChooser index={index} />}
    </section>
  );
}
