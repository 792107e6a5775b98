// Reads `show -json` of a plan as two small states, before and after, so that diffs and masking need nothing new.
import { skipSpace, skipValue } from "../json/scanner.ts";
import { decode, encode } from "../json/text.ts";
import { findMember, walkItems } from "../json/walk.ts";
import { objectFinder } from "../reconcile/diff.ts";
import { type InstanceKey, type Mode, normalModule } from "../state/address.ts";
import type { StateObject } from "../state/content.ts";
import type { StateDocument } from "../state/document.ts";
import { readState } from "../state/read.ts";
import { formatTarget, type ObjectTarget } from "../state/target.ts";
import { priorValues } from "./prior-state.ts";

export type PlanAction = "create" | "update" | "replace" | "destroy" | "forget" | "move" | "import";

interface Values {
  actions: string[];
  before: unknown;
  after: unknown;
  importing?: object;
  after_unknown?: unknown;
  before_sensitive?: unknown;
  after_sensitive?: unknown;
}

interface ResourceChange {
  module_address?: string;
  mode: Mode;
  type: string;
  name: string;
  index?: InstanceKey;
  deposed?: string;
  change: Values;
}

export interface PlannedChange {
  action: PlanAction;
  address: string;
  target: ObjectTarget;
  before: StateObject | undefined;
  after: StateObject | undefined;
  /** The attributes as plain values; in `after`, without those not yet known. */
  values: Pick<Values, "before" | "after" | "after_unknown">;
}

export interface RunPlan {
  changes: PlannedChange[];
  /** Names of the outputs that change. */
  outputs: string[];
  before: StateDocument;
  after: StateDocument;
  /** An object's attributes as the plan found them, as JSON. Nothing if it is gone. */
  found(address: string): string | undefined;
}

const UNKNOWN = "(known after apply)";

const isTree = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

function withUnknowns(value: unknown, unknown: unknown): unknown {
  if (unknown === true) return UNKNOWN;
  if (!isTree(unknown) || !isTree(value)) return value;
  if (Array.isArray(value)) return value.map((item, at) => withUnknowns(item, unknown[at]));
  const names = [...new Set([...Object.keys(value), ...Object.keys(unknown)])].sort();
  return Object.fromEntries(names.map((name) => [name, withUnknowns(value[name], unknown[name])]));
}

export function sensitivePaths(marks: unknown): object[][] {
  if (!isTree(marks)) return marks === true ? [[]] : [];
  return Object.entries(marks).flatMap(([name, inner]) => {
    const step = Array.isArray(marks)
      ? { type: "index", value: { value: Number(name), type: "number" } }
      : { type: "get_attr", value: name };
    return sensitivePaths(inner).map((path) => [step, ...path]);
  });
}

function actionOf([first, second]: string[]): PlanAction | undefined {
  if (second) return "replace";
  return first === "delete" ? "destroy" : (["create", "update", "forget"] as const).find((action) => action === first);
}

function sideAsState(
  side: "before" | "after",
  changes: readonly ResourceChange[],
  outputs: [string, Values][],
  secrets: unknown[],
): StateDocument {
  const shown = (values: Values): unknown =>
    side === "after" ? withUnknowns(values.after, values.after_unknown) : values.before;
  const resources = changes
    .filter(({ change }) => isTree(change[side]))
    .map(({ module_address: module, mode, type, name, index, deposed, change }) => ({
      ...{ module, mode, type, name },
      instances: [
        {
          index_key: index,
          deposed,
          attributes: shown(change),
          sensitive_attributes: sensitivePaths(change[`${side}_sensitive`]),
        },
      ],
    }));
  const named = outputs
    .filter(([, values]) => (shown(values) ?? null) !== null)
    .map(([name, values]) => [
      name,
      { value: shown(values), sensitive: sensitivePaths(values[`${side}_sensitive`]).length > 0 || undefined },
    ]);
  // Sensitive variables go in as outputs, so that copies of them are masked too.
  const hidden = secrets.map((value, at) => [` variable ${at}`, { value, sensitive: true }]);
  return readState(
    encode(JSON.stringify({ version: 4, outputs: Object.fromEntries([...named, ...hidden]), resources })),
  );
}

/** A refresh-only plan's changes are its drift. The JSON holds the whole state twice, so only the parts needed are parsed. */
export function readPlan(bytes: Uint8Array, list: "resource_changes" | "resource_drift" = "resource_changes"): RunPlan {
  const find = (...path: string[]): number =>
    path.reduce((at, name) => (at === -1 ? -1 : findMember(bytes, at, name)), skipSpace(bytes, 0));
  const valueAt = (at: number) => (at === -1 ? {} : (JSON.parse(decode(bytes, at, skipValue(bytes, at))) ?? {}));

  const changed: ResourceChange[] = [];
  const listAt = find(list);
  if (listAt !== -1) {
    walkItems(bytes, listAt, (at) => {
      const changeAt = findMember(bytes, at, "change");
      if (
        actionOf(valueAt(findMember(bytes, changeAt, "actions"))) ||
        findMember(bytes, at, "previous_address") !== -1 ||
        findMember(bytes, changeAt, "importing") !== -1
      )
        changed.push(valueAt(at));
      return skipValue(bytes, at);
    });
  }
  const managed = changed.filter(({ mode }) => mode === "managed");
  const outputs = Object.entries<Values>(valueAt(find("output_changes"))).filter(([, { actions }]) =>
    actionOf(actions),
  );
  const variables: Record<string, { value: unknown }> = valueAt(find("variables"));
  const secrets = Object.entries<{ sensitive?: boolean }>(valueAt(find("configuration", "root_module", "variables")))
    .filter(([, { sensitive }]) => sensitive)
    .map(([name]) => variables[name]?.value ?? null);

  const [before, after] = [
    sideAsState("before", managed, outputs, secrets),
    sideAsState("after", managed, outputs, secrets),
  ];
  const changes = managed.map(
    ({ module_address = "", mode, type, name, index: key, deposed, change }): PlannedChange => {
      const target: ObjectTarget = {
        scope: "object",
        module: normalModule(module_address),
        mode,
        type,
        name,
        key,
        deposed,
      };
      const action = actionOf(change.actions) ?? (change.importing ? "import" : "move");
      return {
        action,
        address: formatTarget(target),
        target,
        before: objectFinder(before)(target),
        after: objectFinder(after)(target),
        values: change,
      };
    },
  );
  let prior: Map<string, string> | undefined;
  const found = (address: string): string | undefined => {
    prior ??= priorValues(bytes, find("prior_state", "values", "root_module"));
    return prior.get(address);
  };
  return { changes, outputs: outputs.map(([name]) => name), before, after, found };
}
