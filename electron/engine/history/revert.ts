import { type Course, type Steering, steerStepwise } from "../../../shared/changes/steer.ts";
import { fail } from "../../../shared/failure.ts";
import { areUnrelated } from "../../../shared/reconcile/verdict.ts";
import type { StateDocument } from "../../../shared/state/document.ts";
import { readState } from "../../../shared/state/read.ts";
import type { Participant } from "../apply/journal.ts";
import type { Vault } from "../data/vault.ts";
import { finishWithPauses } from "../pausing.ts";
import type { ApplyRecord } from "./applies.ts";
import { readSnapshot } from "./snapshots.ts";

/** The changes that undo an Apply in every state that it touched, keeping later work. */
export async function revertApply(
  vault: Vault,
  record: ApplyRecord,
  currentOf: (participant: Participant) => Promise<StateDocument>,
  isWanted: () => boolean,
): Promise<Steering> {
  const courses: Course[] = [];
  for (const participant of record.states) {
    const current = await currentOf(participant);
    const after = readState(await readSnapshot(vault, record.after[participant.id] ?? participant.before), current);
    const before = readState(await readSnapshot(vault, participant.before), after);
    if (areUnrelated(after, current))
      fail("refused", `${participant.label} has another lineage now, so that Apply was to a different state.`);
    if (areUnrelated(before, after))
      fail(
        "refused",
        "That force push changed the lineage. To undo it, choose Merge on the version before it, then Force push.",
      );
    courses.push({ state: participant.id, versions: [before, after], current });
  }
  return finishWithPauses(steerStepwise(courses, record.trails, "revert"), isWanted);
}
