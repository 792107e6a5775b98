import dagre from "@dagrejs/dagre";
import { Controls, type Edge, MarkerType, type Node, Position, ReactFlow } from "@xyflow/react";
import { useMemo } from "react";
import type { Graph } from "../../shared/api/plans.ts";
import type { Target } from "../../shared/state/target.ts";
import "@xyflow/react/dist/style.css";
import "./graph.css";

const SIZE = { width: 230, height: 42 };
/** Width over height, roughly. */
const PANE_SHAPE = 1.3;

function arrange({ nodes, edges }: Graph, rankdir: "BT" | "RL") {
  const layout = new dagre.graphlib.Graph()
    .setGraph({ rankdir, nodesep: 12, ranksep: 44 })
    .setDefaultEdgeLabel(() => ({}));
  for (const { id } of nodes) layout.setNode(id, { ...SIZE });
  for (const [from, to] of edges) layout.setEdge(from, to);
  dagre.layout(layout);
  const { width = 0, height = 0 } = layout.graph();
  return { layout, extent: Math.max(width / PANE_SHAPE, height) };
}

/** What is depended on stands above what needs it, or to its left where that lets the names be larger. */
function layOut(graph: Graph): { nodes: Node[]; edges: Edge[] } {
  const { nodes, edges } = graph;
  const [upright, sideways] = [arrange(graph, "BT"), arrange(graph, "RL")];
  const isUpright = upright.extent <= sideways.extent;
  const { layout } = isUpright ? upright : sideways;
  return {
    nodes: nodes.map(({ id, label, detail, focus }) => ({
      id,
      ...SIZE,
      position: { x: layout.node(id).x, y: layout.node(id).y },
      sourcePosition: isUpright ? Position.Top : Position.Left,
      targetPosition: isUpright ? Position.Bottom : Position.Right,
      className: focus ? "focus" : "",
      ariaLabel: id,
      data: {
        label: (
          <>
            <span className="mono clip" title={id}>
              {label}
            </span>
            <span className="clip dim">{detail}</span>
          </>
        ),
      },
    })),
    edges: edges.map(([source, target]) => ({
      id: `${source} ${target}`,
      source,
      target,
      markerEnd: { type: MarkerType.ArrowClosed },
    })),
  };
}

export default function GraphView({ graph, onPick }: { graph: Graph; onPick(target: Target): void }) {
  const { nodes, edges } = useMemo(() => layOut(graph), [graph]);
  function pick(id: string | undefined): void {
    const { target } = graph.nodes.find((node) => node.id === id) ?? {};
    if (target) onPick(target);
  }
  return (
    <ReactFlow
      key={nodes.map(({ id }) => id).join()}
      nodes={nodes}
      edges={edges}
      fitView
      fitViewOptions={{ maxZoom: 1 }}
      minZoom={0.2}
      nodesDraggable={false}
      nodesConnectable={false}
      deleteKeyCode={null}
      edgesFocusable={false}
      onNodeClick={(_, { id }) => pick(id)}
      onKeyDown={({ key, target }) => key === "Enter" && pick((target as HTMLElement).dataset.id)}
    >
      <Controls showInteractive={false} />
    </ReactFlow>
  );
}
