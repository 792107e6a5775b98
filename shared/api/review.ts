import type { StateId } from "../changes/change.ts";
import type { PlanAction } from "../plan/read-plan.ts";
import type { Tally } from "./overview.ts";

export interface DiffItem {
  /** Its place in the listing, for asking for its diff. */
  item: number;
  kind: "added" | "removed" | "changed" | "replaced" | "renamed" | "arrives" | "leaves" | PlanAction;
  address: string;
  note: string;
}

/** Two masked texts, side by side. */
export interface TextPair {
  left: string;
  right: string;
}

export interface StateReview {
  state: StateId;
  label: string;
  location: string;
  /** Such as "serial 4 → 5". */
  serials: string;
  tally: Tally;
  items: DiffItem[];
}

export interface Trouble {
  step: number;
  label: string;
  messages: string[];
  canKeep: boolean;
}

export interface Review {
  id: string;
  title: string;
  action: string;
  states: StateReview[];
  /** Worth knowing; they do not stop the write. */
  notices: string[];
  /** A notice is about other workspaces, in which the changes could be repeated. */
  canRepeat?: boolean;
  droppedDependencies: string[];
  /** Staged steps that no longer fit the state. */
  troubles: Trouble[];
  /** These stop the write. */
  faults: string[];
  /** What must be typed first, when something would be lost for good. */
  mustType?: string;
  /** Whether Apply waits for a passing plan, unless told otherwise. */
  needsProof: boolean;
  /** The code of what moves to another root. */
  movedCode: { label: string; text: string }[];
}

export interface Progress {
  message: string;
  done: number;
  total: number;
}

export interface Applied {
  lines: string[];
}
