import type { Change, StateId } from "../changes/change.ts";
import { formatDestination } from "../changes/destination.ts";
import type { Plan } from "../changes/plan.ts";
import type { IsCopy } from "../secrets/copies.ts";
import { formatKey, parseAddress } from "../state/address.ts";
import type { StateDocument } from "../state/document.ts";
import { formatTarget } from "../state/target.ts";

export interface ExportedState {
  label: string;
  base: StateDocument;
  /** Absent for a file that belongs to no root. `folder` is relative to the project. */
  root?: { folder: string; workspace: string; program: string };
}

export interface ExportInput {
  changes: readonly Change[];
  plan: Plan;
  stateOf(state: StateId): ExportedState;
  isCopy: IsCopy;
}

export const hclString = (text: string): string => formatKey(text).slice(1, -1);

export const shellWord = (text: string): string =>
  /^[\w./=:@][\w./=:@-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

/** For a comment, which a line break would end. */
export const oneLine = (text: string): string => text.replace(/\p{C}|\p{Zl}|\p{Zp}/gu, " ");

/** A state may hold names that no address can spell, and those must never reach code or a command. */
export function isSpellable(address: string): boolean {
  try {
    return formatDestination(parseAddress(address)) === address;
  } catch {
    return false;
  }
}

export function describeChange(change: Change): string {
  if (change.kind === "replace-provider") return `replacing the provider ${change.from}`;
  if (change.kind === "put-output") return "changing outputs";
  if (!("target" in change)) return "repairing the file";
  const verbs = {
    move: "moving",
    forget: "forgetting",
    put: "editing",
    "set-provider": "changing the provider of",
    taint: "tainting or untainting",
  };
  return `${verbs[change.kind]} ${formatTarget(change.target)}`;
}

export const fileName = (label: string): string =>
  label.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || "state";
