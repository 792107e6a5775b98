import type { Version } from "../api/requests.ts";
import type { Action } from "../changes/change.ts";
import type { StateDocument } from "../state/document.ts";
import type { Target } from "../state/target.ts";
import type { Code } from "../view/code.ts";

/** A note is nothing wrong, only worth knowing. */
export type Severity = "error" | "warning" | "note";

export type Repair = {
  label: string;
  /** It needs no decision and loses no object, so `check --fix` may make it. */
  automatic?: boolean;
} & (
  | { kind: "stage"; actions(): Action[] }
  | { kind: "compare"; local: Version }
  | { kind: "open"; path: string }
  | { kind: "edit-text" | "unlock" }
);

export type Staging = Extract<Repair, { kind: "stage" }>;

export interface Problem {
  /** A heading of docs/repair.md. */
  kind: string;
  severity: Severity;
  title: string;
  /** What is wrong, and what it would cost. */
  detail: string;
  target?: Target;
  /** What no repair can bring back. */
  unrecoverable?: string;
  /** A command for the user to run. */
  command?: string;
  repairs: Repair[];
}

export interface Backup {
  name: string;
  document: StateDocument;
  /** It is `FILE.backup`, which a run writes, and not one from a state command or the history. */
  isOfARun: boolean;
}

export interface Surroundings {
  code?: Code;
  cli?: "terraform" | "tofu";
  /** There is no file, which someone may have intended. */
  isAbsent?: boolean;
  /** Highest serial first. */
  backups: readonly Backup[];
}

export const staging = (label: string, actions: () => Action[], automatic = false): Staging => ({
  kind: "stage",
  label,
  actions,
  automatic,
});

const RANKS: Severity[] = ["error", "warning", "note"];

export const bySeverity = (a: Pick<Problem, "severity">, b: Pick<Problem, "severity">): number =>
  RANKS.indexOf(a.severity) - RANKS.indexOf(b.severity);
