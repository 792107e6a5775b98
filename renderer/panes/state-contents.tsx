import { CloudDownload, FilePlus2, FileWarning } from "lucide-react";
import type { StateView } from "../../shared/api/overview.ts";
import { runCommand } from "../commands/actions.tsx";
import { engine } from "../engine/connection.ts";
import { GraphTab } from "../graph/graph-tab.tsx";
import { Timeline } from "../history/timeline.tsx";
import { ProblemsTab } from "../problems/problems-tab.tsx";
import { openReview } from "../review/review-dialog.tsx";
import { RunTab } from "../runs/run-tab.tsx";
import { ResourceTree } from "../tree/resource-tree.tsx";
import { Button, Empty, Loading } from "../ui/controls.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { reporting } from "../ui/toasts.tsx";
import { Values } from "../values/values.tsx";
import { StateFailure } from "./state-failure.tsx";
import { isWaiting, type Pane, updatePane } from "./store.ts";

interface Props {
  index: number;
  pane: Pane;
  state: StateView;
}

const countProblems = ({ problems }: StateView): number => problems.errors + problems.warnings;

function NoResources({ index, state }: Omit<Props, "pane">) {
  if (state.summary?.exists)
    return <Empty title="No resources" text="This state tracks nothing. Drop resources here to move them in." />;
  if (state.caution)
    return (
      <Empty
        icon={FileWarning}
        title="No content"
        text="If it has lost its state, bring that back before the terraformer runs again."
      >
        <Button onClick={() => updatePane(index, { tab: "history" })}>Show history</Button>
        <Button onClick={() => runCommand("uploadFile")}>Update from a file…</Button>
      </Empty>
    );
  if (countProblems(state) > 0)
    return (
      <Empty
        icon={FileWarning}
        title="Nothing here"
        text="The state is empty or missing, and a problem may explain why."
      >
        <Button look="primary" onClick={() => updatePane(index, { tab: "problems" })}>
          Show problems
        </Button>
      </Empty>
    );
  return (
    <Empty icon={FilePlus2} title="No state yet" text="Drop resources here to start one, or make a blank one.">
      <Button onClick={() => openReview({ kind: "initialise", state: state.id })}>Initialise…</Button>
    </Empty>
  );
}

function NotRead({ index, pane, state }: Props) {
  const { id, failure } = state;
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
  if (!failure || state.reading)
    return (
      <Loading text={`Reading ${state.label}`}>
        {state.remote && <Button onClick={() => reporting(() => engine.cancelLoading({ state: id }))}>Cancel</Button>}
      </Loading>
    );
  if (failure.code === "cli-failed" && state.problems.errors > 0) return <ProblemsTab index={index} state={state} />;
  return <StateFailure state={state} failure={failure} />;
}

export function StateContents({ index, pane, state }: Props) {
  const { id, summary, failure, revision } = state;
  if (!summary) return <NotRead index={index} pane={pane} state={state} />;
  if (!summary.exists && failure?.code === "refused") return <ProblemsTab index={index} state={state} />;
  const problems = countProblems(state);
  const tabs = {
    resources: "Resources",
    outputs: summary.outputs > 0 ? `Outputs ${summary.outputs}` : "Outputs",
    graph: "Graph",
    problems: problems > 0 ? `Problems ${problems}` : "Problems",
    history: "History",
    ...(state.root && { run: "Run" }),
  };
  return (
    <Tabs label={state.label} tabs={tabs} selected={pane.tab} onSelect={(tab) => updatePane(index, { tab })}>
      {pane.tab === "resources" && (
        <ResourceTree
          key={id}
          index={index}
          pane={pane}
          state={state}
          whenEmpty={<NoResources index={index} state={state} />}
        />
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
