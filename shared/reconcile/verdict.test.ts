import { expect, test } from "vitest";
import { parse, stateOf, stateText } from "../../e2e/support/states.ts";
import { verdictOf } from "./verdict.ts";

const A = { "t.a": "1" };
const AB = { ...A, "t.b": "2" };
const AC = { ...A, "t.c": "3" };
const at = (serial, specs, lineage) => stateOf(specs, { serial, lineage });
const proven = (content) => ({ content, proven: true });
const respelled = JSON.stringify({
  ...JSON.parse(stateText(A, { serial: 9 })),
  terraform_version: "1.11.5",
  check_results: [],
});

test.each([
  ["neither exists", {}, { kind: "nothing" }],
  ["only local exists", { local: at(1, A) }, { kind: "only-one", newer: "local" }],
  ["only remote exists", { remote: at(1, A) }, { kind: "only-one", newer: "remote" }],
  ["same content, spelled differently", { local: at(1, A), remote: parse(respelled) }, { kind: "in-sync" }],
  [
    "remote equals a proven ancestor",
    { local: at(3, A), remote: at(2, AB), ancestor: proven(at(2, AB)) },
    { kind: "newer", newer: "local" },
  ],
  [
    "local equals a proven ancestor",
    { local: at(2, AB), remote: at(3, A), ancestor: proven(at(2, AB)) },
    { kind: "newer", newer: "remote" },
  ],
  [
    "a guessed ancestor proves nothing",
    { local: at(3, A), remote: at(2, AB), ancestor: { content: at(2, AB), proven: false } },
    { kind: "forked" },
  ],
  [
    "the higher holds all of the lower",
    { local: at(3, AB), remote: at(2, A) },
    { kind: "probably-newer", newer: "local" },
  ],
  [
    "the higher holds it under a new name",
    { local: at(2, A), remote: at(3, { "t.z": "1" }) },
    { kind: "probably-newer", newer: "remote" },
  ],
  [
    "the higher has another object at the address",
    { local: at(3, { "t.a": "9" }), remote: at(2, A) },
    { kind: "forked" },
  ],
  [
    "the lower removed something since a proven ancestor",
    { local: at(4, { ...AB, ...AC }), remote: at(3, A), ancestor: proven(at(2, AB)) },
    { kind: "forked" },
  ],
  [
    "the higher lacks an output",
    { local: at(3, AB), remote: stateOf(A, { serial: 2, outputs: { o: "v" } }) },
    { kind: "forked" },
  ],
  ["same serial, different content", { local: at(2, AB), remote: at(2, A) }, { kind: "same-serial" }],
  ["each has its own", { local: at(3, AB), remote: at(2, AC) }, { kind: "forked" }],
  ["different lineage, whatever the serials", { local: at(9, AB, "other"), remote: at(2, A) }, { kind: "unrelated" }],
  ["an empty lineage proves nothing", { local: at(9, AB, ""), remote: at(2, AC) }, { kind: "forked" }],
])("%s", (_, sides, verdict) => {
  expect(verdictOf(sides)).toEqual(verdict);
});
