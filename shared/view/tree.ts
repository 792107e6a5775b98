// A state as modules and resources, with staged changes marked and what they take away still on show.
import type { Mark, Row } from "../api/browse.ts";
import type { StateId } from "../changes/change.ts";
import type { Located } from "../changes/draft.ts";
import type { Effect } from "../changes/outcome.ts";
import { objectFinder } from "../reconcile/diff.ts";
import { formatInstance, parentModule } from "../state/address.ts";
import type { Content, Instance, Resource } from "../state/document.ts";
import { parseInstance } from "../state/instance.ts";
import { compareInstances } from "../state/order.ts";
import { objectTarget } from "../state/target.ts";
import { type Code, isOnlyInState, onlyInCode } from "./code.ts";

export interface ModuleNode {
  address: string;
  parent?: ModuleNode;
  modules: ModuleNode[];
  resources: Resource[];
  /** Rows for objects at any depth, and how many of those are going away. */
  objects: number;
  departed: number;
  onlyInState: number;
  marks: Mark[];
}

export interface StateTree {
  root: ModuleNode;
  modules: Map<string, ModuleNode>;
  /** By resource address. */
  marks: Map<string, Map<Instance, Mark>>;
  /** By resource address, where it and the root's code disagree. */
  code: Map<string, NonNullable<Row["code"]>>;
}

/** Stands in for the instances of a resource that only the code has, so that its row can be filtered like any other. */
const UNBUILT = parseInstance("{}");

export const isDeparted = (mark: Mark | undefined): boolean => mark?.kind === "leaving" || mark?.kind === "forgotten";

/** One mark for a row that stands for `objects` objects. */
export function jointMark(marks: readonly Mark[], objects: number): Mark | undefined {
  const [first] = marks;
  if (!first || objects === 1) return first;
  const alike =
    marks.length === objects && marks.every(({ kind, state }) => kind === first.kind && state === first.state);
  return alike ? { kind: first.kind, state: first.state } : { kind: "partly" };
}

const otherEnd = ({ state, resource, instance }: Located) => ({
  state,
  address: formatInstance({ ...resource, key: instance.key }),
});

export function buildTree(state: StateId, content: Content, effects: readonly Effect[], code?: Code): StateTree {
  const marks: StateTree["marks"] = new Map();
  const departed = new Map<string, Located[]>();
  const setMark = ({ resource, instance }: Located, mark: Mark): void => {
    marks.getOrInsertComputed(resource.address, () => new Map()).set(instance, mark);
  };
  for (const { kind, before, after } of effects) {
    if (after?.state === state)
      setMark(
        after,
        kind === "moved" ? { kind: "arriving", ...otherEnd(before) } : { kind: before ? "changed" : "added" },
      );
    if (
      before?.state !== state ||
      kind === "changed" ||
      objectFinder(content)(objectTarget(before.resource, before.instance))
    )
      continue;
    setMark(before, after ? { kind: "leaving", ...otherEnd(after) } : { kind: "forgotten" });
    departed.getOrInsertComputed(before.resource.address, () => []).push(before);
  }

  const disagreements: StateTree["code"] = new Map();
  const modules = new Map<string, ModuleNode>();
  const moduleAt = (address: string): ModuleNode =>
    modules.getOrInsertComputed(address, () => {
      const parent = address ? moduleAt(parentModule(address)) : undefined;
      const node: ModuleNode = {
        address,
        parent,
        modules: [],
        resources: [],
        objects: 0,
        departed: 0,
        onlyInState: 0,
        marks: [],
      };
      parent?.modules.push(node);
      return node;
    });
  const add = (present: Resource): void => {
    const gone = departed.get(present.address)?.map(({ instance }) => instance);
    departed.delete(present.address);
    const resource = gone ? { ...present, instances: [...present.instances, ...gone].sort(compareInstances) } : present;
    const home = moduleAt(resource.module);
    const ownMarks = marks.get(resource.address);
    const isOrphan = code && present.instances.length > 0 && isOnlyInState(code, present);
    if (isOrphan) disagreements.set(resource.address, "only in state");
    home.resources.push(resource);
    for (let node: ModuleNode | undefined = home; node; node = node.parent) {
      node.objects += resource.instances.length;
      if (isOrphan) node.onlyInState += present.instances.length;
      node.departed += gone?.length ?? 0;
      if (ownMarks) for (const mark of ownMarks.values()) node.marks.push(mark);
    }
  };
  for (const resource of content.resources) add(resource);
  for (const [first] of departed.values()) if (first) add({ ...first.resource, instances: [] });
  for (const unbuilt of code ? onlyInCode(code, content.resources) : []) {
    const isLeaving = marks.has(unbuilt.address);
    disagreements.set(unbuilt.address, isLeaving ? "still in code" : "only in code");
    if (!isLeaving) moduleAt(unbuilt.module).resources.push({ ...unbuilt, provider: "", instances: [UNBUILT] });
  }
  return { root: moduleAt(""), modules, marks, code: disagreements };
}
