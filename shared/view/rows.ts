// Flattens a tree into lines. Only the lines on screen are worded as rows.
import type { Row } from "../api/browse.ts";
import { memoByObject } from "../memo.ts";
import type { IsCopy } from "../secrets/copies.ts";
import { visibleId } from "../secrets/find.ts";
import { formatKey } from "../state/address.ts";
import type { Instance, Resource } from "../state/document.ts";
import { compareModules, compareNames } from "../state/order.ts";
import { addressOf, objectTarget, type Target, targetId } from "../state/target.ts";
import { formatCount } from "../words.ts";
import { parseFilter } from "./filter.ts";
import { isDeparted, jointMark, type ModuleNode, type StateTree } from "./tree.ts";

export type Line = { depth: number } & (
  | { kind: "module"; module: ModuleNode; expanded: boolean; passed: number }
  | { kind: "resource"; resource: Resource; expanded?: boolean; passed: number }
  /** A resource with one keyless object is `alone`, and takes a single line. */
  | { kind: "object"; resource: Resource; instance: Instance; alone: boolean }
);

const modulesOf = memoByObject(({ modules }: ModuleNode) =>
  modules.toSorted((a, b) => compareModules(a.address, b.address)),
);

const resourcesOf = memoByObject(({ resources }: ModuleNode) =>
  resources.toSorted((a, b) => Number(a.mode === "data") - Number(b.mode === "data") || compareNames(a, b)),
);

export const standsAlone = ({ instances }: Resource): boolean =>
  instances.length === 1 && instances[0]?.key === undefined && !instances[0]?.deposed;

export const rowTarget = (resource: Resource, instance: Instance): Target =>
  instance.deposed
    ? objectTarget(resource, instance)
    : { scope: "instance", ...addressOf(resource), key: instance.key };

/** Rows start closed, or open while filtering; `toggled` names those that differ. */
export function flatten(tree: StateTree, filterText: string, toggled: ReadonlySet<string>): Line[] {
  const filter = parseFilter(filterText, tree);
  const isOpen = (id: string): boolean => (toggled.size > 0 && toggled.has(id)) !== Boolean(filter);
  const lines: Line[] = [];

  const addResource = (resource: Resource, depth: number): number => {
    const instances = filter ? filter(resource) : resource.instances;
    if (filter && instances.length === 0) return 0;
    if (tree.code.get(resource.address) === "only in code") {
      lines.push({ kind: "resource", depth, resource, passed: 0 });
      return 1;
    }
    const alone = standsAlone(resource);
    const expanded = !alone && isOpen(`resource ${resource.address}`);
    if (!alone) lines.push({ kind: "resource", depth, resource, expanded, passed: instances.length });
    if (alone || expanded) {
      for (const instance of instances)
        lines.push({ kind: "object", depth: alone ? depth : depth + 1, resource, instance, alone });
    }
    return instances.length;
  };

  const addContents = (node: ModuleNode, depth: number): number => {
    let passed = 0;
    for (const module of node.modules.length > 1 ? modulesOf(node) : node.modules) {
      const line: Line = {
        kind: "module",
        depth,
        module,
        expanded: isOpen(`module ${module.address}`),
        passed: module.objects,
      };
      const start = lines.push(line);
      if (filter || line.expanded) line.passed = addContents(module, depth + 1);
      if (filter && line.passed === 0) lines.length = start - 1;
      else if (!line.expanded) lines.length = start;
      passed += line.passed;
    }
    // A filter leaves most modules with nothing, and those need no sorting.
    if (filter && !node.resources.some((resource) => filter(resource).length > 0)) return passed;
    for (const resource of resourcesOf(node)) passed += addResource(resource, depth);
    return passed;
  };

  addContents(tree.root, 0);
  return lines;
}

function lineTarget(line: Line): Target {
  if (line.kind === "module") return { scope: "module", module: line.module.address };
  return line.kind === "resource"
    ? { scope: "resource", ...addressOf(line.resource) }
    : rowTarget(line.resource, line.instance);
}

const countNote = (passed: number, objects: number, departed: number): string =>
  passed < objects ? `${formatCount(passed)} of ${formatCount(objects)}` : formatCount(objects - departed || objects);

export function wordRow(tree: StateTree, line: Line, isCopy: IsCopy): Row {
  const target = lineTarget(line);
  const row = { id: targetId(target), target, depth: line.depth, tainted: false, deposed: false };
  if (line.kind === "module") {
    const { address, parent, objects, departed, onlyInState, marks } = line.module;
    const label = parent?.address ? address.slice(parent.address.length + 1) : address;
    const note = countNote(line.passed, objects, departed);
    const code = onlyInState > 0 && onlyInState === objects - departed ? "only in state" : undefined;
    return {
      ...row,
      prefix: "",
      label,
      note,
      code,
      partial: line.passed < objects,
      expanded: line.expanded,
      mark: jointMark(marks, objects),
    };
  }

  const { address, mode, type, name, instances } = line.resource;
  const named = { prefix: `${mode === "data" ? "data." : ""}${type}.`, label: name, code: tree.code.get(address) };
  const marks = tree.marks.get(address);
  if (line.kind === "resource") {
    const all = [...(marks?.values() ?? [])];
    return {
      ...row,
      ...named,
      note: line.expanded === undefined ? "" : countNote(line.passed, instances.length, all.filter(isDeparted).length),
      expanded: line.expanded,
      partial: line.expanded !== undefined && line.passed < instances.length,
      tainted: !line.expanded && instances.some(({ tainted }) => tainted),
      deposed: !line.expanded && instances.some(({ deposed }) => deposed),
      mark: jointMark(all, instances.length),
    };
  }

  const { instance } = line;
  return {
    ...row,
    ...(line.alone ? named : { prefix: "", label: formatKey(instance.key) || instance.deposed || "current" }),
    note: visibleId(instance, isCopy) ?? "",
    tainted: instance.tainted,
    deposed: Boolean(instance.deposed),
    mark: marks?.get(instance),
  };
}
