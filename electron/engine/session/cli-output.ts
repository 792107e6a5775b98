import { problemsInOutput } from "../../../shared/doctor/checks/schema.ts";
import { surroundingsOf } from "../doctor/examine-state.ts";
import { examinationOf } from "./problems.ts";
import type { Session, Slot } from "./session.ts";

/** Looks for known errors in what a CLI printed, and keeps what it finds among the state's problems. */
export async function noteOutput(session: Session, slot: Slot, text: string): Promise<number> {
  const examination = slot.reading && examinationOf(session, slot);
  const surroundings = examination ? await surroundingsOf(session.vault, examination, true) : { backups: [] };
  slot.seenInOutput = [...problemsInOutput(text, examination?.document, surroundings)];
  session.changed();
  return slot.seenInOutput.length;
}
