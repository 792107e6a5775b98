import { expect, test } from "vitest";
import { stateText } from "../../../e2e/support/states.ts";
import { readState } from "../../../shared/state/read.ts";
import { transcriptOf } from "./transcript.ts";

const documents = [readState(Buffer.from(stateText({ "t.a": { attributes: { password: "hunter-two" } } })))];

function shown(lines, remote, showsPlan = false) {
  const run = { lines: [], documents, remote };
  const transcript = transcriptOf(run, () => {});
  for (const line of lines) transcript.add(line);
  transcript.endPlanText(showsPlan);
  return run.lines;
}

test("an error that quotes a secret without its name is masked", () => {
  const lines = shown(["Error: Invalid function argument", 'cannot convert "hunter-two" to number', "in locals"]);
  expect([lines.join(), lines.at(-1)]).toEqual([expect.not.stringContaining("hunter-two"), "in locals"]);
});

test("a remote plan's text gives way to the list or else stays in its place, and what follows it is shown", () => {
  const rule = "-".repeat(72);
  const lines = [
    "Terraform will perform the following actions:",
    "  # t.b will be created",
    "Plan: 1 to add",
    rule,
    "Policy passed",
  ];
  const prompt = [
    'Do you want to perform these actions in workspace "a"?',
    "  Only 'yes' will be accepted to approve.",
  ];
  expect(shown([...lines, ...prompt], {})).toEqual(lines.slice(2));
  expect(shown([...lines, ...prompt], {}, true)).toEqual(lines);
});
