// Everything that alters a state is one of these. They are plain data, so staged ones can be stored and replayed.
import type { InstanceAddress } from "../state/address.ts";
import type { StateDocument } from "../state/document.ts";
import type { InstanceTarget, ModuleTarget, ObjectTarget, ResourceTarget, Target } from "../state/target.ts";

export type StateId = string;

export type Movable = ModuleTarget | ResourceTarget | InstanceTarget;

/** A module's destination has only `module`. */
export type Destination = InstanceAddress | { module: string; type?: undefined };

export type Action =
  | { kind: "move"; target: Movable; toState: StateId; to: Destination }
  | { kind: "forget"; target: Target }
  | { kind: "taint"; target: InstanceTarget; tainted: boolean }
  | { kind: "replace-provider"; from: string; to: string }
  /** Sets or, without JSON, removes one object. Edits, merges and restores all come down to this. */
  | { kind: "put"; target: ObjectTarget; provider: string; json?: string; importId?: string }
  | { kind: "put-output"; name: string; json?: string }
  | { kind: "set-provider"; target: ResourceTarget; provider: string }
  | { kind: "clear-checks" }
  /** Rewrites a file as what was recovered from it or, with `text`, as the user has corrected it. */
  | { kind: "mend"; serial?: number; lineage?: string; text?: string }
  /** Swaps the whole document, as a push or an upgrade does. It stands alone and is never staged. */
  | { kind: "replace"; document: StateDocument };

export type Change = Action & {
  state: StateId;
  /** What the target was when the user decided: identities for a move or taint, else one fingerprint. */
  seen?: string[];
};

export type ChangeOf<Kind extends Change["kind"]> = Extract<Change, { kind: Kind }>;

/** One thing that the user did: the unit of undo. */
export interface Step {
  label: string;
  changes: Change[];
  /** Its changes depend on each other, so dropping only some could lose an object. */
  indivisible?: boolean;
  /** For the review. */
  remarks?: string[];
}

export const statesOf = (changes: readonly Change[]): StateId[] => [
  ...new Set(changes.flatMap((change) => (change.kind === "move" ? [change.state, change.toState] : [change.state]))),
];
