// What the window may ask. The engine checks every request against these.

import { z } from "zod";
import { preferences } from "./preferences.ts";
import { rootSettings } from "./roots.ts";

const text = z.string();
const path = z.string().min(1);
const index = z.number().int().nonnegative();
const state = z.string().min(1);

const resource = { module: text, mode: z.enum(["managed", "data"]), type: text, name: text };
const key = z.union([z.number(), text]).optional();
const target = z.discriminatedUnion("scope", [
  z.object({ scope: z.literal("module"), module: path }),
  z.object({ scope: z.literal("resource"), ...resource }),
  z.object({ scope: z.literal("instance"), ...resource, key }),
  z.object({ scope: z.literal("object"), ...resource, key, deposed: text.optional() }),
]);
const selection = { state, targets: z.array(target).min(1) };
const one = { state, target };

const treeView = z.object({ state, filter: text, toggled: z.array(text) });
const valuesOf = { state, of: z.union([target, z.literal("outputs")]) };
const side = z.enum(["local", "remote"]);

const move = z.object({
  ...selection,
  toState: state,
  /** Empty for the root module. Absent, addresses stay as they are. */
  module: text.optional(),
  /** Typed addresses, by target ID. */
  addresses: z.record(text, text).optional(),
});

const bulkMove = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("pattern"), state, toState: state, from: text, to: text }),
  z.object({ kind: z.literal("rekey"), ...one, attribute: text }),
]);

const format = z.enum(["blocks", "script", "tfmigrate"]);

/** A past version names its state, whose root can decrypt it. */
const version = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("file"), path, state: state.optional() }),
  z.object({ kind: z.literal("snapshot"), id: z.string().regex(/^[0-9a-f]{40}$/), state: state.optional() }),
  z.object({ kind: z.literal("backend"), id: path, state }),
  z.object({ kind: z.literal("state"), id: state }),
  /** The second of two versions that are mixed in a damaged file. */
  z.object({ kind: z.literal("other-side"), id: state }),
]);

const owner = z.object({ apiVersion: path, kind: path, name: path, uid: path });
const configMap = { project: path, name: text, owner: owner.optional() };

const subject = z.discriminatedUnion("kind", [
  z.object({ kind: z.enum(["staged", "merge", "push", "force-push", "pull"]) }),
  z.object({ kind: z.enum(["upgrade", "initialise", "delete"]), state }),
  z.object({ kind: z.enum(["finish", "roll-back"]), journal: text }),
  z.object({ kind: z.literal("upload"), ...configMap, path }),
]);

const decision = z.discriminatedUnion("choice", [
  z.object({ choice: z.enum(["local", "remote", "suggested", "undecided"]) }),
  z.object({ choice: z.literal("both"), rename: z.object({ side, address: text }).optional() }),
  z.object({ choice: z.literal("edited"), from: side, json: text }),
]);

const nothing = z.void();

export const requests = {
  overview: nothing,
  open: z.object({ paths: z.array(path) }),
  openSample: nothing,
  reopenProject: z.object({ path }),
  closeProject: z.object({ path }),
  rescan: nothing,
  trust: z.object({ path }),
  rootSettings: z.object({ root: path }),
  configureRoot: z.object({ root: path, settings: rootSettings }),
  initRoot: z.object({ root: path }),
  createWorkspace: z.object({ root: path, name: text }),
  selectWorkspace: z.object({ state }),
  load: z.object({ state, again: z.boolean().optional() }),
  loadAll: nothing,
  /** Without a state, all that is being read in the background. */
  cancelLoading: z.object({ state: state.optional() }),
  tryAgain: nothing,
  lock: z.object({ state }),
  forceUnlock: z.object({ state, holder: z.object({ id: text, who: text, operation: text, created: text }).partial() }),
  kubeContexts: nothing,
  kubeNamespaces: z.object({ context: path }),
  createConfigMap: z.object(configMap),
  acceptExposure: z.object({ text }),
  setReadOnly: z.object({ state, readOnly: z.boolean() }),

  settings: nothing,
  setPreferences: preferences,
  revokeTrust: z.object({ path }),
  historyUsage: nothing,
  clearHistory: nothing,

  rows: z.object({ view: treeView, start: index, end: index }),
  locate: z.object({ view: treeView, target }),
  inspect: z.object(one),
  values: z.object(valuesOf),
  revealValue: z.object({ ...valuesOf, path: z.array(text) }),
  valueText: z.object({ ...valuesOf, path: z.array(text) }),
  json: z.object({ ...one, form: z.enum(["masked", "revealed", "editable"]) }),
  relations: z.object(one),
  providers: z.object({ state }),
  graph: z.object({ state, targets: z.array(target) }),
  withDependencies: z.object(selection),
  search: z.object({ query: text }),

  previewMove: move,
  stageMove: move,
  previewBulk: bulkMove,
  stageBulk: bulkMove,
  keyAttributes: z.object(one),
  suggestMoves: z.object({ states: z.array(state).min(1) }),
  stagePairs: z.object({ pairs: z.array(z.object({ ...one, toState: state, address: text })).min(1) }),
  stageImport: z.object({ state, address: text, id: path }),
  otherWorkspaces: nothing,
  repeatChanges: z.object({ workspaces: z.array(path).min(1) }),
  exportCode: z.object({ format }),
  saveCode: z.object({ format, folder: path }),
  stageForget: z.object(selection),
  stageTaint: z.object({ ...selection, tainted: z.boolean() }),
  stageProvider: z.object({ state, from: text, to: text }),
  stageEdit: z.object({ ...one, json: text, basis: text }),
  undo: nothing,
  redo: nothing,
  discard: nothing,
  settleTrouble: z.object({ step: index, keep: z.boolean() }),

  review: subject,
  itemDiff: z.object({ listing: text, item: index }),
  prove: z.object({ review: text }),
  stopPlanning: nothing,
  cancelStaging: nothing,
  cancelApply: nothing,
  apply: z.object({ review: text, typed: text.optional(), unproven: z.boolean().optional() }),

  startRun: z.object({
    state,
    operation: z.enum(["init", "providers", "plan", "refresh", "destroy"]),
    confirmable: z.boolean().optional(),
  }),
  applyRun: z.object({ state, plan: text, typed: text.optional() }),
  stopRun: z.object({ state, kill: z.boolean() }),
  run: z.object({ state }),

  compare: z.object({ state, local: version }),
  comparison: nothing,
  closeComparison: nothing,
  chooseAncestor: z.object({ ancestor: z.union([version, z.enum(["current", "none"])]), proven: z.boolean() }),
  entryDiff: z.object({
    entry: text,
    left: z.enum(["local", "remote", "ancestor"]),
    right: z.enum(["local", "remote", "edited"]),
  }),
  entryJson: z.object({ entry: text, from: side }),
  wholeDiff: nothing,
  decide: z.object({ entries: z.array(text), decision }),
  archiveLocal: nothing,

  problems: z.object({ state }),
  repair: z.object({ state, title: text, label: text }),
  explainOutput: z.object({ state, text }),
  revealText: z.object({ state }),
  stageText: z.object({ state, text, basis: text }),

  timeline: z.object({ state, pages: index.optional() }),
  versionSummary: z.object({ version, previous: version.optional() }),
  diffVersions: z.object({ state, from: version, to: version }),
  follow: z.object(one),
  exportVersion: z.object({ version, path }),
  restore: z.object({ state, version, addresses: z.array(text).optional() }),
  revert: z.object({ apply: z.string().regex(/^[0-9a-f]{40}$/) }),
};

export type Requests = { [Name in keyof typeof requests]: z.infer<(typeof requests)[Name]> };
export type TreeView = z.infer<typeof treeView>;
export type MoveRequest = z.infer<typeof move>;
export type BulkMove = z.infer<typeof bulkMove>;
export type ExportFormat = z.infer<typeof format>;
export type Version = z.infer<typeof version>;
export type Subject = z.infer<typeof subject>;
export type DecisionRequest = z.infer<typeof decision>;
export type OwnerReference = z.infer<typeof owner>;
