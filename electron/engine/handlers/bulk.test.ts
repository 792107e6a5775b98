import { expect, test, vi } from "vitest";
import { startEngine } from "../../../e2e/support/engine.ts";
import { read, scratch } from "../../../e2e/support/scratch.ts";
import { at, idsOf, PROVIDER, stateText } from "../../../e2e/support/states.ts";
import { numbered } from "../../../shared/changes/destination.ts";

vi.mock("../../../shared/changes/destination.ts", { spy: true });

async function root(specs, files = {}) {
  const folder = scratch({ "r/main.tf": "", "r/terraform.tfstate": stateText(specs), ...files });
  const engine = await startEngine([folder]);
  return { folder, engine, api: engine.api, state: await engine.id("r / default") };
}

test("a pattern previews its moves and flags clashes", async () => {
  const { api, state } = await root({
    "t.web_a": "1",
    "t.web_b[0]": "2",
    "t.db": "3",
    "module.web.t.a": "4",
    "module.old_1.t.x": "5",
  });
  const preview = (from, to) => api.previewBulk({ kind: "pattern", state, toState: state, from, to });
  expect(await preview("t.web_*", "module.web.t.$1")).toMatchObject({
    pairs: [["t.web_b[0]", "module.web.t.b[0]"]],
    obstacles: [{ address: "t.web_a" }],
  });
  expect((await preview("module.*_1", "module.${1}2")).pairs).toEqual([["module.old_1", "module.old2"]]);
  expect((await preview("t.*_b", "t.$1")).pairs).toEqual([["t.web_b", "t.web"]]);
  await expect(preview("t.*", "t.$2")).rejects.toThrow("$2 has no *");
});

test("count becomes for_each by an attribute that is no secret", async () => {
  const member = (name) => ({ attributes: { id: `id-${name}`, zone: "same", password: name, tags: { Name: name } } });
  const { folder, engine, api, state } = await root({ "t.a[0]": member("web"), "t.a[1]": member('d"b') });
  const target = at("t.a", "resource");
  expect(await api.keyAttributes({ state, target })).toEqual(["tags.Name", "id", "zone"]);
  expect((await api.stageBulk({ kind: "rekey", state, target, attribute: "zone" })).obstacles).toHaveLength(1);
  await api.stageBulk({ kind: "rekey", state, target, attribute: "tags.Name" });
  await engine.apply();
  expect(idsOf(read(folder, "r/terraform.tfstate"))).toEqual({ 't.a["web"]': "id-web", 't.a["d\\"b"]': 'id-d"b' });
});

test("a changeset is repeated in another workspace, which says what it lacks", async () => {
  const { folder, engine, api, state } = await root(
    { "t.a": "1", "t.b": "2" },
    { "r/terraform.tfstate.d/blue/terraform.tfstate": stateText({ "t.a": "blue" }) },
  );
  await api.stageMove({ state, toState: state, targets: [at("t.a"), at("t.b")], module: "module.m" });
  expect(await api.otherWorkspaces()).toEqual(["blue"]);
  expect((await api.repeatChanges({ workspaces: ["blue"] })).skipped).toEqual([
    expect.stringContaining("moving t.b is skipped"),
  ]);
  await engine.apply();
  expect(idsOf(read(folder, "r/terraform.tfstate.d/blue/terraform.tfstate"))).toEqual({ "module.m.t.a": "blue" });
});

test("dependencies are selected all the way down, and drawn only where they are direct", async () => {
  const { api, state } = await root({
    "module.m.t.a": "1",
    "t.b": { dependencies: ["module.m.t.a"] },
    "t.c": { dependencies: ["module.m.t.a", "t.b"] },
    "t.d": { dependencies: ["t.c"] },
    "t.e": "5",
  });
  expect((await api.withDependencies({ state, targets: [at("t.d")] })).map(({ name }) => name).sort()).toEqual([
    "a",
    "b",
    "c",
  ]);
  expect((await api.graph({ state, targets: [at("t.c")] })).edges.sort()).toEqual([
    ["t.b", "module.m.t.a"],
    ["t.c", "t.b"],
    ["t.d", "t.c"],
  ]);
  expect((await api.graph({ state, targets: [] })).edges).toEqual([["root module", "module.m"]]);
});

test("with no plan, the code shows what is only in state or only in code, where a block is, and a missing provider", async () => {
  const west = { resourceProvider: `${PROVIDER}.west` };
  const { engine, api, state } = await root(
    { "t.both": west, "t.stray": "2", "t.old": "3", "module.m[0].t.in": "4", "module.far.t.x": "5" },
    {
      "r/main.tf":
        '\nresource "t" "both" {\n  a = 1\n}\nresource "t" "new" {}\nmodule "m" {\n  source = "./m"\n}\nmodule "far" {\n  source = "a/b/c"\n}\nmoved {\n  from = t.old\n  to = t.new\n}\n',
      "r/m/main.tf.json": '{"resource": {"t": {"in": {}, "unbuilt": {}}}}',
      "b/main.tf": 'provider "null" {}\n',
    },
  );
  const marks = async () =>
    (await api.rows({ view: { state, filter: "t.", toggled: [] }, start: 0, end: 99 })).rows.flatMap(({ id, code }) =>
      code ? [`${id}: ${code}`] : [],
    );
  await expect.poll(marks).toEqual(["resource module.m[0].t.unbuilt: only in code", "instance t.stray: only in state"]);
  expect((await api.inspect({ state, target: at("t.both") })).code).toMatchObject({
    file: "main.tf",
    line: 2,
    text: 'resource "t" "both" {\n  a = 1\n}',
  });

  await api.stageMove({ state, toState: await engine.id("b / default"), targets: [at("t.both")] });
  expect(await marks()).toContain("instance t.both: still in code");
  expect(await api.review({ kind: "staged" })).toMatchObject({
    notices: [expect.stringContaining("no configuration for the provider hashicorp/null (west)")],
    movedCode: [{ label: "b / default", text: 'resource "t" "both" {\n  a = 1\n}\n' }],
  });
});

test("the review names the workspaces that the same code serves, until the changes are repeated in each", async () => {
  const workspace = (name, specs) => ({ [`r/terraform.tfstate.d/${name}/terraform.tfstate`]: stateText(specs) });
  const { engine, api, state } = await root(
    { "t.a": "1", "t.b": "2" },
    {
      ...workspace("blue", { "t.a": "b", "t.b": "c" }),
      ...workspace("green", { "t.a": "g" }),
      ...workspace("red", { "t.z": "r" }),
    },
  );
  const said = async () => (await api.review({ kind: "staged" })).notices.join();
  await api.stageMove({ state, toState: await engine.id("r / red"), targets: [at("t.a")] });
  expect([await said(), await api.otherWorkspaces()]).toEqual([expect.not.stringContaining("same code"), []]);
  await api.discard();

  await api.stageMove({ state, toState: state, targets: [at("t.a")], module: "module.m" });
  expect(await api.review({ kind: "staged" })).toMatchObject({
    notices: [expect.stringContaining("serves r / blue and r / green, where")],
    canRepeat: true,
  });
  await api.repeatChanges({ workspaces: ["blue"] });
  expect(await said()).toContain("serves r / green, where");
  expect(await api.repeatChanges({ workspaces: ["green"] })).toEqual({ skipped: [] });
  expect(await said()).toBe("");

  await api.stageMove({ state, toState: state, targets: [at("t.b")], module: "module.m" });
  expect(await said()).toContain("serves r / blue, where");
  expect(await api.repeatChanges({ workspaces: ["blue"] })).toEqual({ skipped: [] });
  expect(await said()).toBe("");
  const { files } = await api.exportCode({ format: "blocks" });
  expect(files.flatMap(({ text }) => text.match(/from = .*/g))).toEqual(["from = t.a", "from = t.b"]);
});

test("the code to move with a module is its call, and with a resource taken out of one, that resource", async () => {
  const [call, inner] = ['module "m" {\n  source = "../m"\n}\n', 'resource "t" "b" {}\n'];
  const { engine, api, state } = await root(
    { "module.m.t.a": "1", "module.m.t.b": "2" },
    { "r/main.tf": call, "m/main.tf": `resource "t" "a" {}\n${inner}`, "b/main.tf": 'provider "null" {}\n' },
  );
  const toState = await engine.id("b / default");
  const offered = async (from, address) => {
    await api.stagePairs({ pairs: [{ state, toState, target: at(from), address }] });
    const { movedCode } = await api.review({ kind: "staged" });
    await api.discard();
    return movedCode.map(({ text }) => text);
  };
  expect([await offered("module.m", "module.m"), await offered("module.m.t.b", "t.b")]).toEqual([[call], [inner]]);
});

test("a state with no modules is drawn as its resources", async () => {
  const { api, state } = await root({ "t.a": "1", "t.b": { dependencies: ["t.a"] } });
  expect((await api.graph({ state, targets: [] })).edges).toEqual([["t.b", "t.a"]]);
});

test("thousands that clash at one address are each offered another, without trying all the earlier ones", async () => {
  const names = Array.from({ length: 5000 }, (_, n) => `t.web_${n}`);
  const { api, state } = await root(Object.fromEntries([...names, "t.app_3"].map((name) => [name, name])));
  const { obstacles } = await api.previewBulk({ kind: "pattern", state, toState: state, from: "t.web_*", to: "t.app" });
  const offered = obstacles.map(({ suggestion }) => suggestion);
  expect(offered.slice(0, 2)).toEqual(["t.app_2", "t.app_4"]);
  expect(new Set(offered).size).toBe(names.length - 1);
  expect(vi.mocked(numbered).mock.calls.length).toBeLessThan(2 * names.length);
});
