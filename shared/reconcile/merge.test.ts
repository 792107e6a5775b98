import * as fc from "fast-check";
import { expect, test } from "vitest";
import { finalOf, planOf } from "../../e2e/support/changes.ts";
import { listed } from "../../e2e/support/clis.ts";
import { scratch } from "../../e2e/support/scratch.ts";
import { idsOf, PROVIDER, print, stateOf } from "../../e2e/support/states.ts";
import { parseAddress } from "../state/address.ts";
import { listAddresses } from "../state/listing.ts";
import { sameContent } from "./diff.ts";
import { mergeEntries } from "./merge.ts";
import { resolveMerge } from "./resolve.ts";
import { verdictOf } from "./verdict.ts";

const object = (id, size = 1) => ({ attributes: { id, size } });

/** `choose` answers each entry that needs a decision. The result is absent while any stays open. */
function merge(local, remote, ancestor, choose = () => undefined) {
  const entries = mergeEntries(local, remote, ancestor);
  const decisions = new Map(
    entries.filter((entry) => entry.needsConfirming && choose(entry)).map((entry) => [entry.id, choose(entry)]),
  );
  const { changes, undecided, clashing } = resolveMerge("r", remote, entries, decisions);
  const plan = planOf({ r: remote }, undecided.size > 0 ? [] : changes());
  expect([...plan.troubles.values(), ...plan.faults]).toEqual([]);
  const kinds = entries.map(({ address, kind, needsConfirming }) => `${address} ${kind}${needsConfirming ? "?" : ""}`);
  return { entries, kinds, clashing, result: undecided.size > 0 ? undefined : finalOf({ r: remote }, plan, "r") };
}

const threeWay = (base, local, remote, choose) =>
  merge(stateOf(local), stateOf(remote), { content: stateOf(base), proven: true }, choose);

test("one-sided changes merge by themselves", () => {
  const base = { "t.a": object("a"), "t.b": object("b"), "t.gone": "g" };
  const { kinds, result } = threeWay(
    base,
    { "t.a": object("a", 2), "t.b": object("b"), "t.l": "l" },
    { ...base, "t.b": object("b", 3), "t.r": "r" },
  );
  expect(kinds).toEqual(["t.a changed", "t.b changed", "t.gone removed", "t.l added", "t.r added"]);
  expect(sameContent(result, stateOf({ "t.a": object("a", 2), "t.b": object("b", 3), "t.l": "l", "t.r": "r" }))).toBe(
    true,
  );
});

test("under a guess, additions merge, while removals and differing values wait", () => {
  const base = { "t.a": object("a"), "t.gone": "g" };
  const sides = [
    stateOf({ "t.a": object("a", 2), "t.l": "l" }),
    stateOf(base),
    { content: stateOf(base), proven: false },
  ];
  expect(merge(...sides)).toMatchObject({ kinds: ["t.a changed?", "t.gone removed?", "t.l added"], result: undefined });
  expect(idsOf(merge(...sides, () => ({ choice: "suggested" })).result)).toEqual({ "t.a": "a", "t.l": "l" });
});

test("with no ancestor, what only one side has is kept", () => {
  const { kinds, result } = merge(stateOf({ "t.l": "l" }, { outputs: { o: "v" } }), stateOf({ "t.r": "r" }));
  expect(kinds).toEqual(["t.l only", "t.r only", "output.o only"]);
  expect([idsOf(result), [...result.outputs.keys()]]).toEqual([{ "t.l": "l", "t.r": "r" }, ["o"]]);
});

test("a rename on one side and a change on the other both survive, as one object", () => {
  const { result } = threeWay({ "t.a": object("a") }, { 'module.m.t.z["k"]': object("a") }, { "t.a": object("a", 2) });
  expect(sameContent(result, stateOf({ 'module.m.t.z["k"]': object("a", 2) }))).toBe(true);
});

test("an object that one side deposed is followed", () => {
  const local = { "t.a": "new", "t.a (deposed 0000000a)": "old" };
  expect(idsOf(threeWay({ "t.a": "old" }, local, { "t.a": "old" }).result)).toEqual(local);
});

test.each([
  ["both-changed", { "t.a": object("a", 2) }, { "t.a": object("a", 3) }],
  ["changed-removed", { "t.a": object("a", 2) }, {}],
  ["changed-removed", {}, { "t.z": object("a") }],
  ["two-objects", { "t.a": object("l") }, { "t.a": object("r") }],
  ["two-addresses", { "t.l": object("a") }, { "t.r": object("a") }],
])("%s needs a decision, and either side can be chosen", (kind, local, remote) => {
  const base = { "t.a": object("a") };
  expect(threeWay(base, local, remote)).toMatchObject({ entries: [{ kind }], result: undefined });
  expect(sameContent(threeWay(base, local, remote, () => ({ choice: "local" })).result, stateOf(local))).toBe(true);
  expect(sameContent(threeWay(base, local, remote, () => ({ choice: "remote" })).result, stateOf(remote))).toBe(true);
});

test("two objects at one address can both be kept", () => {
  const both = () => ({ choice: "both", rename: { side: "remote", to: parseAddress("t.a_2") } });
  expect(idsOf(threeWay({}, { "t.a": "l" }, { "t.a": "r" }, both).result)).toEqual({ "t.a": "l", "t.a_2": "r" });
});

test("a rename onto an address that the other side has filled is a clash", () => {
  const { clashing, result } = threeWay({ "t.a": "a" }, { "t.z": "a" }, { "t.a": "a", "t.z": "other" });
  expect([clashing.size, result]).toEqual([2, undefined]);
});

const ADDRESSES = ["t.a", "t.b", "t.k[0]", "t.k[1]", "module.m.t.a", "t.a (deposed 0000000a)", "t.c", "t.d"];
const address = fc.constantFrom(...ADDRESSES);
const edits = fc.array(fc.tuple(fc.constantFrom("create", "remove", "change", "rename"), address, address), {
  maxLength: 4,
});

function fork(base, side, steps) {
  const specs = { ...base };
  for (const [step, [verb, at, to]] of steps.entries()) {
    if (verb === "create") specs[at] = object(`${side}${step}`);
    if (verb === "change" && specs[at]) specs[at] = object(specs[at].attributes.id, side);
    if (verb === "rename" && specs[at] && !specs[to]) specs[to] = specs[at];
    else if (verb !== "remove") continue;
    delete specs[at];
  }
  return specs;
}

const anyFork = fc
  .tuple(fc.subarray(ADDRESSES), edits, edits, fc.constantFrom("proven", "guessed", "none"))
  .map(([present, left, right, trust]) => {
    const base = Object.fromEntries(present.map((at) => [at, object(`base ${at}`)]));
    const ancestor = trust === "none" ? undefined : { content: stateOf(base), proven: trust === "proven" };
    return {
      base: stateOf(base),
      local: stateOf(fork(base, "l", left)),
      remote: stateOf(fork(base, "r", right)),
      ancestor,
    };
  });
const ids = (document) => Object.values(idsOf(document));

test("nothing is lost without a decision, unless a proven ancestor shows that a side removed it, and nothing is doubled", () => {
  fc.assert(
    fc.property(anyFork, ({ base, local, remote, ancestor }) => {
      const { result } = merge(local, remote, ancestor);
      fc.pre(result !== undefined);
      const removed = (id) =>
        ancestor?.proven && ids(base).includes(id) && !(ids(local).includes(id) && ids(remote).includes(id));
      expect(ids(result).sort()).toEqual(
        [...new Set([...ids(local), ...ids(remote)])].filter((id) => !removed(id)).sort(),
      );
    }),
    { numRuns: 1500 },
  );
});

test("swapping sides gives the same objects", () => {
  fc.assert(
    fc.property(anyFork, ({ local, remote, ancestor }) => {
      const one = merge(local, remote, ancestor, () => ({ choice: "local" })).result;
      const other = merge(remote, local, ancestor, () => ({ choice: "remote" })).result;
      expect(one && other ? sameContent(one, other) : one === other).toBe(true);
    }),
    { numRuns: 1000 },
  );
});

test("merging a state with itself changes nothing, and with its proven ancestor gives that state", () => {
  fc.assert(
    fc.property(anyFork, ({ base, local, ancestor }) => {
      const { entries, result } = merge(local, local, ancestor);
      expect(entries).toEqual([]);
      expect(result).toBe(local);
      expect(sameContent(merge(local, base, { content: base, proven: true }).result, local)).toBe(true);
    }),
    { numRuns: 500 },
  );
});

test("real terraform loads every result", async () => {
  await fc.assert(
    fc.asyncProperty(anyFork, fc.constantFrom("local", "remote"), async ({ local, remote, ancestor }, choice) => {
      const { result } = merge(local, remote, ancestor, () => ({ choice }));
      fc.pre(result !== undefined);
      expect(await listed("terraform", scratch({ "terraform.tfstate": print(result) }))).toEqual(listAddresses(result));
    }),
    { numRuns: 30 },
  );
});

test("a renamed object is followed when only one side records its identity", () => {
  const attributes = { id: "a", arn: "arn:a" };
  const { kinds } = merge(
    stateOf({ "t.new": { attributes, identity: { name: "a" } } }),
    stateOf({ "t.old": { attributes } }),
  );
  expect(kinds).toEqual(["t.old two-addresses?"]);
});

test("one ID under two provider configurations can be kept as two objects", () => {
  const west = { ...object("app"), resourceProvider: `${PROVIDER}.west` };
  const [local, remote] = [stateOf({ "t.east": object("app") }, { serial: 2 }), stateOf({ "t.west": west })];
  expect(verdictOf({ local, remote })).toEqual({ kind: "forked" });
  expect(Object.keys(idsOf(merge(local, remote, undefined, () => ({ choice: "both" })).result))).toEqual([
    "t.east",
    "t.west",
  ]);
});

test("a choice about one half of an object does not undo a one-sided change to the other", () => {
  const base = { "t.a": object("a") };
  const keeps = (local, remote, choice, expected) =>
    expect(sameContent(threeWay(base, local, remote, () => ({ choice })).result, stateOf(expected))).toBe(true);
  keeps({ "t.l": object("a") }, { "t.r": object("a", 2) }, "local", { "t.l": object("a", 2) });
  keeps({ "t.l": object("a", 3) }, { "t.a": object("a", 2) }, "remote", { "t.l": object("a", 2) });
});

test("what the remote loses during the merge is asked about, not put back", () => {
  const both = stateOf({ "t.a": "a" }, { outputs: { o: "v" } });
  expect(mergeEntries(both, stateOf({}), undefined, both)).toMatchObject([
    { kind: "removed", needsConfirming: true },
    { kind: "removed", needsConfirming: true },
  ]);
});
