import type { StateId } from "../changes/change.ts";
import type { Failure } from "../failure.ts";
import type { Target } from "../state/target.ts";
import type { DiffItem } from "./review.ts";

export interface StateProof {
  state: StateId;
  label: string;
  /** Why it could not be planned. */
  failure?: Failure;
  caused: DiffItem[];
  /** Replacements of what the changeset taints. */
  intended: DiffItem[];
  pending: DiffItem[];
  outputs: DiffItem[];
}

/** Other workspaces whose code the changes imply editing, and whose states they leave alone. */
export interface SharedCode {
  text: string;
  canRepeat: boolean;
}

export interface Proof {
  /** The listing that its items belong to. */
  id: string;
  passed: boolean;
  /** Objects that a run would destroy while creating others of their type. */
  leftBehind: string[];
  /** The pending items that destroy those, or create their type. */
  unmoved: number[];
  states: StateProof[];
  sharedCode?: SharedCode;
}

export interface Arrival {
  state: StateId;
  address: string;
  reason: string;
  /** Whether all of its known attributes agree with the object's. */
  agrees: boolean;
}

/** An object that a plan would destroy, with the creations that it might really be. */
export interface Pairing {
  state: StateId;
  address: string;
  target: Target;
  /** A creation that agrees with it: the one at its own address, or else the only one, if that suits nothing else. */
  suggested?: Arrival;
  candidates: Arrival[];
}

export type Operation = "init" | "providers" | "plan" | "refresh" | "destroy" | "apply";

export interface RunView {
  operation: Operation;
  /** A remote run is `waiting` while its plan awaits confirmation. */
  status: "running" | "waiting" | "stopping" | "done" | "failed";
  /** Set where HCP Terraform or Terraform Enterprise carries it out. */
  remote?: {
    link?: string;
    /** A speculative plan can only be looked at. */
    isSpeculative: boolean;
    /** Why no run can be confirmed from here. */
    obstacle?: string;
  };
  output: string;
  failure?: Failure;
  progress?: { done: number; total: number };
  /** A plan that can be applied. */
  plan?: { id: string; items: DiffItem[]; mustType?: string; isTextOnly?: boolean };
}

export interface Graph {
  nodes: { id: string; label: string; detail: string; target?: Target; focus?: boolean }[];
  /** From a dependant to what it depends on. */
  edges: [from: string, to: string][];
  omitted: number;
}

export interface Exported {
  files: { name: string; about: string; text: string }[];
  /** What the format cannot express. */
  leftOut: string[];
  /** What to check or do first. */
  caveats: string[];
  notes: string[];
}

export interface CodeBlock {
  /** Relative to the root. */
  file: string;
  line: number;
  text: string;
}
