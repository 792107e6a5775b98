import { readdirSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startEngine } from "../../../e2e/support/engine.ts";
import { read, scratch, writeFiles } from "../../../e2e/support/scratch.ts";
import { at, idsOf, stateText } from "../../../e2e/support/states.ts";
import { openVault } from "../data/vault.ts";
import { addRecord, readRecords } from "./records.ts";
import { KEPT, pruneHistory } from "./retention.ts";
import { readSnapshot, snapshotFolder, storeSnapshot } from "./snapshots.ts";

async function moved() {
  const folder = scratch({ "a.tfstate": stateText({ "t.a": "a", "t.b": "b" }), "b.tfstate": stateText({}) });
  const engine = await startEngine([folder]);
  const [a, b] = [await engine.id("a.tfstate"), await engine.id("b.tfstate")];
  await engine.api.stageMove({ state: a, toState: b, targets: [at("t.a"), at("t.b")] });
  await engine.apply();
  return {
    folder,
    engine,
    api: engine.api,
    a,
    b,
    ids: () => ["a.tfstate", "b.tfstate"].map((name) => idsOf(read(folder, name))),
  };
}

test("a timeline joins our snapshots and Terraform's backups, with counts, diffs and export", async () => {
  const { folder, api, a } = await moved();
  writeFiles(folder, {
    "a.tfstate.backup": read(folder, "a.tfstate"),
    "a.tfstate": stateText({ "t.n": "n" }, { serial: 3 }),
  });
  await api.load({ state: a, again: true });
  const timeline = (await api.timeline({ state: a })).entries;
  expect(timeline.map(({ source }) => source)).toEqual([
    "current",
    "a.tfstate.backup",
    "written by Statecraft",
    "backup",
  ]);
  const [now, , written, before] = timeline.map(({ version }) => version);
  expect(await api.versionSummary({ version: written, previous: before })).toEqual({
    serial: 2,
    instances: 0,
    tally: { added: 0, changed: 0, removed: 2 },
  });
  expect(
    (await api.diffVersions({ state: a, from: before, to: now })).items.map(
      ({ kind, address }) => `${kind} ${address}`,
    ),
  ).toEqual(["removed t.a", "removed t.b", "added t.n"]);

  const path = join(folder, "export");
  await api.exportVersion({ version: before, path });
  expect([idsOf(read(path)), statSync(path).mode]).toEqual([{ "t.a": "a", "t.b": "b" }, 0o100600]);
  await expect(api.exportVersion({ version: before, path })).rejects.toThrow("never overwrites");
});

test("a revert undoes a move in both states, and keeps later work", async () => {
  const { folder, engine, api, a, ids } = await moved();
  writeFiles(folder, { "b.tfstate": stateText({ "t.a": "a", "t.b": "replaced", "t.later": "l" }, { serial: 3 }) });
  const [{ apply }] = (await api.timeline({ state: a })).entries;
  expect((await api.revert({ apply })).leftAlone).toEqual(["t.b in a.tfstate", "t.b in b.tfstate"]);
  await engine.apply();
  expect(ids()).toEqual([{ "t.a": "a" }, { "t.b": "replaced", "t.later": "l" }]);
});

test("a revert that later work rules out names a few of the objects, and counts the rest", async () => {
  const { folder, engine, api, a, b } = await moved();
  writeFiles(folder, { "b.tfstate": stateText({ "t.a": "a", "t.b": "b", "t.c": "c" }, { serial: 3 }) });
  await api.load({ state: b, again: true });
  await api.stageMove({ state: b, toState: a, targets: [at("t.a"), at("t.b"), at("t.c")] });
  await engine.apply();
  writeFiles(folder, { "a.tfstate": stateText({ "t.a": "x", "t.b": "y", "t.c": "z" }, { serial: 9 }) });
  const [{ apply }] = (await api.timeline({ state: b })).entries;
  await expect(api.revert({ apply })).rejects.toThrow(/later work on ([^,]+, ){3}[^,]+ and 2 others\.$/);
});

test("a restore is staged, whole or in part, names what it would untrack, and takes a new serial", async () => {
  const { folder, engine, api, a, ids } = await moved();
  writeFiles(folder, { "a.tfstate": stateText({ "t.renamed": "a", "t.run": "r" }, { serial: 3 }) });
  const { version } = (await api.timeline({ state: a })).entries.at(-1);
  expect(await api.restore({ state: a, version, addresses: ["t.a"] })).toEqual({ untracked: [] });
  await engine.apply();
  expect(ids()[0]).toEqual({ "t.a": "a", "t.run": "r" });
  expect(await api.restore({ state: a, version })).toEqual({ untracked: ["t.run"] });
  await engine.apply();
  expect([ids()[0], JSON.parse(read(folder, "a.tfstate")).serial]).toEqual([{ "t.a": "a", "t.b": "b" }, 5]);
});

test("one resource is followed through time, across a rename", async () => {
  const { engine, api, b } = await moved();
  await api.stageMove({ state: b, toState: b, targets: [at("t.a")], module: "module.m" });
  await engine.apply();
  await api.stageTaint({ state: b, targets: [at("module.m")], tainted: true });
  await engine.apply();
  const { items, entries } = await api.follow({ state: b, target: at("module.m.t.a") });
  expect(items.map(({ kind, item }) => `${kind}: ${entries[item].title}`)).toEqual([
    "changed: Taint module.m.t.a",
    "renamed: Move t.a into module.m",
    "added: Move 2 resources to b.tfstate",
  ]);
});

test("snapshots are stored once, by two processes at a time, and reading never pushes out a backup", async () => {
  const home = scratch();
  const [vault, other] = [openVault(home), openVault(home)];
  const [backup, again] = await Promise.all([vault, other].map((each) => storeSnapshot(each, [Buffer.from("backup")])));
  expect(again).toBe(backup);
  await addRecord(vault, "s", { reason: "backup", snapshot: backup, title: "" });
  for (let read = 0; read < KEPT.read + 5; read++)
    await addRecord(other, "s", { reason: "read", snapshot: await storeSnapshot(other, [Buffer.from(`${read}`)]) });
  for (const name of readdirSync(snapshotFolder(vault))) utimesSync(join(snapshotFolder(vault), name), 0, 0);
  await pruneHistory(vault, "s");
  expect([(await readRecords(vault, "s")).length, readdirSync(snapshotFolder(vault)).length]).toEqual([
    KEPT.read + 1,
    KEPT.read + 1,
  ]);
  expect(String(await readSnapshot(vault, backup))).toBe("backup");
});

test.each([
  ["renamed", { "t.other": "a", "t.b": "b" }, [{ "t.b": "b" }, { "t.other": "a" }]],
  ["destroyed", { "t.b": "b" }, [{ "t.b": "b" }, {}]],
  ["updated", { "t.a": { attributes: { id: "a", size: 2 } }, "t.b": "b" }, [{ "t.a": "a", "t.b": "b" }, {}]],
])("reverting a move whose object has since been %s neither doubles nor revives it", async (how, since, expected) => {
  const { folder, engine, api, a, ids } = await moved();
  writeFiles(folder, { "b.tfstate": stateText(since, { serial: 3 }) });
  await api.revert({ apply: (await api.timeline({ state: a })).entries[0].apply });
  expect(
    (await api.review({ kind: "staged" })).states.flatMap(({ items }) => items.map(({ kind }) => kind)),
  ).not.toContain("removed");
  await engine.apply();
  expect(ids()).toEqual(expected);
  expect(read(folder, "a.tfstate").includes('"size": 2')).toBe(how === "updated");
});

test("restoring what has moved to another state says that it would be tracked twice", async () => {
  const { api, a } = await moved();
  await api.restore({
    state: a,
    version: (await api.timeline({ state: a })).entries.at(-1).version,
    addresses: ["t.a"],
  });
  expect((await api.review({ kind: "staged" })).notices).toEqual([
    expect.stringContaining("t.a is also tracked in b.tfstate"),
  ]);
});

test("a version that lists two objects at one address is not restored or reverted to with only one of them", async () => {
  const twice = stateText({ "t.a[0]": "one", "t.a[1]": "two", "t.b": "b" }).replace('"index_key": 1', '"index_key": 0');
  const folder = scratch({ "a.tfstate": twice });
  const { api, id, apply } = await startEngine([folder]);
  const state = await id("a.tfstate");
  await api.stageForget({ state, targets: [at("t.a", "resource"), at("t.b")] });
  await apply();

  const { entries } = await api.timeline({ state, pages: 1 });
  const version = { kind: "file", path: join(scratch({ twice }), "twice") };
  const refusal = "lists different objects as t.a[0]";
  await expect(api.revert({ apply: entries.find((entry) => entry.apply).apply })).rejects.toThrow(refusal);
  await expect(api.restore({ state, version })).rejects.toThrow(refusal);
  await expect(api.restore({ state, version, addresses: ["t.a[0]"] })).rejects.toThrow(refusal);
  await api.restore({ state, version, addresses: ["t.b"] });
  await apply();
  expect(idsOf(read(folder, "a.tfstate"))).toEqual({ "t.b": "b" });
});
