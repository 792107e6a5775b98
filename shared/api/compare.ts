import type { StateId } from "../changes/change.ts";
import type { Conflict, OneSided, Side } from "../reconcile/merge.ts";
import type { Verdict } from "../reconcile/verdict.ts";
import type { Tally } from "./overview.ts";
import type { Version } from "./requests.ts";
import type { DiffItem } from "./review.ts";

export interface EntryView {
  id: string;
  address: string;
  kind: OneSided | Conflict;
  /** A few words for the list. */
  tag: string;
  explanation: string;
  needsDecision: boolean;
  undecided: boolean;
  /** The side whose version the result now has. */
  result?: Side | "both" | "edited" | "blend";
  hasSuggestion: boolean;
  has: Record<Side | "ancestor", boolean>;
  /** A free address, where both objects can be kept. */
  spareAddress?: string;
}

export interface AncestorView {
  name: string;
  proven: boolean;
}

export interface Comparison {
  state: StateId;
  /** Each such as "errored.tfstate, serial 41". */
  names: Record<Side, string>;
  /** The local side is a file to push, not another state, an earlier version or half of a damaged file. */
  isWithFile: boolean;
  /** Short names, where "local" and "remote" would say nothing. */
  titles?: Record<Side, string>;
  verdict: Verdict;
  headline: string;
  advice: string;
  ancestor?: AncestorView;
  entries: EntryView[];
  identical: number;
  /** The first of those that `identical` counts. */
  identicalAddresses: string[];
  canPush: boolean;
  canPull: boolean;
  canArchive: boolean;
  canShowWhole: boolean;
}

export interface TimelineEntry {
  version: Version;
  time: number;
  title: string;
  source: string;
  /** One of our own Applies, which can be reverted. */
  apply?: string;
}

export interface Timeline {
  entries: TimelineEntry[];
  /** The backend has more pages of versions. */
  hasOlder: boolean;
  /** Why the backend's own versions are missing. */
  failure?: string;
}

export interface VersionSummary {
  serial: number;
  instances: number;
  /** Against the version before it. */
  tally?: Tally;
}

export interface Listing {
  id: string;
  items: DiffItem[];
}

export interface Life extends Listing {
  /** For each item, the version in which it happened. */
  entries: TimelineEntry[];
}
