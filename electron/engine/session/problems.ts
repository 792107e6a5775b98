// Examines the open states in the background, again whenever what is shown of one changes.
import type { StateId } from "../../../shared/changes/change.ts";
import { twinProblems } from "../../../shared/doctor/checks/twins.ts";
import { bySeverity, type Problem } from "../../../shared/doctor/problem.ts";
import { type Examination, examineState, unreadableProblem } from "../doctor/examine-state.ts";
import { holdersOf, unrelatedNeighbours } from "../doctor/neighbours.ts";
import { giveWay, withPauses } from "../pausing.ts";
import type { FoundSide } from "../project/root.ts";
import { refreshCode } from "./roots.ts";
import type { Session, Slot } from "./session.ts";
import { shownDocument } from "./shown.ts";
import { openStateOf } from "./states.ts";

/** The rows go first. */
const DELAY_MS = 250;

/** A stray file belongs to the workspace with its lineage or, failing that, to the selected one. */
export function localSidesOf({ slots }: Session, slot: Slot): FoundSide[] {
  const siblings = slot.root?.root?.localSides.length ? slot.root.states.flatMap((id) => slots.get(id) ?? []) : [];
  const fallback = siblings.find(({ name }) => name === slot.root?.root?.selected) ?? siblings[0];
  return (slot.root?.root?.localSides ?? []).filter(
    ({ lineage }) =>
      (siblings.find(({ reading }) => lineage && reading?.document.lineage === lineage) ?? fallback) === slot,
  );
}

export const examinationOf = (session: Session, slot: Slot): Examination => ({
  state: openStateOf(slot),
  document: shownDocument(session, slot.store.id),
  sides: localSidesOf(session, slot),
  code: slot.root?.code?.value,
});

/** A root is read anew whenever its folder changes, so it stands for the files beside the state. */
const basisOf = (session: Session, slot: Slot): unknown[] => [
  slot.reading && shownDocument(session, slot.store.id),
  slot.root?.code,
  slot.root?.root,
];

const isCurrent = (session: Session, slot: Slot): boolean =>
  basisOf(session, slot).every((part, at) => part === slot.examined?.basis[at]);

async function examineSlot(session: Session, slot: Slot): Promise<void> {
  if (isCurrent(session, slot) || !slot.reading) return;
  // Some problems show only against the code, and a badge must not wait for the state to be looked at.
  if (slot.root && !slot.root.code?.value) await refreshCode(session, slot.root);
  const basis = basisOf(session, slot);
  const isWanted = (): boolean =>
    !session.applying && session.slots.has(slot.store.id) && basisOf(session, slot)[0] === basis[0];
  const problems = await examineState(session.vault, examinationOf(session, slot), isWanted);
  if (isWanted()) slot.examined = { basis, problems };
}

async function examineTogether(session: Session, slots: readonly Slot[]): Promise<void> {
  const examined = slots.map((slot) => examinationOf(session, slot));
  const found = new Map<StateId, Problem[]>();
  for await (const [state, problem] of withPauses(twinProblems(holdersOf(examined)), undefined, giveWay))
    found.getOrInsertComputed(state, () => []).push(problem);
  for (const [state, problem] of unrelatedNeighbours(examined))
    found.getOrInsertComputed(state, () => []).push(problem);
  for (const slot of slots) slot.shared = found.get(slot.store.id);
}

const readSlots = ({ slots }: Session): Slot[] => [...slots.values()].filter(({ reading }) => reading);

async function examineAll(session: Session): Promise<void> {
  const stale = readSlots(session).filter((slot) => !isCurrent(session, slot));
  const changed = stale.filter((slot) => basisOf(session, slot)[0] !== slot.examined?.basis[0]);
  for (const slot of stale) await examineSlot(session, slot);
  for (const project of new Set(changed.map(({ project }) => project)))
    await examineTogether(
      session,
      readSlots(session).filter((slot) => slot.project === project),
    );
}

/** Resolves once every state that has been read is examined as it is now shown. */
export function examineSoon(session: Session, delay = DELAY_MS): Promise<void> {
  if (!session.examining && !session.applying && readSlots(session).some((slot) => !isCurrent(session, slot))) {
    session.examining = new Promise((resolve) => setTimeout(resolve, delay).unref())
      .then(() => examineAll(session))
      .then(
        () => {
          session.examining = undefined;
          session.changed();
        },
        // A state was closed meanwhile. The next change starts this again.
        () => {
          session.examining = undefined;
        },
      );
  }
  return session.examining ?? Promise.resolve();
}

export function problemsOf({ failure, reading, examined, shared = [], seenInOutput = [] }: Slot): Problem[] {
  const own = !reading && failure?.code === "unreadable" ? [unreadableProblem(failure)] : (examined?.problems ?? []);
  return [...own, ...shared, ...seenInOutput.filter(({ title }) => !own.some((known) => known.title === title))].sort(
    bySeverity,
  );
}

export const isExamined = (session: Session, slot: Slot): boolean =>
  !slot.reading || (isCurrent(session, slot) && !session.examining);
