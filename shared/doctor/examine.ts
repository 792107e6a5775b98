import type { Action, Change, StateId } from "../changes/change.ts";
import { CURRENT_FORMAT, type Resource, type StateDocument } from "../state/document.ts";
import { addressProblems } from "./checks/addresses.ts";
import { cycleProblems } from "./checks/cycles.ts";
import { deposedProblems } from "./checks/deposed.ts";
import { emptiedProblems } from "./checks/emptied.ts";
import { fieldProblems } from "./checks/fields.ts";
import { providerProblems } from "./checks/providers.ts";
import { builtInSchemaProblems } from "./checks/schema.ts";
import { wholeProblems } from "./checks/whole.ts";
import type { Problem, Surroundings } from "./problem.ts";

/** The costly part, which a change to other resources does not repeat. */
const knownInside = new WeakMap<Resource, Problem[]>();

/** One resource may hold most of a state. */
const INSTANCES_A_STEP = 200;

function* problemsInside(resource: Resource): Generator<Problem | undefined> {
  const known = knownInside.get(resource);
  if (known) return yield* known;
  const found: Problem[] = [];
  for (const [at, instance] of resource.instances.entries()) {
    found.push(...fieldProblems({ resource, instance }));
    if (at % INSTANCES_A_STEP === INSTANCES_A_STEP - 1) yield undefined;
  }
  knownInside.set(resource, [...found, ...deposedProblems(resource)]);
  yield* problemsInside(resource);
}

/** Yields `undefined` between steps, so that the caller can pause or give up. */
export function* examineDocument(document: StateDocument, surroundings: Surroundings): Generator<Problem | undefined> {
  // The real CLI's upgrade comes before any repair of an old format.
  if (document.format < CURRENT_FORMAT) return;
  for (const resource of document.resources) {
    yield* addressProblems(document, resource, surroundings);
    yield* problemsInside(resource);
    for (const instance of resource.instances)
      yield* builtInSchemaProblems(document, { resource, instance }, surroundings);
    yield undefined;
  }
  yield* providerProblems(document, surroundings);
  yield* wholeProblems(document);
  yield* emptiedProblems(document, surroundings);
  yield undefined;
  yield* cycleProblems(document, surroundings);
}

/** A repair stays within its state, and does not name it. */
export const changesFor = (state: StateId, actions: readonly Action[]): Change[] =>
  actions.map((action) => ({ ...action, state, ...(action.kind === "move" && { toState: state }) }));
