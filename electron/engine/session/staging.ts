// The staged changeset, and what it would make of the states as they were last read.
import { type Change, type StateId, type Step, statesOf } from "../../../shared/changes/change.ts";
import { type Outcome, outcomeOf } from "../../../shared/changes/outcome.ts";
import { type BaseOf, decide, type Replay, replayChange, replayChanges } from "../../../shared/changes/replay.ts";
import { fail } from "../../../shared/failure.ts";
import { memoByObject } from "../../../shared/memo.ts";
import { expectAccepted, exposuresOfStep } from "../apply/exposure.ts";
import { finishWithPauses, hearRequests } from "../pausing.ts";
import { isAmong, type Reading } from "../stores/store.ts";
import { expectWritable, type Session, type Staging, slotOf } from "./session.ts";
import { saveStaged } from "./staged-file.ts";
import { commitRequest, inTurn, isWanted } from "./staging-request.ts";
import { openStateOf } from "./states.ts";

export const changesIn = memoByObject((steps: readonly Step[]): Change[] => steps.flatMap(({ changes }) => changes));

export const stagedStates = memoByObject((steps: readonly Step[]): StateId[] => statesOf(changesIn(steps)));

export const baseIn =
  (session: Session): BaseOf =>
  (state) =>
    openStateOf(slotOf(session, state)).reading.document;

export const replaySteps = (session: Session, steps = session.staging.steps): Replay =>
  replayChanges(baseIn(session), changesIn(steps));

export interface Preview extends Outcome {
  troubles: Replay["troubles"];
}

const previews = new WeakMap<readonly Step[], { readings: (Reading | undefined)[]; preview: Preview }>();

const readingsFor = ({ slots }: Session, steps: readonly Step[]) =>
  stagedStates(steps).map((state) => slots.get(state)?.reading);

function keepPreview(session: Session, steps: readonly Step[], replay: Replay): Preview {
  const preview = { ...outcomeOf(replay), troubles: replay.troubles };
  previews.set(steps, { readings: readingsFor(session, steps), preview });
  return preview;
}

export function stagedPreview(session: Session): Preview {
  const { steps } = session.staging;
  const known = previews.get(steps);
  const isCurrent = known && readingsFor(session, steps).every((reading, at) => reading === known.readings[at]);
  return isCurrent ? known.preview : keepPreview(session, steps, replaySteps(session));
}

export function expectChangeable(session: Session, states: readonly StateId[]): void {
  for (const state of states) {
    const slot = slotOf(session, state);
    const { label, store, reading } = openStateOf(slot);
    expectWritable(session, slot);
    if (reading.unwritable) fail("refused", reading.unwritable);
    if (session.interrupted.some((journal) => journal.states.some(({ id }) => isAmong(store, [id])))) {
      fail("refused", `An Apply to ${label} was interrupted. Finish it or roll it back first.`);
    }
  }
}

export async function setStaging(session: Session, staging: Staging): Promise<void> {
  if (session.applying) fail("refused", "Wait until the Apply has finished.");
  commitRequest(session);
  session.staging = staging;
  session.review = undefined;
  // What the window shows as staged must already survive a crash.
  await saveStaged(session, staging.steps);
  session.changed();
}

/** The window is told after every so many changes. */
const PROGRESS_STRIDE = 1000;

const overtaken = (): never => fail("changed", "What is staged changed meanwhile, so this was not staged. Try again.");

/** Replays what is staged, and then decides the new changes on top of it. */
function* decideAfter(
  { progressed }: Session,
  replay: Replay,
  staged: readonly Change[],
  changes: readonly Change[],
): Generator<undefined, Change[]> {
  const total = staged.length + changes.length;
  const decided: Change[] = [];
  for (const [done, change] of staged.concat(changes).entries()) {
    if (done > 0 && done % PROGRESS_STRIDE === 0) progressed({ message: "Staging the changes", done, total });
    if (done < staged.length) replayChange(replay, change);
    else decided.push(decide(replay, change));
    yield;
  }
  return decided;
}

async function addStep(session: Session, step: Step, baseOf: BaseOf): Promise<void> {
  const { staging } = session;
  const replay = replayChanges(baseOf, []);
  const changes = await finishWithPauses(
    decideAfter(session, replay, changesIn(staging.steps), step.changes),
    isWanted,
  );
  const steps = [...staging.steps, { ...step, changes }];
  const isCurrent = [...replay.drafts.values()].every(
    ({ state, base }) => base === session.slots.get(state)?.reading?.document,
  );
  if (isCurrent) keepPreview(session, steps, replay);
  await hearRequests();
  if (session.staging !== staging) overtaken();
  expectChangeable(session, statesOf(changes));
  await setStaging(session, { steps, undone: [] });
}

/** All of the step's changes are staged, or none. */
export async function stage(session: Session, step: Step): Promise<void> {
  const states = statesOf(step.changes);
  expectChangeable(session, states);
  // Asked now, since a plan of the staged changes would already write them to a temporary file.
  const exposures = exposuresOfStep(step, (id) => openStateOf(slotOf(session, id)));
  expectAccepted(exposures, (exposure) => session.acceptedExposures.has(exposure));
  // A state may be read again during a pause. The changes must remember what the user saw, so as to be asked again.
  const seen = new Map(states.map((state) => [state, baseIn(session)(state)]));
  const { staging } = session;
  await inTurn(session, async () => {
    // A move checks its own target. Anything else may have been worked out from what is no longer shown.
    if (session.staging !== staging && step.changes.some(({ kind }) => kind !== "move")) overtaken();
    const adding = addStep(session, step, (state) => seen.get(state) ?? baseIn(session)(state));
    session.stepUnderWay = Promise.allSettled([adding]).then(() => {
      session.stepUnderWay = undefined;
    });
    await adding;
  });
}

/** Confirms a step against the states as they are now, or drops those of its changes that no longer fit. */
export async function settleTrouble(session: Session, index: number, keep: boolean): Promise<void> {
  const { steps } = session.staging;
  const step = steps[index] ?? fail("not-found", "That change is no longer staged.");
  const { troubles } = stagedPreview(session);
  const replay = replaySteps(session, steps.slice(0, index));
  const changes = keep
    ? step.changes.map((change) => decide(replay, change))
    : step.changes.filter((change) => !step.indivisible && !troubles.has(change));
  await setStaging(session, {
    steps: steps.toSpliced(index, 1, ...(changes.length > 0 ? [{ ...step, changes }] : [])),
    undone: [],
  });
}
