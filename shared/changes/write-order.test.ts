import * as fc from "fast-check";
import { expect, test } from "vitest";
import { finalOf, moveOf, planOf } from "../../e2e/support/changes.ts";
import { idsOf, parse, print, stateOf } from "../../e2e/support/states.ts";
import { documentFaults } from "../state/validate.ts";
import { replayChanges } from "./replay.ts";
import { steer } from "./steer.ts";

const STATES = ["a", "b", "c"];
const ADDRESSES = ["t.x", "t.y", "t.k[0]", "t.k[1]", "t.free"];
const BASES = Object.fromEntries(
  STATES.map((state) => [
    state,
    stateOf(Object.fromEntries(ADDRESSES.slice(0, 4).map((address) => [address, `${state} ${address}`]))),
  ]),
);

const place = fc.tuple(fc.constantFrom(...STATES), fc.constantFrom(...ADDRESSES));
const anyPlan = fc.array(fc.tuple(place, place), { minLength: 10, maxLength: 60, size: "max" }).map((pairs) => {
  const moves = pairs.map(([[state, from], [toState, to]]) => moveOf(state, from, to, toState));
  const { troubles } = replayChanges((state) => BASES[state], moves);
  return planOf(
    BASES,
    moves.filter((move) => !troubles.has(move)),
  );
});

/** The states after each write, as a crash at that point would leave them. */
function* crashPoints(bases, plan) {
  let states = bases;
  yield states;
  for (const { state, document } of plan.writes) {
    states = { ...states, [state]: parse(print(document)) };
    yield states;
  }
}

function expectEveryObjectSomewhere(states) {
  expect(new Set(Object.values(states).flatMap((document) => Object.values(idsOf(document)))).size).toBe(12);
  expect(Object.values(states).flatMap(documentFaults)).toEqual([]);
}

test("after any write of any moves, every object is in some state; finishing and rolling back are as safe, and exact", () => {
  let twoPasses = 0;
  fc.assert(
    fc.property(anyPlan, (plan) => {
      if (plan.writes.length > plan.documents.size) twoPasses++;
      for (const crashed of crashPoints(BASES, plan)) {
        expectEveryObjectSomewhere(crashed);
        const courses = STATES.map((state) => ({
          state,
          current: crashed[state],
          versions: [
            BASES[state],
            ...plan.writes.filter((write) => write.state === state).map(({ document }) => parse(print(document))),
          ],
        }));
        for (const end of ["roll-back", "finish"]) {
          const { changes, leftAlone } = steer(courses, plan.trails, end);
          const recovery = planOf(crashed, changes);
          expect(leftAlone).toEqual([]);
          for (const states of crashPoints(crashed, recovery)) expectEveryObjectSomewhere(states);
          for (const state of STATES)
            expect(idsOf(finalOf(crashed, recovery, state))).toEqual(
              idsOf(end === "roll-back" ? BASES[state] : finalOf(BASES, plan, state)),
            );
        }
      }
    }),
    { numRuns: 120 },
  );
  expect(twoPasses).toBeGreaterThan(10);
});

test("where someone has since used one end of a move, both ends are left alone", () => {
  const bases = { a: stateOf({ "t.x": "mine", "t.y": "also mine" }), b: stateOf({}) };
  const plan = planOf(bases, [moveOf("a", "t.x", "t.x", "b"), moveOf("a", "t.y", "t.y", "b")]);
  const now = { a: bases.a, b: stateOf({ "t.x": "a colleague's" }) };
  const courses = ["a", "b"].map((state) => ({
    state,
    current: now[state],
    versions: [bases[state], finalOf(bases, plan, state)],
  }));
  const { changes, leftAlone } = steer(courses, plan.trails, "finish");
  const recovery = planOf(now, changes);
  expect(idsOf(finalOf(now, recovery, "a"))).toEqual({ "t.x": "mine" });
  expect(idsOf(finalOf(now, recovery, "b"))).toEqual({ "t.x": "a colleague's", "t.y": "also mine" });
  expect(leftAlone).toHaveLength(2);
});

test("objects with no identity are kept as safely while their swap is rolled back", () => {
  const nameless = (note) => stateOf({ "t.x": { attributes: { note } } });
  const bases = { a: nameless("first"), b: nameless("second") };
  const swap = planOf(bases, [
    moveOf("a", "t.x", "t.y", "b"),
    moveOf("b", "t.x", "t.x", "a"),
    moveOf("b", "t.y", "t.x"),
  ]);
  const swapped = [...crashPoints(bases, swap)].at(-1);
  const courses = ["a", "b"].map((state) => ({
    state,
    current: swapped[state],
    versions: [bases[state], swapped[state]],
  }));
  const recovery = planOf(swapped, steer(courses, swap.trails, "roll-back").changes);
  expect(recovery.documents.size).toBe(2);
  for (const { a, b } of crashPoints(swapped, recovery))
    expect(new Set((print(a) + print(b)).match(/first|second/g)).size).toBe(2);
});
