import { lazy, Suspense } from "react";
import type { StateView } from "../../shared/api/overview.ts";
import { plural } from "../../shared/words.ts";
import { useQuery } from "../engine/use-query.ts";
import { clearSelection, type Pane, reveal } from "../panes/store.ts";
import { Button, Empty, Loading } from "../ui/controls.tsx";
import { reporting } from "../ui/toasts.tsx";

const GraphView = lazy(() => import("./graph-view.tsx"));

export function GraphTab({ index, pane, state }: { index: number; pane: Pane; state: StateView }) {
  const targets = [...pane.selection.values()].slice(0, 60);
  const { value: graph, failure } = useQuery("graph", { state: state.id, targets }, state.revision);
  if (!graph) return failure ? <Empty text={failure.message} /> : <Loading text="Drawing" />;
  if (graph.nodes.length === 0) return <Empty text="There is nothing to draw." />;
  const about =
    targets.length > 0
      ? "Around the selection. Arrows point at what is needed."
      : graph.nodes[0]?.target?.scope === "resource"
        ? "This state has no modules, so these are its resources. Arrows point at what is needed."
        : "Modules. Click one, or select resources, to look closer.";
  return (
    <>
      <div className="line" style={{ padding: "8px 10px 8px 14px", minHeight: 45 }}>
        <span className="fill dim">
          {graph.omitted > 0 ? `${about} ${plural(graph.omitted, "more is", "more are")} left out.` : about}
        </span>
        {targets.length > 0 && <Button onClick={() => clearSelection(index)}>Whole state</Button>}
      </div>
      <div className="fill">
        <Suspense>
          <GraphView graph={graph} onPick={(target) => reporting(() => reveal(index, target, { tab: "graph" }))} />
        </Suspense>
      </div>
    </>
  );
}
