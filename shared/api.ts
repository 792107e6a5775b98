// The typed contract between the window and the engine.
import type { Inspection, MovePreview, Relations, Row, SearchResult, ValueView } from "./api/browse.ts";
import type { Comparison, EntryView, Life, Listing, Timeline, VersionSummary } from "./api/compare.ts";
import type { LockView, Overview } from "./api/overview.ts";
import type { Exported, Graph, Pairing, Proof, RunView } from "./api/plans.ts";
import type { ProblemView } from "./api/problems.ts";
import type { Requests } from "./api/requests.ts";
import type { Applied, Progress, Review, TextPair } from "./api/review.ts";
import type { RootSettings } from "./api/roots.ts";
import type { HistoryUsage, SettingsView } from "./api/settings.ts";
import type { StateId } from "./changes/change.ts";
import type { Failure } from "./failure.ts";
import type { Target } from "./state/target.ts";

/** Requests that are not named here return nothing; their effect shows in the overview. */
interface Results {
  overview: Overview;
  open: { show?: StateId };
  openSample: { show?: StateId };
  reopenProject: { show?: StateId };
  settings: SettingsView;
  historyUsage: HistoryUsage;
  createWorkspace: { show?: StateId };
  createConfigMap: { show?: StateId };
  kubeContexts: { current?: string; contexts: { name: string; namespace?: string }[] };
  kubeNamespaces: string[];
  lock: LockView;
  /** What became of the lock. */
  forceUnlock: string;
  rows: { total: number; rows: Row[]; onlyInState: number; onlyInCode: number };
  rootSettings: RootSettings;
  locate: { index: number; row?: Row; toggled: string[] };
  inspect: Inspection;
  values: ValueView[];
  revealValue: ValueView;
  valueText: string;
  /** `basis` tells which version of the object an edit started from. */
  json: { text: string; basis: string };
  relations: Relations;
  providers: { source: string; resources: number }[];
  search: SearchResult;
  previewMove: MovePreview;
  stageMove: MovePreview;
  previewBulk: MovePreview;
  stageBulk: MovePreview;
  keyAttributes: string[];
  suggestMoves: Pairing[];
  /** Where else the imported object is tracked. */
  stageImport: { target: Target; alsoIn: string[] };
  otherWorkspaces: string[];
  repeatChanges: { skipped: string[] };
  exportCode: Exported;
  graph: Graph;
  withDependencies: Target[];
  prove: Proof;
  run: RunView | undefined;
  review: Review;
  itemDiff: TextPair;
  apply: Applied;
  compare: Comparison;
  comparison: Comparison;
  chooseAncestor: Comparison;
  decide: EntryView[];
  entryDiff: TextPair;
  entryJson: string;
  wholeDiff: TextPair;
  archiveLocal: string;
  problems: { problems: ProblemView[]; total: number };
  /** How many problems it showed. */
  explainOutput: number;
  revealText: { text: string; line: number; basis: string };
  timeline: Timeline;
  versionSummary: VersionSummary;
  diffVersions: Listing;
  follow: Life;
  restore: { untracked: string[] };
  revert: { leftAlone: string[] };
}

export type Method = keyof Requests;
// biome-ignore lint/suspicious/noConfusingVoidType: a handler with no result returns void
export type Result<M extends Method> = M extends keyof Results ? Results[M] : void;

export type Api = { [M in Method]: (request: Requests[M]) => Promise<Result<M>> };

export type Reply = { value: unknown; failure?: undefined } | { failure: Failure };

export interface EngineEnd {
  call(method: Method, request: unknown): Promise<Reply>;
}

export interface WindowEnd {
  overviewChanged(overview: Overview): void;
  progressed(progress: Progress): void;
}
