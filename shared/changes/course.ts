// The course of a past Apply, and what others have since done with the objects that it moved.
import { objectFinder } from "../reconcile/diff.ts";
import { areTwoObjects, identityOf, type StateObject, sameObject } from "../state/content.ts";
import type { StateDocument } from "../state/document.ts";
import { formatTarget } from "../state/target.ts";
import type { StateId } from "./change.ts";
import type { Spot } from "./write-order.ts";

export interface Course {
  state: StateId;
  /** Every version that the Apply knew, from before it to after it. */
  versions: readonly StateDocument[];
  current: StateDocument;
}

/** A revert knows that every write landed. After an interruption, a state may be at any of its versions. */
export type Heading = "finish" | "roll-back" | "revert";

export const spotId = ({ state, target }: Spot): string => `${state}\n${formatTarget(target)}`;

/** All by spot ID. A move's goal is the end of it that the heading leads to. */
export interface Traces {
  /** By goal: the present content of an object that a run has since updated. It goes wherever the object goes. */
  updates: Map<string, StateObject>;
  /** The goal of each spot that holds such an update. */
  updatedAt: Map<string, string>;
  /** The goals of objects that are nowhere along their move. */
  vanished: Set<string>;
}

const isSameRealObject = (a: StateObject, b: StateObject): boolean =>
  identityOf(a) !== undefined && identityOf(a) === identityOf(b) && !areTwoObjects(a, b);

export function* traceMoves(
  courses: readonly Course[],
  trails: readonly Spot[][],
  heading: Heading,
): Generator<undefined, Traces> {
  const traces: Traces = { updates: new Map(), updatedAt: new Map(), vanished: new Set() };
  const contested = new Set<string>();
  const objectsAt = ({ state, target }: Spot): { now?: StateObject; known: (StateObject | undefined)[] } => {
    const course = courses.find((candidate) => candidate.state === state);
    const known = course?.versions.map((version) => objectFinder(version)(target)) ?? [];
    return { now: course && objectFinder(course.current)(target), known };
  };

  for (const trail of trails) {
    yield;
    const [from, to] = trail;
    const [left, landed] = [from && objectsAt(from).known[0], to && objectsAt(to).known.at(-1)];
    if (!from || !to || !left || !landed || identityOf(left) !== identityOf(landed)) continue;
    const goal = spotId(heading === "finish" ? to : from);
    const spots = new Map((heading === "revert" ? [to] : trail).map((spot) => [spotId(spot), objectsAt(spot)]));
    const copies = [...spots].flatMap(([id, { now, known }]) =>
      now && (isSameRealObject(now, landed) || sameObject(now, left) || sameObject(now, landed))
        ? [{ id, now, isUpdated: !known.some((version) => sameObject(version, now)) }]
        : [],
    );
    if (copies.length === 0) traces.vanished.add(goal);
    const [update, rival] = copies.filter(({ isUpdated }) => isUpdated);
    if (!update || rival) continue;
    // Two moved objects can share an identity, and then there is no telling whose update it is.
    if (traces.updatedAt.has(update.id)) contested.add(update.id);
    traces.updates.set(goal, update.now);
    traces.updatedAt.set(update.id, goal);
  }
  for (const id of contested) traces.updatedAt.delete(id);
  return traces;
}
