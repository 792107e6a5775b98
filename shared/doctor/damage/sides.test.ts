import { execaSync } from "execa";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { diagnose } from "../../../e2e/support/doctor.ts";
import { scratch } from "../../../e2e/support/scratch.ts";
import { idsOf, stateText } from "../../../e2e/support/states.ts";
import { encode } from "../../json/text.ts";
import { recover } from "./recover.ts";

function mergedByGit(ours, base, theirs, ...flags) {
  const [HEAD, older, café] = [ours, base, theirs].map((specs, at) => stateText(specs, { serial: [5, 3, 6][at] }));
  const options = { cwd: scratch({ HEAD, base: older, café }), reject: false, stripFinalNewline: false };
  return execaSync("git", ["merge-file", "-p", ...flags, "HEAD", "base", "café"], options).stdout;
}

/** Each entry of a history names those of ours, the base and theirs that have one resource. */
const specsOf = (history, isHeld) =>
  Object.fromEntries(
    history.flatMap(([holders, keys = [""]], at) =>
      isHeld(holders) ? keys.map((key) => [`t.r${at}${key}`, `id${at}${key}`]) : [],
    ),
  );
const versionsOf = (history) => [..."obt"].map((side) => specsOf(history, (holders) => holders.includes(side)));
const survivorsOf = (history) => specsOf(history, (holders) => holders === "obt" || !holders.includes("b"));

const additions = fc.array(
  fc.tuple(fc.constantFrom("obt", "obt", "o", "t", "ot"), fc.constantFrom([""], ["[0]", "[1]"])),
  { minLength: 2, maxLength: 8 },
);

test.each([[[]], [["--diff3"]]])(
  "what git merge-file %j leaves of two branches' additions is split and merged",
  (flags) => {
    fc.assert(
      fc.property(additions, fc.constantFrom("\n", "\r\n"), (history, lineEnd) => {
        const { recovery, repaired } = diagnose(
          mergedByGit(...versionsOf(history), ...flags).replaceAll("\n", lineEnd),
        );
        const [first, second] = [recovery.document, recovery.other.document].map(idsOf);
        expect({ ...first, ...second }).toEqual(survivorsOf(history));
        if (flags.length > 0) expect(idsOf(repaired())).toEqual(survivorsOf(history));
      }),
      { numRuns: 50 },
    );
  },
);

test("with git's base, what one branch destroyed stays destroyed", () => {
  const history = [["obt"], ["ob"], ["o"]];
  const { stagings, repaired } = diagnose(mergedByGit(...versionsOf(history), "--diff3"));
  expect([stagings[0].automatic, idsOf(repaired())]).toEqual([true, survivorsOf(history)]);
});

test.each([
  [[["bt"], ["ob"], ["o"]], ["--diff3"]],
  [[["t"], ["o"], ["ob"], ["obt"]], ["--diff3"]],
])(
  "where git itself has spliced resources, as in %j, the user is warned and nothing is automatic",
  (history, flags) => {
    const { detail, repairs } = diagnose(mergedByGit(...versionsOf(history), ...flags));
    expect([detail.includes("spliced"), repairs.some(({ automatic }) => automatic)]).toEqual([true, false]);
  },
);

const BASE = { "t.a": "a", "t.y": "y", "t.z": "z" };
const DIFF3 = mergedByGit({ ...BASE, "t.b": "b", "t.c": "c" }, BASE, { ...BASE, "t.d": "d", "t.e": "e" }, "--diff3");

test("the sides of a conflict have git's names", () => {
  expect(recover(encode(DIFF3)).other).toMatchObject({ firstName: "HEAD", name: "café" });
});

test("a conflict that is cut off at any byte is called both, and is merged without its base", () => {
  for (let length = DIFF3.indexOf("HEAD"); length < DIFF3.length - 1; length++) {
    const { title, recovery } = diagnose(DIFF3.slice(0, length));
    expect([length, title, recovery.other.base]).toEqual([
      length,
      "The file holds git conflict markers, and is cut off",
      undefined,
    ]);
  }
  const { document, other } = recover(encode(DIFF3.slice(0, DIFF3.indexOf('"z"'))));
  expect([document, other.document].map((side) => Object.values(idsOf(side)).join(""))).toEqual(["abcy", "adey"]);
});

test("a conflict inside the base does not disturb the sides", () => {
  const nested = DIFF3.replace("||||||| base\n", "$&<<<<<<<<< one\n=========\n>>>>>>>>> two\n");
  const { document, other } = recover(encode(nested));
  expect([document, other.document].map((side) => Object.values(idsOf(side)).join(""))).toEqual(["abcyz", "adeyz"]);
});

test("a conflict with a syntax error in one side is named as a conflict, and is never repaired unasked", () => {
  const { kind, repairs, unrecoverable } = diagnose(DIFF3.replace('"id": "d"', '"id": d'));
  expect([kind, repairs[0].kind, repairs.some(({ automatic }) => automatic)]).toEqual([
    "conflict-markers",
    "edit-text",
    false,
  ]);
  expect(unrecoverable).toContain("only the first side");
});

test("a conflict with two objects at one address in a side is edited as text, since a merge would see only one", () => {
  const { kind, repairs } = diagnose(DIFF3.replace('"name": "e"', '"name": "d"'));
  expect([kind, repairs[0].kind]).toEqual(["conflict-markers", "edit-text"]);
  expect(repairs.filter((repair) => repair.automatic || repair.kind === "compare")).toEqual([]);
});
