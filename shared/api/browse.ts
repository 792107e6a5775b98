import type { StateId } from "../changes/change.ts";
import type { JsonKind } from "../json/tree.ts";
import type { Target } from "../state/target.ts";
import type { CodeBlock } from "./plans.ts";

export interface Mark {
  kind: "arriving" | "leaving" | "forgotten" | "added" | "changed" | "partly";
  /** The other end of a move. */
  state?: StateId;
  address?: string;
}

export interface Row {
  id: string;
  target: Target;
  depth: number;
  /** Shown dimmed before the label, as a resource's type is. */
  prefix: string;
  label: string;
  /** An ID, or a count. */
  note: string;
  /** Absent from rows with nothing inside. */
  expanded?: boolean;
  /** The filter hides some of what is inside. */
  partial?: boolean;
  tainted: boolean;
  deposed: boolean;
  /** Where it and the root's code disagree. */
  code?: "only in state" | "only in code" | "still in code";
  mark?: Mark;
}

export interface Inspection {
  address: string;
  facts: string[];
  isObject: boolean;
  /** The state has nothing at this address. */
  isAbsent?: boolean;
  dependencies: number;
  code?: CodeBlock;
  mark?: Mark;
}

export interface ValueView {
  name: string;
  kind: JsonKind | "secret";
  text: string;
  children?: ValueView[];
}

export interface Link {
  address: string;
  /** Absent where the state has no such resource. */
  target?: Target;
}

export interface Relations {
  dependencies: Link[];
  dependants: Link[];
}

export interface SearchHit {
  state: StateId;
  address: string;
  /** Absent for an output. */
  target?: Target;
  /** The attribute that matched, and its value around the match. */
  match?: { path: string; text: string };
}

export interface SearchResult {
  hits: SearchHit[];
  more: boolean;
}

export interface MoveObstacle {
  id: string;
  address: string;
  message: string;
  /** A free address, if all that is wrong is a clash. */
  suggestion?: string;
}

export interface MovePreview {
  label: string;
  obstacles: MoveObstacle[];
  notices: string[];
  /** The first few, as from and to. */
  pairs: [string, string][];
  count: number;
  /** Where the first would be. */
  landing?: Target;
}
