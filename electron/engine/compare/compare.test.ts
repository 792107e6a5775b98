import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { startEngine } from "../../../e2e/support/engine.ts";
import { read, scratch, writeFiles } from "../../../e2e/support/scratch.ts";
import { FORMAT_3, idsOf, stateText } from "../../../e2e/support/states.ts";
import { comparableDocument } from "./sides.ts";

vi.mock("./sides.ts", { spy: true });

const at = (serial, specs, outputs) => stateText(specs, { serial, outputs });

async function root(state, files = {}) {
  const folder = join(scratch(), "r");
  writeFiles(folder, { "main.tf": "", "terraform.tfstate": state, ...files });
  const engine = await startEngine([folder]);
  const id = await engine.id("r / default");
  const compare = (name) => engine.api.compare({ state: id, local: { kind: "file", path: join(folder, name) } });
  return { folder, engine, api: engine.api, compare };
}

async function pulled() {
  const opened = await root(at(5, { "t.a": "a", "t.theirs": "t" }));
  await opened.compare("work");
  await opened.engine.apply({ kind: "pull" });
  return opened;
}

test("our record of a pull proves the ancestor, so a removal since is newer", async () => {
  const { folder, compare } = await pulled();
  writeFiles(folder, { work: at(6, { "t.a": "a" }) });
  expect(await compare("work")).toMatchObject({
    ancestor: { proven: true },
    verdict: { kind: "newer", newer: "local" },
  });
});

test.each([
  [
    "the file was seen to hold another fork",
    async ({ folder, compare }) => writeFiles(folder, { work: at(5, { "t.a": "a" }) }) && (await compare("work")),
  ],
  [
    "the file's own backup shows another fork",
    async ({ folder }) => writeFiles(folder, { "work.backup": at(5, { "t.a": "a" }) }),
  ],
  [
    "the state was rewritten at the same serial",
    async ({ folder }) => writeFiles(folder, { "terraform.tfstate": at(5, { "t.theirs": "t" }) }),
  ],
])("it proves nothing once %s", async (_, meddle) => {
  const opened = await pulled();
  await new Promise((resolve) => setTimeout(resolve, 20));
  await meddle(opened);
  writeFiles(opened.folder, { work: at(6, { "t.a": "a" }) });
  expect((await opened.compare("work")).verdict).toEqual({ kind: "forked" });
});

test("an errored.tfstate that is probably older still takes a merge, and an empty one is found", async () => {
  const password = (value) => ({ "t.a": { attributes: { id: "a", password: value } } });
  const { api, compare } = await root(at(7, password("old")), { "errored.tfstate": at(6, password("new")) });
  expect(await compare("errored.tfstate")).toMatchObject({ verdict: { kind: "probably-newer" }, canArchive: false });
  await expect(api.archiveLocal()).rejects.toThrow("Merge it first");
  expect(
    (await (await root(at(7, {}), { "errored.tfstate": at(8, {}) })).engine.view("r / default")).localSides,
  ).toHaveLength(1);
});

test("an edit keeps either side's secrets masked, is taken up again, survives leaving, and must be valid", async () => {
  const marked = {
    attributes: { id: "a", note: "remote-secret", size: 1 },
    sensitive_attributes: [[{ type: "get_attr", value: "note" }]],
  };
  const { folder, engine, api, compare } = await root(at(5, { "t.a": marked }, { o: "r" }), {
    other: at(5, { "t.a": { attributes: { id: "a", note: "local-secret", size: 2 } } }, { o: "l" }),
  });
  const [object, output] = (await compare("other")).entries.map(({ id }) => id);
  const edit = async (entry, from, to) =>
    api.decide({
      entries: [entry],
      decision: {
        choice: "edited",
        from: "local",
        json: (await api.entryJson({ entry, from: "local" })).replace(from, to),
      },
    });
  await edit(object, '"size": 2', '"size": 3');
  await edit(object, '"size": 3', '"size": 4');
  await expect(edit(output, '"l"', '["a"]')).rejects.toThrow('does not have its "type"');
  await edit(output, '"l"', '"e"');
  await api.closeComparison();
  expect((await compare("other")).entries).toMatchObject([{ result: "edited" }, { result: "edited" }]);
  await engine.apply({ kind: "merge" });
  expect(JSON.parse(read(folder, "terraform.tfstate")).resources[0].instances[0].attributes).toEqual({
    id: "a",
    note: "local-secret",
    size: 4,
  });
  expect(JSON.stringify(engine.sent)).not.toContain("-secret");
});

test("the review of a merge names the local object that is not kept", async () => {
  const { api, compare } = await root(at(5, { "t.a": "remote-id" }), {
    "errored.tfstate": at(5, { "t.a": "local-id" }),
  });
  const { entries } = await compare("errored.tfstate");
  expect(entries[0].explanation).toMatch(/local-id.*remote-id/);
  await api.decide({ entries: [entries[0].id], decision: { choice: "remote" } });
  expect((await api.review({ kind: "merge" })).notices).toEqual([
    expect.stringContaining("t.a of errored.tfstate is not kept"),
    "errored.tfstate is then archived.",
  ]);
});

test("the pre-0.9 cache is compared as an upgraded copy, merged and archived", async () => {
  const cache = JSON.stringify({ ...JSON.parse(FORMAT_3), remote: { type: "s3", config: {} } });
  const { folder, engine, compare } = await root(stateText({ "t.a": "a" }, { lineage: "old-lineage" }), {
    ".terraform/terraform.tfstate": cache,
  });
  expect(await compare(".terraform/terraform.tfstate")).toMatchObject({ verdict: { kind: "forked" } });
  expect((await engine.apply({ kind: "merge" })).lines.at(-1)).toContain("archived");
  expect(Object.keys(idsOf(read(folder, "terraform.tfstate")))).toEqual(
    expect.arrayContaining(["t.a", "null_resource.a[1]"]),
  );
});

test("a side that lists an address twice is compared only if both entries are the same", async () => {
  const twice = (first) => at(5, { "t.a[0]": first, "t.a[1]": "two" }).replace('"index_key": 1', '"index_key": 0');
  const { compare } = await root(at(6, { "t.a[0]": "two" }), { rivals: twice("one"), copies: twice("two") });
  await expect(compare("rivals")).rejects.toThrow("rivals lists different objects as t.a[0]");
  expect((await compare("copies")).entries).toEqual([]);
  await expect((await root(twice("one"), { work: at(6, { "t.a[0]": "two" }) })).compare("work")).rejects.toThrow(
    "r / default lists different objects",
  );
});

test("a comparison that ends late does not take the place of one that was begun after it", async () => {
  const folder = scratch({ "a.tfstate": stateText({ "t.a": "a" }) });
  const { api, id } = await startEngine([folder]);
  const state = await id("a.tfstate");
  // A file that has just been emptied is given time to settle.
  const files = scratch({ slow: "", quick: stateText({ "t.b": "b" }) });
  await Promise.allSettled(
    ["slow", "quick"].map((name) => api.compare({ state, local: { kind: "file", path: join(files, name) } })),
  );
  expect((await api.comparison()).names.local).toContain("quick");
});

/** Runs `ask`, and holds it up just before it has an answer. The function that is returned lets it end. */
async function heldUp(ask) {
  let release = () => {};
  const reached = new Promise((reach) =>
    vi.mocked(comparableDocument).mockImplementationOnce(async (_, { document }) => {
      await new Promise((resolve) => {
        release = () => resolve(undefined);
        reach(undefined);
      });
      return document;
    }),
  );
  const answer = ask();
  await reached;
  return () => {
    release();
    return answer;
  };
}

async function threeStates() {
  const engine = await startEngine([
    scratch(Object.fromEntries(["a", "b", "c"].map((name) => [`${name}.tfstate`, stateText({ [`t.${name}`]: name })]))),
  ]);
  const { api } = engine;
  const [state, b, c] = await Promise.all(["a", "b", "c"].map((name) => engine.id(`${name}.tfstate`)));
  const compare = (id) => api.compare({ state, local: { kind: "state", id } });
  const keepRemote = ({ entries }) =>
    api.decide({ entries: entries.map(({ id }) => id), decision: { choice: "remote" } });
  const results = async () => (await api.comparison()).entries.map(({ result }) => result);
  return { api, b, c, compare, keepRemote, results };
}

test("a change of ancestor that was given up is not shown over the next comparison", async () => {
  const { api, b, c, compare } = await threeStates();
  await compare(b);
  const end = await heldUp(() => api.chooseAncestor({ ancestor: "none", proven: false }));
  await compare(c);
  await expect(end()).rejects.toMatchObject({ code: "cancelled" });
});

test("a comparison that was cancelled and asked for again keeps the decisions that are made next", async () => {
  const { api, b, compare, keepRemote, results } = await threeStates();
  const end = await heldUp(() => compare(b));
  await api.closeComparison();
  await keepRemote(await compare(b));
  await end().catch(() => {});
  expect(await results()).toEqual(["remote", "remote"]);
});

test("a comparison that was cancelled leaves the decisions of the one before it", async () => {
  const { api, b, c, compare, keepRemote, results } = await threeStates();
  await keepRemote(await compare(b));
  const end = await heldUp(() => compare(c));
  await api.closeComparison();
  await end().catch(() => {});
  await compare(b);
  expect(await results()).toEqual(["remote", "remote"]);
});

test("a decision that is made between two refreshes outlives the later", async () => {
  const { api, b, compare, keepRemote, results } = await threeStates();
  await compare(b);
  const end = await heldUp(() => api.comparison());
  await keepRemote(await api.comparison());
  await end();
  expect(await results()).toEqual(["remote", "remote"]);
});
