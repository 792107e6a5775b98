import { chmodSync, existsSync, lstatSync, readdirSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { moveOf } from "../../../e2e/support/changes.ts";
import { CLIS, dataResources, holdLock, initAndApply, listed, runCli } from "../../../e2e/support/clis.ts";
import { startEngine } from "../../../e2e/support/engine.ts";
import { backupsIn, contentsOf, read, scratch, writeFiles } from "../../../e2e/support/scratch.ts";
import { at, FORMAT_3, idsOf, PROVIDER, stateText } from "../../../e2e/support/states.ts";
import { localFileStore } from "../stores/local-file.ts";

const A = stateText({ "t.a": { attributes: { id: "a", password: "planted-secret" } }, "t.b": "b" });
const B = stateText({ "t.c": "c" }, { lineage: "lineage-2" });

async function twoStates(files = {}) {
  const folder = scratch({ "a.tfstate": A, "b.tfstate": B, ...files });
  const engine = await startEngine([folder]);
  const [a, b] = [await engine.id("a.tfstate"), await engine.id("b.tfstate")];
  const move = (address) => engine.api.stageMove({ state: a, toState: b, targets: [at(address)] });
  return { folder, engine, api: engine.api, a, b, move, ids: (name) => idsOf(read(folder, name)) };
}

test("a move is written in place, after owner-only backups, and no secret is left or sent in the clear", async () => {
  const { folder, engine, move, ids } = await twoStates();
  chmodSync(join(folder, "a.tfstate"), 0o640);
  const { ino } = statSync(join(folder, "a.tfstate"));
  await move("t.a");
  const review = await engine.api.review({ kind: "staged" });
  await engine.api.itemDiff({ listing: review.id, item: 0 });
  expect(contentsOf(folder)).toEqual({ "a.tfstate": A, "b.tfstate": B });
  await engine.apply();

  expect([ids("a.tfstate"), ids("b.tfstate")]).toEqual([{ "t.b": "b" }, { "t.a": "a", "t.c": "c" }]);
  expect(statSync(join(folder, "a.tfstate"))).toMatchObject({ ino, mode: 0o100640 });
  expect(backupsIn(folder).map((path) => [read(path), statSync(path).mode])).toEqual([
    [A, 0o100600],
    [B, 0o100600],
  ]);
  expect(readdirSync(folder)).toHaveLength(4);
  expect(JSON.stringify([contentsOf(engine.home), engine.sent])).not.toContain("planted-secret");
});

test("backups made in one second do not overwrite each other, and a link stays a link", async () => {
  const folder = scratch({ "real/state": A });
  symlinkSync("real/state", join(folder, "a.tfstate"));
  const engine = await startEngine([folder]);
  const state = await engine.id("a.tfstate");
  for (const tainted of [true, false, true]) {
    await engine.api.stageTaint({ state, targets: [at("t.b")], tainted });
    await engine.apply();
  }
  expect(backupsIn(folder).map((path) => JSON.parse(read(path)).serial)).toEqual([1, 2, 3]);
  expect(lstatSync(join(folder, "a.tfstate")).isSymbolicLink()).toBe(true);
  expect(read(folder, "real/state")).toContain("tainted");
});

test("a state that changed after the review is not written; the move is replayed and carries the new content", async () => {
  const { folder, engine, api, move } = await twoStates();
  await move("t.b");
  const { id } = await api.review({ kind: "staged" });
  writeFiles(folder, {
    "a.tfstate": stateText({ "t.b": { attributes: { id: "b", size: 2 } }, "t.new": "n" }, { serial: 2 }),
  });
  await expect(api.apply({ review: id })).rejects.toMatchObject({ code: "changed" });
  expect(read(folder, "b.tfstate")).toBe(B);
  await engine.apply();
  expect(idsOf(read(folder, "a.tfstate"))).toEqual({ "t.new": "n" });
  expect(read(folder, "b.tfstate")).toContain('"size": 2');
});

test("a Forget whose target changed, and a move whose target was replaced, are asked about again", async () => {
  const { folder, engine, api, a, move, ids } = await twoStates();
  await api.stageForget({ state: a, targets: [at("t.a")] });
  await move("t.b");
  writeFiles(folder, { "a.tfstate": stateText({ "t.a": "a", "t.b": "another" }, { serial: 2 }) });
  expect((await api.review({ kind: "staged" })).troubles).toMatchObject([
    { step: 0, canKeep: true },
    { step: 1, canKeep: true },
  ]);
  await expect(engine.apply()).rejects.toThrow("has changed since");
  await api.settleTrouble({ step: 1, keep: true });
  await api.settleTrouble({ step: 0, keep: false });
  await engine.apply();
  expect([ids("a.tfstate"), ids("b.tfstate")]).toEqual([{ "t.a": "a" }, { "t.b": "another", "t.c": "c" }]);
});

test("a deleted file is not recreated from a stale view", async () => {
  const { folder, api, move } = await twoStates();
  await move("t.b");
  const { id } = await api.review({ kind: "staged" });
  rmSync(join(folder, "a.tfstate"));
  await expect(api.apply({ review: id })).rejects.toMatchObject({ code: "changed" });
  expect(contentsOf(folder)).toEqual({ "b.tfstate": B });
});

test("staged changes, with undo and redo, survive a restart", async () => {
  const { engine, api, move, ids } = await twoStates();
  await move("t.a");
  await move("t.b");
  await api.discard();
  await api.redo();
  const restarted = await startEngine([], engine.home);
  expect((await restarted.api.overview()).staged.steps).toEqual(["Move t.a to b.tfstate"]);
  await restarted.apply();
  expect(ids("a.tfstate")).toEqual({ "t.b": "b" });
  expect((await (await startEngine([], engine.home)).api.overview()).staged.steps).toEqual([]);
});

test("a read-only state takes no changes, even ones staged before it was marked", async () => {
  const { engine, api, b, move } = await twoStates();
  await move("t.a");
  await api.setReadOnly({ state: b, readOnly: true });
  await expect(move("t.b")).rejects.toThrow("read-only");
  await expect(engine.apply()).rejects.toThrow("read-only");
});

test("nothing is written that Terraform would drop, until the fault is mended", async () => {
  const { engine, api, a, move } = await twoStates({ "a.tfstate": A.replace(JSON.stringify(PROVIDER), '"nonsense"') });
  await move("t.b");
  await expect(engine.apply()).rejects.toThrow("silently drop");
  await api.stageForget({ state: a, targets: [at("t.a")] });
  await engine.apply();
});

test("an edit keeps masked values, and is checked as Terraform would check it", async () => {
  const { folder, engine, api, a } = await twoStates();
  const { text, basis } = await api.json({ state: a, target: at("t.a"), form: "editable" });
  const edit = (from, to) => api.stageEdit({ state: a, target: at("t.a"), basis, json: text.replace(from, to) });
  await expect(edit('"id": "a",', '"id": "a"')).rejects.toThrow("line 5");
  await expect(edit("{", '{"private": "not base64",')).rejects.toThrow("base64");
  await expect(edit("{", '{"dependencies": ["t.b[0]"],')).rejects.toThrow("without keys");
  await expect(edit("{", '{"index_key": 1,')).rejects.toThrow("Rename");
  await edit('"id": "a"', '"id": "z"');
  await engine.apply();
  expect(read(folder, "a.tfstate")).toBe(A.replace('"id": "a"', '"id": "z"').replace('"serial": 1', '"serial": 2'));
});

test("without its key, nothing is written and no new key is made", async () => {
  const { folder, engine, move } = await twoStates();
  await move("t.a");
  await engine.apply();
  rmSync(join(engine.home, "key.json"));
  const restarted = await startEngine([folder], engine.home);
  await restarted.api.stageForget({ state: await restarted.id("a.tfstate"), targets: [at("t.b")] });
  await expect(restarted.apply()).rejects.toMatchObject({ code: "key-unavailable" });
  expect(existsSync(join(engine.home, "key.json"))).toBe(false);
  expect(idsOf(read(folder, "a.tfstate"))).toEqual({ "t.b": "b" });
});

test("an old format is read-only until the real CLI has upgraded it", async () => {
  const { folder, engine, api, a } = await twoStates({ "a.tfstate": FORMAT_3 });
  await expect(api.stageForget({ state: a, targets: [at("module.m")] })).rejects.toThrow("until it is upgraded");
  await engine.apply({ kind: "upgrade", state: a });
  expect(JSON.parse(read(folder, "a.tfstate"))).toMatchObject({ version: 4, serial: 10, lineage: "old-lineage" });
  expect(read(backupsIn(folder)[0])).toBe(FORMAT_3);
  await api.stageForget({ state: a, targets: [at("module.m")] });
  await engine.apply();
  expect(await runCli("terraform", folder, "state", "list", "-state=a.tfstate")).toBe(
    "data.null_data_source.d\nnull_resource.a[0]\nnull_resource.a[1]",
  );
});

describe.each(CLIS)("with real %s", (cli) => {
  test("its lock stops us, and we say who holds it", async () => {
    const root = scratch({ "main.tf": dataResources("a") });
    await initAndApply(cli, root);
    const engine = await startEngine([root]);
    const [{ id: state }] = Object.values((await engine.api.overview()).states);
    await engine.api.load({ state });
    await engine.api.stageForget({ state, targets: [at("terraform_data.a")] });
    const release = await holdLock(cli, root);
    await expect(engine.apply()).rejects.toMatchObject({
      code: "locked",
      lock: { operation: "OperationTypeApply", who: expect.stringContaining("@") },
    });
    await release();
    await engine.apply();
    expect(await listed(cli, root)).toEqual([]);
  });

  test("a run that waits for our lock sees our write, and its own is not lost", async () => {
    const root = scratch({ "main.tf": dataResources("a") });
    await initAndApply(cli, root);
    writeFiles(root, { "main.tf": dataResources("a", "b") });
    const store = await localFileStore(join(root, "terraform.tfstate"));
    const reading = await store.read();
    const transaction = await store.begin(reading);
    await expect(runCli(cli, root, "plan")).rejects.toThrow("Statecraft");
    const waiting = runCli(cli, root, "apply", "-auto-approve", "-lock-timeout=30s");
    await new Promise((resolve) => setTimeout(resolve, 700));
    await transaction.write({ ...reading.document, serial: 50 });
    await transaction.end();
    await waiting;
    expect(await listed(cli, root)).toEqual(["terraform_data.a", "terraform_data.b"]);
    expect(JSON.parse(read(root, "terraform.tfstate")).serial).toBeGreaterThan(50);
  });
});

describe("killed in the middle of a swap", () => {
  const BEFORE = [{ "t.x": "a" }, { "t.x": "b" }];
  const AFTER = BEFORE.toReversed();

  async function crashAt(step) {
    const folder = scratch({ "a.tfstate": stateText(BEFORE[0]), "b.tfstate": stateText(BEFORE[1]) });
    const files = ["a.tfstate", "b.tfstate"].map((name) => join(folder, name));
    const [a, b] = files.map((file) => `file:${file}`);
    const changes = [moveOf(a, "t.x", "t.spare", b), moveOf(b, "t.x", "t.x", a), moveOf(b, "t.spare", "t.x")];
    const home = scratch();
    const { signal } = await execa(
      process.execPath,
      ["e2e/support/crash.ts", JSON.stringify({ home, files, changes, step })],
      { reject: false },
    );
    expect(signal).toBe("SIGKILL");
    return { home, files, ids: () => files.map((file) => idsOf(read(file))) };
  }

  async function recover(home, kind) {
    const engine = await startEngine([], home);
    const { journal } = (await engine.api.overview()).interrupted;
    await expect(engine.api.stageForget({ state: await engine.id("a.tfstate"), targets: [at("t.x")] })).rejects.toThrow(
      "interrupted",
    );
    await engine.apply({ kind, journal });
    expect((await engine.api.overview()).interrupted).toBeUndefined();
  }

  test.each(
    [2, 3, 4].flatMap((step) => [
      [step, "finish"],
      [step, "roll-back"],
    ]),
  )("before step %i, the next start can %s", async (step, kind) => {
    const { home, ids } = await crashAt(step);
    expect(new Set(ids().flatMap(Object.values))).toEqual(new Set(["a", "b"]));
    await recover(home, kind);
    expect(ids()).toEqual(kind === "finish" ? AFTER : BEFORE);
  });

  test("a colleague's later write survives the recovery", async () => {
    const { home, files, ids } = await crashAt(3);
    writeFileSync(files[1], stateText({ ...BEFORE[1], "t.theirs": "c" }, { serial: 2 }));
    await recover(home, "finish");
    expect(ids()).toEqual([AFTER[0], { ...AFTER[1], "t.theirs": "c" }]);
  });

  test.each(["finish", "roll-back"])("a file torn in mid-write is rebuilt on %s", async (kind) => {
    const written = read((await crashAt(3)).files[0]);
    const { home, files, ids } = await crashAt(2);
    writeFileSync(files[0], written.slice(0, -60), { flag: "r+" });
    expect(ids).toThrow("cut off");
    const engine = await startEngine([], home);
    await engine.apply({ kind, journal: (await engine.api.overview()).interrupted.journal });
    expect(ids()).toEqual(kind === "finish" ? AFTER : BEFORE);
  });
});

test("an edit is refused if its masks would now stand for other values", async () => {
  const { folder, api, a } = await twoStates({
    "a.tfstate": stateText({ "t.a": { attributes: { name: "plain-value", password: "p" } } }),
  });
  const { text, basis } = await api.json({ state: a, target: at("t.a"), form: "editable" });
  const outputs = { o: { value: "plain-value", type: "string", sensitive: true } };
  writeFiles(folder, {
    "a.tfstate": stateText({ "t.a": { attributes: { name: "plain-value", password: "p" } } }, { outputs }),
  });
  await api.load({ state: a, again: true });
  await expect(
    api.stageEdit({ state: a, target: at("t.a"), basis, json: text.replace("name", "other") }),
  ).rejects.toThrow("changed since you opened it");
});

test("a staged edit does not undo a provider that was replaced meanwhile", async () => {
  const { folder, api, a } = await twoStates();
  const { text, basis } = await api.json({ state: a, target: at("t.b"), form: "editable" });
  await api.stageEdit({ state: a, target: at("t.b"), basis, json: text.replace('"b"', '"z"') });
  writeFiles(folder, { "a.tfstate": A.replaceAll("hashicorp", "acme") });
  expect((await api.review({ kind: "staged" })).troubles).toHaveLength(1);
});

test("the review says when a moved copy of a secret would no longer be masked", async () => {
  const outputs = { o: { value: "copied-secret", type: "string", sensitive: true } };
  const { api, move } = await twoStates({
    "a.tfstate": stateText({ "t.a": { attributes: { note: "copied-secret" } } }, { outputs }),
  });
  await move("t.a");
  expect((await api.review({ kind: "staged" })).notices).toEqual([
    expect.stringContaining("t.a holds a copy of a secret"),
  ]);
});
