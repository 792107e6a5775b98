export type Edge = readonly [from: string, to: string];

/** The nodes reachable from `starts` that can reach a cycle. Usually there are none. */
export function tangledNodes(
  starts: Iterable<string>,
  edgesFrom: (node: string) => Iterable<string>,
): Map<string, Set<string>> {
  const successors = new Map<string, Set<string>>();
  const predecessors = new Map<string, string[]>();
  const reached = new Set(starts);
  for (const node of reached) {
    const next = new Set(edgesFrom(node));
    successors.set(node, next);
    for (const to of next) {
      reached.add(to);
      predecessors.getOrInsertComputed(to, () => []).push(node);
    }
  }
  const leaves = [...reached].filter((node) => successors.get(node)?.size === 0);
  for (const leaf of leaves) {
    successors.delete(leaf);
    for (const from of predecessors.get(leaf) ?? []) {
      const next = successors.get(from);
      if (next?.delete(leaf) && next.size === 0) leaves.push(from);
    }
  }
  return successors;
}

/** Those of the `added` edges that must be left out so that they close no cycle. `edgesFrom` includes them. */
export function edgesClosingCycles(added: readonly Edge[], edgesFrom: (node: string) => Iterable<string>): Edge[] {
  const graph = tangledNodes(new Set(added.map(([from]) => from)), edgesFrom);
  const suspects = added.filter(([from, to]) => graph.get(from)?.delete(to));
  return suspects.filter(([from, to]) => {
    const reached = new Set([to]);
    for (const node of reached) {
      if (node === from) return true;
      for (const next of graph.get(node) ?? []) reached.add(next);
    }
    graph.get(from)?.add(to);
    return false;
  });
}
