// Staged changes survive quitting. They can hold state, so they are sealed like history.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { type Step, statesOf } from "../../../shared/changes/change.ts";
import { toFailure } from "../../../shared/failure.ts";
import { interruptedJournals, nameOfChanges, type Participant } from "../apply/journal.ts";
import { readSealedJson, type Vault, writeSealedJson } from "../data/vault.ts";
import { unlessMissing } from "../files.ts";
import type { Session } from "./session.ts";

export interface StagedFile {
  version: 1;
  steps: readonly Step[];
  states: Omit<Participant, "before">[];
}

const pathIn = ({ home }: Vault): string => join(home, "staged", "changeset");

/** A crash can leave changes both staged and journalled. They are then the journal's: a second swap would undo the first. */
export async function readStaged(vault: Vault): Promise<StagedFile | undefined> {
  const file = await unlessMissing(readSealedJson<StagedFile>(vault, pathIn(vault), 1));
  if (!file) return undefined;
  const name = await nameOfChanges(
    vault,
    file.steps.flatMap(({ changes }) => changes),
  );
  const journals = await interruptedJournals(vault).catch(() => []);
  if (!journals.some(({ staged }) => staged === name)) return file;
  await rm(pathIn(vault), { force: true });
  return undefined;
}

let lastSave: Promise<void> = Promise.resolve();

/** A failure leaves the changes staged, and warns that they would not survive quitting. */
export function saveStaged(session: Session, steps: readonly Step[]): Promise<void> {
  const { vault, slots } = session;
  const states = statesOf(steps.flatMap(({ changes }) => changes)).flatMap((id) => {
    const slot = slots.get(id);
    return slot ? [{ id, label: slot.label, project: slot.project }] : [];
  });
  const file: StagedFile = { version: 1, steps, states };
  lastSave = lastSave
    .then(() => vault.nameOf([]))
    .then(() => (steps.length > 0 ? writeSealedJson(vault, pathIn(vault), file) : rm(pathIn(vault), { force: true })))
    .catch((error) => {
      session.warning = `Staged changes will not survive quitting. ${toFailure(error).message}`;
      session.changed();
    });
  return lastSave;
}
