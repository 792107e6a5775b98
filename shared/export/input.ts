import type { CliKind } from "../api/overview.ts";
import type { Change, StateId } from "../changes/change.ts";
import { formatDestination } from "../changes/destination.ts";
import type { Plan } from "../changes/plan.ts";
import type { IsCopy } from "../secrets/copies.ts";
import { parseAddress } from "../state/address.ts";
import type { StateDocument } from "../state/document.ts";

export interface ExportedRoot {
  /** Relative to the project. */
  folder: string;
  workspace: string;
  /** The CLI, after any wrapper. */
  command: string[];
  /** For work on copies, where `command` runs only on the root itself, as Terragrunt does. */
  plainCommand?: string[];
  env: Record<string, string>;
  varFiles: string[];
  /** Only for a named target, which needs an init of its own. */
  backendConfig?: string[];
  /** Unknown until the folder is trusted. */
  cli?: { kind: CliKind; number: string; name: string; hasChdir: boolean };
}

export interface ExportedState {
  label: string;
  base: StateDocument;
  /** Absent for a file that belongs to no root. */
  root?: ExportedRoot;
}

export interface ExportInput {
  changes: readonly Change[];
  plan: Plan;
  stateOf(state: StateId): ExportedState;
  isCopy: IsCopy;
}

/** A state may hold names that no address can spell, and those must never reach code or a command. */
export function isSpellable(address: string): boolean {
  try {
    return formatDestination(parseAddress(address)) === address;
  } catch {
    return false;
  }
}

export const fileName = (label: string): string =>
  label.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || "state";
