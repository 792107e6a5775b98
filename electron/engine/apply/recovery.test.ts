// What can happen to the states between an interruption and its recovery.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { moveOf } from "../../../e2e/support/changes.ts";
import { startEngine } from "../../../e2e/support/engine.ts";
import { afterColleague, settle } from "../../../e2e/support/interruptions.ts";
import { read, scratch, writeFiles } from "../../../e2e/support/scratch.ts";
import { at, idsOf, PROVIDER, stateOf, stateText } from "../../../e2e/support/states.ts";
import { fail } from "../../../shared/failure.ts";
import { openVault } from "../data/vault.ts";
import { openFile } from "../stores/open-file.ts";
import { applyPlan } from "./apply.ts";
import { interruptedJournals } from "./journal.ts";
import { planProposal } from "./proposal.ts";

const [A, B] = ["a.tfstate", "b.tfstate"];
const FILES = { [A]: stateText({ "t.x": "x", "t.z": "a" }), [B]: stateText({ "t.z": "b" }) };

/** Leaves the journal of an Apply that got through this many writes. */
async function interrupted(writes, changesOf = (a, b) => [moveOf(a, "t.x", "t.x", b)]) {
  const [folder, home] = [scratch(FILES), scratch()];
  const states = await Promise.all([A, B].map((name) => openFile(join(folder, name))));
  const proposal = {
    title: "Changes",
    action: "Apply",
    states,
    changes: changesOf(...states.map(({ store }) => store.id)),
  };
  await expect(
    applyPlan(openVault(home), proposal, await planProposal(proposal, []), {
      progressed: ({ done }) => done === 2 + writes && fail("interrupted", "Stopped."),
    }),
  ).rejects.toThrow("Stopped.");
  const recover = async (direction) => (await settle((await startEngine([], home)).api, direction)).join("\n");
  return { folder, home, recover, ids: (name) => idsOf(read(folder, name)) };
}

test.each([
  ["finish", A, B],
  ["finish", B, B],
  ["roll-back", A, A],
  ["roll-back", B, A],
])("%s after a run has updated the copy in %s leaves the update, and no other copy, in %s", async (way, used, goal) => {
  const { folder, recover, ids } = await interrupted(1);
  writeFiles(folder, { [used]: afterColleague(read(folder, used), ["x"]) });
  expect(await recover(way)).toBe("");
  expect([A, B].filter((name) => ids(name)["t.x"])).toEqual([goal]);
  expect(read(folder, goal)).toContain("big x");
});

test.each([
  ["finish", "still tracked in b.tfstate, as t.y"],
  ["roll-back", "still tracked in a.tfstate, as t.x"],
])("the review of a %s does not call the spare copy untracked", async (kind, note) => {
  const { home } = await interrupted(1, (a, b) => [moveOf(a, "t.x", "t.y", b)]);
  const { api } = await startEngine([], home);
  const { states } = await api.review({ kind, journal: (await api.overview()).interrupted.journal });
  expect(states.flatMap(({ items }) => items)).toMatchObject([{ kind: "removed", note }]);
});

test("an object that is forgotten in both of its states is called untracked in each", async () => {
  const both = stateText({ "t.x": "x" });
  const folder = scratch({ [A]: both, [B]: both });
  const { api, id } = await startEngine([folder]);
  for (const name of [A, B]) {
    const state = await id(name);
    await api.load({ state });
    await api.stageForget({ state, targets: [at("t.x")] });
  }
  const { states } = await api.review({ kind: "staged" });
  expect(states.flatMap(({ items }) => items.map(({ note }) => note))).toEqual(
    Array(2).fill("goes on running, untracked"),
  );
});

test("where runs have updated both copies, both stay, and the review says so", async () => {
  const { folder, recover } = await interrupted(1);
  const updated = { [A]: afterColleague(read(folder, A), ["x"]), [B]: afterColleague(read(folder, B), ["x"]) };
  writeFiles(folder, updated);
  expect(await recover("finish")).toContain("t.x in a.tfstate is left as it is");
  expect([read(folder, A), read(folder, B)]).toEqual([updated[A], updated[B]]);
});

test("a run that only raised the serial is not taken for a torn write", async () => {
  const { folder, recover } = await interrupted(0);
  const raised = FILES[B].replace('"serial": 1', '"serial": 2');
  writeFiles(folder, { [B]: raised });
  expect([await recover("roll-back"), read(folder, B)]).toEqual(["", raised]);
});

test("a state that has been deleted does not block the other for ever", async () => {
  const { folder, home, recover } = await interrupted(1);
  rmSync(join(folder, B));
  await expect(recover("finish")).rejects.toThrow("b.tfstate can no longer be found. Roll back instead.");
  expect(await recover("roll-back")).toContain("b.tfstate can no longer be found");
  expect([read(folder, A), await interruptedJournals(openVault(home))]).toEqual([FILES[A], []]);
});

test("a fault that has come into a state since does not block the recovery", async () => {
  const { folder, recover, ids } = await interrupted(1);
  const [head, tail] = read(folder, A).split('"name": "z"');
  writeFiles(folder, { [A]: `${head}"name": "z"${tail.replace(JSON.stringify(PROVIDER), '"nonsense"')}` });
  await recover("finish");
  expect(ids(A)).toEqual({ "t.z": "a" });
});

test("a force push that had not begun is finished with its lineage", async () => {
  const document = stateOf({ "t.new": "new" }, { lineage: "another" });
  const { folder, recover, ids } = await interrupted(0, (state) => [{ kind: "replace", state, document }]);
  await recover("finish");
  expect([ids(A), JSON.parse(read(folder, A)).lineage]).toEqual([{ "t.new": "new" }, "another"]);
});

test("any number who look at once all find the interruption", async () => {
  const { home } = await interrupted(1);
  const found = await Promise.all(Array.from({ length: 20 }, () => interruptedJournals(openVault(home))));
  expect(found.map(({ length }) => length)).toEqual(Array(20).fill(1));
});
