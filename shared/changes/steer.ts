// Takes states to one end of a past Apply, object by object, and leaves alone what anyone has changed since.
// Finishing an interrupted Apply, rolling it back and reverting a complete one are all this.
import { diffObjects, diffOutputs, objectFinder } from "../reconcile/diff.ts";
import { expectNoPastRivals } from "../reconcile/rivals.ts";
import { identityFinder, targetOf } from "../reconcile/tracks.ts";
import { type StateObject, sameObject, sameOutput } from "../state/content.ts";
import type { StateDocument } from "../state/document.ts";
import { dependenciesOf, withDependencies } from "../state/instance.ts";
import { formatTarget } from "../state/target.ts";
import type { Change, StateId } from "./change.ts";
import { type Course, type Heading, spotId, traceMoves } from "./course.ts";
import { putChange, putOutputChange } from "./put-change.ts";
import type { Spot } from "./write-order.ts";

export type { Course };

export interface Steering {
  changes: Change[];
  /** Left as they are, because they, or the other end of their move, have changed since. */
  leftAlone: { state: StateId; address: string }[];
  /** Moved objects that someone has since taken out of every state. They may well exist, so they are tracked again. */
  putBack: { state: StateId; address: string }[];
}

function spreadAlongTrails(held: Set<string>, trails: readonly Spot[][]): void {
  const neighbours = new Map<string, string[][]>();
  for (const trail of trails.map((spots) => spots.map(spotId))) {
    for (const id of trail) neighbours.getOrInsertComputed(id, () => []).push(trail);
  }
  for (const id of held) for (const other of neighbours.get(id)?.flat() ?? []) held.add(other);
}

function steerOutputs({ state, versions, current }: Course, heading: Heading, steering: Steering): void {
  const [first, last] = [versions[0], versions.at(-1)] as [StateDocument, StateDocument];
  for (const { name, before, after } of diffOutputs(first, last)) {
    const [now, goal] = [current.outputs.get(name), heading === "finish" ? after : before];
    if (sameOutput(now, goal)) continue;
    if (sameOutput(now, before) || sameOutput(now, after)) steering.changes.push(putOutputChange(state, name, goal));
    else steering.leftAlone.push({ state, address: `output.${name}` });
  }
}

/** Yields wherever it may be paused. */
export function* steerStepwise(
  courses: readonly Course[],
  trails: readonly Spot[][],
  heading: Heading,
): Generator<undefined, Steering> {
  const { updates, updatedAt, vanished } = yield* traceMoves(courses, trails, heading);
  const known = new Set<string>();
  const held = new Set<string>();
  const wanted = new Map<string, { spot: Spot; object: StateObject | undefined }>();
  const steering: Steering = { changes: [], leftAlone: [], putBack: [] };

  for (const course of courses) {
    const { state, versions, current } = course;
    const goal = versions.at(heading === "finish" ? -1 : 0) as StateDocument;
    const ours = (heading === "revert" ? versions.slice(-1) : versions).map(objectFinder);
    for (const { target, after: object } of versions.flatMap((version) =>
      version === goal ? [] : diffObjects(version, goal),
    )) {
      yield;
      const id = spotId({ state, target });
      const now = objectFinder(current)(target);
      known.add(id);
      if (!ours.some((find) => sameObject(find(target), now)) && !updatedAt.has(id)) held.add(id);
      if (updatedAt.get(id) === id) continue;
      const present = updates.get(id);
      const carried = object &&
        present && { ...object, instance: withDependencies(present.instance, dependenciesOf(object.instance)) };
      if (!sameObject(now, carried ?? object)) wanted.set(id, { spot: { state, target }, object: carried ?? object });
    }
    steerOutputs(course, heading, steering);
  }
  for (const [id, goal] of updatedAt) if (!known.has(goal)) held.add(id);

  // An object that someone has since given another address must not be put back at its old one as well.
  const finders = courses.map(({ state, current }) => ({ state, find: identityFinder(current) }));
  for (const [id, { object }] of wanted) {
    yield;
    const livesElsewhere = finders.some(({ state, find }) => {
      const twin = find(object);
      const wasThere =
        twin &&
        courses.some(
          (course) =>
            course.state === state && course.versions.some((version) => objectFinder(version)(targetOf(twin))),
        );
      return twin && !wasThere && !known.has(spotId({ state, target: targetOf(twin) }));
    });
    if (livesElsewhere) held.add(id);
  }

  spreadAlongTrails(held, trails);
  for (const [id, { spot, object }] of wanted) {
    yield;
    const place = { state: spot.state, address: formatTarget(spot.target) };
    if (held.has(id)) steering.leftAlone.push(place);
    else steering.changes.push(putChange(spot.state, spot.target, object));
    if (!held.has(id) && vanished.has(id)) steering.putBack.push(place);
  }
  for (const { state, versions } of heading === "finish" ? [] : courses)
    if (steering.changes.some((change) => change.state === state))
      expectNoPastRivals("The version before that Apply", versions[0] as StateDocument);
  return steering;
}

export function steer(...args: Parameters<typeof steerStepwise>): Steering {
  const steps = steerStepwise(...args);
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}
