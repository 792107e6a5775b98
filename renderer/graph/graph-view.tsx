import dagre from "@dagrejs/dagre";
import { Controls, type Edge, MarkerType, type Node, Position, ReactFlow } from "@xyflow/react";
import { useMemo } from "react";
import type { Graph } from "../../shared/api/plans.ts";
import type { Target } from "../../shared/state/target.ts";
import "@xyflow/react/dist/style.css";
import "./graph.css";

const SIZE = { width: 230, height: 46 };

/** What is depended on stands above what needs it. */
function layOut({ nodes, edges }: Graph): { nodes: Node[]; edges: Edge[] } {
  const layout = new dagre.graphlib.Graph()
    .setGraph({ rankdir: "BT", nodesep: 16, ranksep: 44 })
    .setDefaultEdgeLabel(() => ({}));
  for (const { id } of nodes) layout.setNode(id, { ...SIZE });
  for (const [from, to] of edges) layout.setEdge(from, to);
  dagre.layout(layout);
  return {
    nodes: nodes.map(({ id, label, detail, focus }) => ({
      id,
      ...SIZE,
      position: { x: layout.node(id).x, y: layout.node(id).y },
      sourcePosition: Position.Top,
      targetPosition: Position.Bottom,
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
