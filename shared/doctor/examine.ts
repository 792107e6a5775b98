import type { Action, Change, StateId } from "../changes/change.ts";
import { memoByObject } from "../memo.ts";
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
const problemsInside = memoByObject((resource: Resource): Problem[] => [
  ...resource.instances.flatMap((instance) => [...fieldProblems({ resource, instance })]),
  ...deposedProblems(resource),
]);

/** Yields `undefined` between resources, so that the caller can pause or give up. */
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
