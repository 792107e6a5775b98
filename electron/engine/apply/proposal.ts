import { randomUUID } from "node:crypto";
import type { Change, StateId } from "../../../shared/changes/change.ts";
import { type Plan, type PlanOptions, planChanges } from "../../../shared/changes/plan.ts";
import { fail } from "../../../shared/failure.ts";
import type { StateDocument } from "../../../shared/state/document.ts";
import { documentFaults } from "../../../shared/state/validate.ts";
import { itemsFor } from "../../../shared/view/differences.ts";
import type { Site } from "../project/site.ts";
import { isAmong, type Reading, type Store } from "../stores/store.ts";

/** A state as it was last read. */
export interface OpenState {
  label: string;
  /** The folder or file through which it was opened. */
  project: string;
  store: Store;
  reading: Reading;
  /** Absent for a file that belongs to no root. */
  site?: Site;
  /** For a torn file, the whole version that it counts as. */
  intact?: Uint8Array;
}

/** Changes that are put to the user for review, with all that it takes to write them. */
export interface Proposal extends Omit<PlanOptions, "newLineage"> {
  title: string;
  /** The word on the button. */
  action: string;
  states: OpenState[];
  changes: readonly Change[];
  /** Other documents that the changes draw on, whose secrets must stay masked in the review. */
  sources?: StateDocument[];
  /** The label of an encrypted state that the changes copy from. */
  fromEncrypted?: string;
  notices?: string[];
  mustType?: string;
  /** Deletes the states instead of writing them. */
  removes?: boolean;
  /** Faults that it leaves were there before, and must not block mending the others. */
  repairsOnly?: boolean;
  /** The journals of the interrupted Applies that it settles, newest first. They do not block it. */
  settles?: string[];
  /** Runs once all is written, and returns lines for the user. */
  afterwards?(): Promise<string[]>;
}

export function stateIn({ states }: Proposal, id: StateId): OpenState {
  return (
    states.find(({ store }) => store.id === id) ??
    fail("not-found", "A state that these changes touch is no longer open.")
  );
}

export async function planProposal(proposal: Proposal, readOnly: readonly StateId[]): Promise<Plan> {
  const plan = planChanges((id) => stateIn(proposal, id).reading.document, proposal.changes, {
    alsoWrite: proposal.alsoWrite,
    keepsSerial: proposal.keepsSerial,
    newLineage: randomUUID,
  });
  const wasThere = ({ state, message }: Plan["faults"][number]): boolean =>
    Boolean(proposal.repairsOnly) && documentFaults(stateIn(proposal, state).reading.document).includes(message);
  const faults = proposal.removes ? [] : plan.faults.filter((fault) => !wasThere(fault));
  for (const [state, document] of plan.documents) {
    const { store, reading } = stateIn(proposal, state);
    const message = isAmong(store, readOnly)
      ? "It is marked read-only."
      : (reading.unwritable ?? (await store.faultIn(document)));
    if (message) faults.push({ state, message });
  }
  return { ...plan, faults };
}

/** The review, for a terminal. It names addresses and never values. */
export function effectLines(proposal: Proposal, { effects, outputEffects }: Plan): string[] {
  const labelOf = (id: StateId): string => stateIn(proposal, id).label;
  return proposal.states.flatMap(({ store, label }) =>
    itemsFor([...effects, ...outputEffects], store.id, labelOf).map(
      ({ kind, address, note }) => `${label}: ${address} ${kind}${note && ` (${note})`}`,
    ),
  );
}

/** What the places that are written to have to say for themselves. */
export const storeNotices = (proposal: Proposal, { documents }: Plan): string[] =>
  [...documents.keys()].flatMap((id) => {
    const { label, store, reading } = stateIn(proposal, id);
    return [store.notice, reading.caution].flatMap((notice) => (notice ? `${label}: ${notice}` : []));
  });
