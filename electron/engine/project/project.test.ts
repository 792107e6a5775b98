import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { dataResources, initAndApply, listed, runCli } from "../../../e2e/support/clis.ts";
import { startEngine } from "../../../e2e/support/engine.ts";
import { backupsIn, contentsOf, read, scratch, writeFiles } from "../../../e2e/support/scratch.ts";
import { stateText } from "../../../e2e/support/states.ts";

const STATE = stateText({ "t.a": "1" });
const local = (settings) => `terraform {\n  backend "local" {\n    ${settings}\n  }\n}\n`;

async function open(files) {
  const folder = scratch(files);
  const engine = await startEngine([folder]);
  const { projects, states } = await engine.api.overview();
  const locations = Object.values(states).map(({ location }) => location.replace(`${folder}/`, ""));
  return { folder, engine, roots: projects[0].roots, states: Object.values(states), locations };
}

afterEach(() => vi.unstubAllEnvs());

test("roots and loose states are found, but not modules, caches or backups, and looking writes nothing", async () => {
  const files = {
    "app/main.tf": 'module "a" {\n  source = "../lib/a"\n}\n# backend "s3" {}\n',
    "app/.terraform/modules/x/main.tf": "",
    "app/terraform.tfstate": STATE,
    "app/terraform.tfstate.backup": STATE,
    "lib/a/main.tf.json": '{"module": {"b": {"source": "./b"}}}',
    "lib/a/b/main.tf": "",
    "modules/unused/main.tf": "",
    "json/main.tf.json": '{"terraform": [{"backend": {"s3": {"bucket": "b"}}}]}',
    "tofu/main.tofu": "terraform {\n  cloud {}\n}\n",
    "unit/.terragrunt-cache/x/main.tf": "",
    "old/copy.tfstate": STATE,
  };
  const { folder, engine, roots, states } = await open(files);
  expect(roots.map(({ name, backend }) => `${name} ${backend}`)).toEqual(["app local", "json s3", "tofu cloud"]);
  expect(states.map(({ label }) => label)).toEqual(["app / default", "json / default", "old/copy.tfstate"]);
  await engine.api.rows({
    view: { state: await engine.id("app / default"), filter: "", toggled: [] },
    start: 0,
    end: 9,
  });
  expect(contentsOf(folder)).toEqual(files);
});

test.each([
  ["path", { "main.tf": local('path = "../s/x.tfstate"') }, ["s/x.tfstate"]],
  ["a BOM and CRLF", { "main.tf": `\ufeff${local('path = "x"').replaceAll("\n", "\r\n")}` }, ["r/x"]],
  ["a syntax error elsewhere", { "main.tf": `${local('path = "x"')}resource "a" {{ = \n` }, ["r/x"]],
  [
    "workspaces, sorted",
    { "main.tf": "", "terraform.tfstate.d/b/x": "", "terraform.tfstate.d/a/x": "" },
    ["r/terraform.tfstate", "r/terraform.tfstate.d/a/terraform.tfstate", "r/terraform.tfstate.d/b/terraform.tfstate"],
  ],
  [
    "workspace_dir",
    { "main.tf": local('workspace_dir = "w"'), "w/a/terraform.tfstate": STATE },
    ["r/terraform.tfstate", "r/w/a/terraform.tfstate"],
  ],
  [
    "environment_dir",
    { "main.tf": local('environment_dir = "e"'), "e/a/terraform.tfstate": STATE },
    ["r/terraform.tfstate", "r/e/a/terraform.tfstate"],
  ],
  [
    "the last override",
    {
      "z.tf": 'terraform {\n  backend "s3" {}\n}',
      "a_override.tf": local('path = "a"'),
      "override.tf": local('path = "o"'),
    },
    ["r/o"],
  ],
  ["x.tofu over x.tf", { "main.tf": local('path = "tf"'), "main.tofu": local('path = "tofu"') }, ["r/tofu"]],
])("the local backend follows %s", async (_, files, expected) => {
  expect(
    (await open(Object.fromEntries(Object.entries(files).map(([name, text]) => [`r/${name}`, text])))).locations,
  ).toEqual(expected);
});

test.each([
  ['path = ""', '"path" is empty'],
  ['workspace_dir = "a"\nenvironment_dir = "b"', "sets both"],
  ["path = var.where", "computed"],
])("the setting %j is refused", async (settings, cause) => {
  expect((await open({ "main.tf": local(settings) })).roots).toMatchObject([
    { states: [], failure: { message: expect.stringContaining(cause) } },
  ]);
});

test.each([
  [
    "a removed backend block",
    { "main.tf": "", ".terraform/terraform.tfstate": '{"backend": {"type": "http", "config": {}}}' },
    "changed since the last init",
  ],
  [
    "a path added since init",
    {
      "main.tf": local('path = "new"'),
      ".terraform/terraform.tfstate": '{"backend": {"type": "local", "config": {"path": null}}}',
    },
    "changed since the last init",
  ],
  [
    "a syntax error above the backend",
    { "main.tf": 'locals {\n  a = "x\n}\nterraform {\n  backend "s3" {}\n}\n' },
    "syntax error",
  ],
])("%s never makes a root look like an empty local one", async (_, files, cause) => {
  const [{ backend, failure }] = (await open(files)).roots;
  expect(failure?.message ?? backend).toMatch(new RegExp(`${cause}|^s3$`));
});

test("states of like-named projects are told apart", async () => {
  const folder = scratch({ "a/infra/net/main.tf": "", "b/infra/net/main.tf": "" });
  const { api } = await startEngine(["a", "b"].map((name) => join(folder, name, "infra")));
  expect(Object.values((await api.overview()).states).map(({ label }) => label)).toEqual([
    "a/infra/net / default",
    "b/infra/net / default",
  ]);
});

test("a path given to init is followed, under TF_DATA_DIR", async () => {
  vi.stubEnv("TF_DATA_DIR", ".data");
  const folder = scratch({ "r/main.tf": local("") + dataResources("a") });
  await runCli("terraform", join(folder, "r"), "init", "-backend-config=path=given.tfstate");
  await runCli("terraform", join(folder, "r"), "apply", "-auto-approve");
  await runCli("terraform", join(folder, "r"), "workspace", "new", "blue");
  const engine = await startEngine([folder]);
  await engine.id("r / default");
  expect(await engine.view("r / default")).toMatchObject({
    location: join(folder, "r/given.tfstate"),
    summary: { instances: 1 },
    selected: false,
  });
  expect(await engine.view("r / blue")).toMatchObject({ selected: true });
});

test("workspaces are created, selected and deleted as terraform sees them", async () => {
  const folder = scratch({ "r/main.tf": dataResources("a") });
  const root = join(folder, "r");
  const engine = await startEngine([folder]);
  const { api } = engine;
  for (const name of ["", "..", "a/b", "a\\b", "a b"])
    await expect(api.createWorkspace({ root, name })).rejects.toThrow(/name/);
  await api.createWorkspace({ root, name: "blue" });
  await expect(api.createWorkspace({ root, name: "blue" })).rejects.toThrow("already exists");
  const blue = await engine.id("r / blue");
  expect(await runCli("terraform", root, "workspace", "list")).toMatch(/\* default\n {2}blue/);

  await api.selectWorkspace({ state: blue });
  await initAndApply("terraform", root);
  const applied = read(root, "terraform.tfstate.d/blue/terraform.tfstate");
  await expect(api.review({ kind: "delete", state: blue })).rejects.toThrow("selected workspace");
  await api.selectWorkspace({ state: await engine.id("r / default") });
  await expect(engine.apply({ kind: "delete", state: blue })).rejects.toThrow("Type blue");
  writeFiles(root, { "terraform.tfstate.d/blue/blue.tfvars": "" });
  await expect(engine.apply({ kind: "delete", state: blue }, "blue")).rejects.toThrow("also holds blue.tfvars");
  rmSync(join(root, "terraform.tfstate.d/blue/blue.tfvars"));
  await engine.apply({ kind: "delete", state: blue }, "blue");
  expect(await runCli("terraform", root, "workspace", "list")).not.toContain("blue");
  expect(backupsIn(join(root, "terraform.tfstate.d")).map((path) => read(path))).toContain(applied);

  await api.createWorkspace({ root, name: "blue" });
  const [{ version }] = (await api.timeline({ state: await engine.id("r / blue") })).entries;
  await api.restore({ state: blue, version });
  await engine.apply();
  await api.selectWorkspace({ state: blue });
  expect(await listed("terraform", root)).toEqual(["terraform_data.a"]);
});

test("changes on disk show by themselves, and a rewrite under way leaves the last good view", async () => {
  const { folder, engine } = await open({ "r/main.tf": "", "r/terraform.tfstate": STATE });
  await engine.id("r / default");
  const seen = () => engine.view("r / default");
  writeFiles(folder, { "r/terraform.tfstate": stateText({ "t.a": "1", "t.b": "2" }) });
  await expect.poll(seen).toMatchObject({ summary: { instances: 2 } });

  writeFiles(folder, { "r/.terraform.tfstate.lock.info": "{}", "r/terraform.tfstate": "" });
  await new Promise((resolve) => setTimeout(resolve, 600));
  expect(await seen()).toMatchObject({ summary: { instances: 2 }, failure: undefined });
  rmSync(join(folder, "r/.terraform.tfstate.lock.info"));
  writeFiles(folder, { "r/terraform.tfstate": STATE.slice(0, 99) });
  await expect.poll(seen, { timeout: 5000 }).toMatchObject({ damaged: true });

  mkdirSync(join(folder, "r/terraform.tfstate.d/new"), { recursive: true });
  await expect.poll(() => engine.view("r / new")).toBeDefined();
  expect(existsSync(join(folder, "r/.terraform"))).toBe(false);
});

test("stray files beside a root badge the workspace whose lineage they have", async () => {
  const remote = 'terraform {\n  backend "s3" {}\n}\n';
  const { engine } = await open({
    "a/main.tf": "",
    "a/terraform.tfstate": STATE,
    "a/terraform.tfstate.d/blue/terraform.tfstate": stateText({}, { lineage: "blue" }),
    "a/errored.tfstate": stateText({ "t.a": "1" }, { lineage: "blue" }),
    "b/main.tf": remote,
    "b/terraform.tfstate": STATE,
    "b/.terraform/terraform.tfstate":
      '{"version": 3, "remote": {"type": "s3"}, "modules": [{"resources": {"t.a": {"primary": {}}}}]}',
    "c/main.tf": remote,
    "c/terraform.tfstate": stateText({}),
    "c/.terraform/terraform.tfstate": '{"version": 3, "backend": {"type": "s3", "config": {}}}',
  });
  await engine.id("a / blue");
  const sides = async (label) => (await engine.view(label)).localSides.map(({ name }) => name);
  expect(await Promise.all(["a / default", "a / blue", "b / default", "c / default"].map(sides))).toEqual([
    [],
    ["errored.tfstate"],
    ["terraform.tfstate", ".terraform/terraform.tfstate"],
    [],
  ]);
});
