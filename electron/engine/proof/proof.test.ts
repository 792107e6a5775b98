import { cpSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CLIS, dataResources, expectCleanPlan, initAndApply, runCli } from "../../../e2e/support/clis.ts";
import { startEngine, startTrusted } from "../../../e2e/support/engine.ts";
import { startHttpBackend } from "../../../e2e/support/http-backend.ts";
import { contentsOf, read, scratch, writeFiles } from "../../../e2e/support/scratch.ts";
import { at, idsOf } from "../../../e2e/support/states.ts";
import { pluginFolder } from "../../../scripts/set-up/clis.ts";
import { createWorkFolder } from "../data/work-folder.ts";

const data = (name, input) => `resource "terraform_data" "${name}" {\n  input = ${input}\n}\n`;

async function applied(cli, files, settings) {
  const folder = scratch(files);
  const roots = Object.keys(files).filter((name) => /^\w+\/main\.tf$/.test(name));
  for (const name of roots) await initAndApply(cli, join(folder, name, ".."));
  const engine = await startTrusted(folder, cli, settings);
  const { api } = engine;
  const move = async (from, address, to, toAddress = address) =>
    api.stagePairs({
      pairs: [
        {
          state: await engine.id(`${from} / default`),
          target: at(address),
          toState: await engine.id(`${to} / default`),
          address: toAddress,
        },
      ],
    });
  const prove = async () => api.prove({ review: (await api.review({ kind: "staged" })).id });
  return { folder, engine, api, move, prove };
}

const listed = (items) => items.map(({ kind, address }) => `${kind} ${address}`);

describe.each(CLIS)("with %s", (cli) => {
  test("a plan tells what the changes cause from what was pending, touches nothing, and gates Apply", async ({
    onTestFinished,
  }) => {
    const backend = await startHttpBackend();
    onTestFinished(() => backend.close());
    const code = (name, other) =>
      `${backend.block}${data(name, '"${path.module} ${path.cwd} ${file("../shared.txt")}"')}${data("other", other)}output "o" {\n  value = ${other}\n}\n`;
    const { folder, engine, api, move, prove } = await applied(cli, {
      "r/main.tf": code("a", 1),
      "shared.txt": "text",
    });
    writeFiles(folder, { "r/main.tf": code("a", 2) });
    await move("r", "terraform_data.a", "r", "terraform_data.b");
    const before = contentsOf(folder);
    backend.requests.length = 0;

    const { passed, states } = await prove();
    expect([passed, ...["caused", "pending", "outputs"].map((group) => listed(states[0][group]).sort())]).toEqual([
      false,
      ["create terraform_data.a", "destroy terraform_data.b"],
      ["update terraform_data.other"],
      ["update output.o"],
    ]);
    expect([contentsOf(folder), new Set(backend.requests), readdirSync(join(engine.home, "work"))]).toEqual([
      before,
      new Set(["GET"]),
      [],
    ]);
    const { id } = await api.review({ kind: "staged" });
    await expect(api.apply({ review: id })).rejects.toThrow("No plan has passed");

    writeFiles(folder, { "r/main.tf": code("b", 2) });
    expect(await api.prove({ review: id })).toMatchObject({ passed: true });
    await api.apply({ review: id });
    expect(Object.keys(idsOf(backend.state))).toContain("terraform_data.b");
  });

  test("an object that changes root is refreshed there, which shows that it is not where the code looks", async () => {
    const file = 'resource "local_file" "f" {\n  filename = "made.txt"\n  content = "x"\n}\n';
    const { folder, move, prove } = await applied(cli, { "a/main.tf": file, "b/main.tf": dataResources("b") });
    await move("a", "local_file.f", "b");
    writeFiles(folder, { "a/main.tf": "", "b/main.tf": dataResources("b") + file });
    expect((await prove()).states.flatMap(({ caused }) => listed(caused))).toEqual(["create local_file.f"]);
    writeFiles(folder, { "b/made.txt": "x" });
    expect(await prove()).toMatchObject({ passed: true });
  });

  test("drift from before a move is pending, and is no excuse for what the new code changes", async () => {
    const file = (content) => `resource "local_file" "f" {\n  filename = "../made.txt"\n  content = "${content}"\n}\n`;
    const call = 'module "m" {\n  source = "../m"\n}\n';
    const { folder, move, prove } = await applied(cli, { "a/main.tf": file("x"), "b/main.tf": call, "m/m.tf": "" });
    rmSync(join(folder, "made.txt"));
    await move("a", "local_file.f", "b", "module.m.local_file.f");
    const groups = async () => {
      const { passed, states } = await prove();
      return [passed, ...["caused", "pending"].map((group) => states.flatMap((state) => listed(state[group])))];
    };
    writeFiles(folder, { "a/main.tf": "", "m/m.tf": file("x") });
    expect(await groups()).toEqual([true, [], ["create module.m.local_file.f"]]);
    writeFiles(folder, { "m/m.tf": file("other") });
    expect(await groups()).toEqual([false, ["create module.m.local_file.f"], []]);
  });

  test("an unapplied moved block, which rules out targets, does not stop the refresh", async () => {
    const file = 'resource "local_file" "f" {\n  filename = "made.txt"\n  content = "x"\n}\n';
    const { folder, move, prove } = await applied(cli, { "a/main.tf": file, "b/main.tf": data("old", 1) });
    await move("a", "local_file.f", "b");
    const moved = "moved {\n  from = terraform_data.old\n  to = terraform_data.new\n}\n";
    writeFiles(folder, { "a/main.tf": "", "b/main.tf": data("new", 1) + moved + file });
    expect((await prove()).states.flatMap(({ failure, caused }) => failure ?? listed(caused))).toEqual([
      "create local_file.f",
    ]);
  });

  test("moves are suggested where exactly one creation agrees, within and across roots", async () => {
    const twins = (prefix) => [1, 2].map((n) => data(`${prefix}${n}`, '"twin"')).join("");
    const { folder, engine, api } = await applied(cli, {
      "a/main.tf": data("old", '"one"') + data("leaves", '"two"') + twins("t"),
      "b/main.tf": "",
    });
    writeFiles(folder, { "a/main.tf": data("new", '"one"') + twins("u"), "b/main.tf": data("arrives", '"two"') });
    const [a, b] = [await engine.id("a / default"), await engine.id("b / default")];
    const pairings = await api.suggestMoves({ states: [a, b] });
    expect(pairings.map(({ address, suggested }) => [address, suggested?.state, suggested?.address]).sort()).toEqual([
      ["terraform_data.leaves", b, "terraform_data.arrives"],
      ["terraform_data.old", a, "terraform_data.new"],
      ["terraform_data.t1", undefined, undefined],
      ["terraform_data.t2", undefined, undefined],
    ]);
    expect(pairings.find(({ suggested }) => suggested).suggested.reason).toBe("1 attribute agrees: input");
    expect(pairings.find(({ suggested }) => !suggested).candidates.map(({ address }) => address)).toEqual([
      "terraform_data.u1",
      "terraform_data.u2",
    ]);
  });

  test("an import is staged through the mirror, and says where else the object is tracked", async () => {
    const uuid = (name) => `resource "random_uuid" "${name}" {}\n`;
    const { folder, engine, api } = await applied(cli, { "a/main.tf": uuid("a"), "b/main.tf": uuid("b") });
    writeFiles(folder, { "b/main.tf": uuid("b") + uuid("c") });
    const [state, before] = [await engine.id("b / default"), contentsOf(folder)];
    const id = idsOf(read(folder, "a/terraform.tfstate"))["random_uuid.a"];
    await expect(api.stageImport({ state, address: "random_uuid.none", id })).rejects.toThrow(
      /does not exist in the configuration/,
    );
    expect(await api.stageImport({ state, address: "random_uuid.c", id })).toMatchObject({
      alsoIn: ["a / default, as random_uuid.a"],
    });
    expect(contentsOf(folder)).toEqual(before);
    await engine.apply();
    await expectCleanPlan(cli, join(folder, "b"));
  });
});

test("a named workspace plans as itself; a taint is intended; secrets stay out of the plan's diffs", async () => {
  const code = `variable "pw" {\n  default = "planted-secret"\n  sensitive = true\n}\n${data("a", '"${terraform.workspace} ${var.pw}"')}${data("b", "terraform.workspace")}`;
  const folder = scratch({ "r/main.tf": code });
  await runCli("terraform", join(folder, "r"), "workspace", "new", "blue");
  await initAndApply("terraform", join(folder, "r"));
  const engine = await startTrusted(folder, "terraform");
  await engine.api.stageTaint({ state: await engine.id("r / blue"), targets: [at("terraform_data.a")], tainted: true });
  const proof = await engine.api.prove({ review: (await engine.api.review({ kind: "staged" })).id });
  expect(proof).toMatchObject({ passed: true, states: [{ intended: [{ address: "terraform_data.a" }], pending: [] }] });
  expect((await engine.api.itemDiff({ listing: proof.id, item: 0 })).right).toContain("known after apply");
  expect(JSON.stringify(engine.sent)).not.toContain("planted-secret");
});

test("failures are classified, and a root's command, environment and var files mend them", async () => {
  const { folder, api, move, prove } = await applied("terraform", { "r/main.tf": dataResources("a") });
  const root = join(folder, "r");
  await move("r", "terraform_data.a", "r", "terraform_data.b");
  const failureWith = async (code, settings = {}) => {
    writeFiles(root, { "main.tf": dataResources("b") + code });
    await api.configureRoot({ root, settings: { cli: "terraform", ...settings } });
    return (await prove()).states[0].failure?.code;
  };
  const variable = 'variable "v" {}\n';
  writeFiles(root, { "x.vars": 'v = "1"', "m/main.tf": "" });
  expect(await failureWith(variable)).toBe("variable-missing");
  expect(await failureWith(variable, { varFiles: ["x.vars"] })).toBeUndefined();
  expect(await failureWith(variable, { env: { TF_VAR_v: "1" } })).toBeUndefined();
  expect(await failureWith(variable, { command: "env 'TF_VAR_v=a b' tofu" })).toBeUndefined();
  expect((await api.overview()).projects[0].roots[0].cli).toMatch(/^OpenTofu/);
  expect(await failureWith(variable, { env: { TFMIGRATE_EXEC_PATH: "env TF_VAR_v=1 terraform" } })).toBeUndefined();
  expect(await failureWith('terraform {\n  required_version = "< 0.1"\n}\n')).toBe("version-mismatch");
  expect(await failureWith('module "m" {\n  source = "./m"\n}\n')).toBe("init-required");
  await api.configureRoot({ root, settings: { command: "no-such-wrapper terraform" } });
  expect(await api.review({ kind: "staged" })).toMatchObject({ needsProof: false });
});

test("replacing a legacy provider address plans clean, although the state as it is cannot be planned", async () => {
  const { folder, engine, api, prove } = await applied("terraform", {
    "r/main.tf": 'resource "null_resource" "a" {}\n',
  });
  writeFiles(folder, {
    "r/terraform.tfstate": read(folder, "r/terraform.tfstate").replace("hashicorp/null", "-/null"),
  });
  const state = await engine.id("r / default");
  await api.load({ state, again: true });
  await api.stageProvider({ state, from: "registry.terraform.io/-/null", to: "hashicorp/null" });
  expect(await prove()).toMatchObject({ passed: true });
});

test("targets are initialised apart from the user's own data folder, and each is its own state", async ({
  onTestFinished,
}) => {
  const [prod, dev] = await Promise.all([startHttpBackend(), startHttpBackend()]);
  onTestFinished(() => Promise.all([prod.close(), dev.close()]));
  const settingsOf = ({ block }) =>
    block
      .split("\n")
      .filter((line) => line.includes(" = "))
      .join("\n");
  const files = {
    "r/main.tf": `terraform {\n  backend "http" {}\n}\n${dataResources("a")}`,
    "r/prod.hcl": settingsOf(prod),
    "r/dev.hcl": settingsOf(dev),
  };
  const folder = scratch(files);
  const targets = ["prod", "dev"].map((name) => ({ name, backendConfig: [`${name}.hcl`], varFiles: [] }));
  const engine = await startTrusted(folder, "terraform", { targets });
  for (const { key, failure } of (await engine.api.overview()).projects[0].roots.slice(1)) {
    expect(failure.code).toBe("init-required");
    await engine.api.initRoot({ root: key });
  }
  await engine.apply({ kind: "initialise", state: await engine.id("r (prod) / default") });
  expect((await engine.view("r (dev) / default")).location).toMatch(/^http:\/\/127/);
  expect([prod.state !== "", dev.state, contentsOf(folder)]).toEqual([true, "", files]);
});

test("our init never migrates a state", async ({ onTestFinished }) => {
  const backend = await startHttpBackend();
  onTestFinished(() => backend.close());
  const { folder, api } = await applied(
    "terraform",
    { "r/main.tf": dataResources("a") },
    { env: { TF_CLI_ARGS_init: "-force-copy" } },
  );
  writeFiles(folder, { "r/main.tf": backend.block + dataResources("a") });
  await api.rescan();
  await expect(api.initRoot({ root: join(folder, "r") })).rejects.toThrow();
  expect([backend.state, Object.keys(idsOf(read(folder, "r/terraform.tfstate")))]).toEqual(["", ["terraform_data.a"]]);
});

test("a work folder left by a crash is removed at the next start, and one in use is not", async () => {
  const home = scratch();
  const inUse = await createWorkFolder(home);
  mkdirSync(join(home, "work/crashed"));
  writeFiles(home, { "work/crashed/lock": "", "work/crashed/state": "plain" });
  await startEngine([], home);
  expect(readdirSync(join(home, "work")).map((name) => join(home, "work", name))).toEqual([inUse.path]);
  await inUse.remove();
});

test("a half-finished move fails, a pass does not outlive its code, and a target in the environment hides nothing", async () => {
  const counted = (name) => `resource "terraform_data" "${name}" {\n  count = 2\n}\n${dataResources("k")}`;
  const env = { TF_CLI_ARGS_plan: "-target=terraform_data.k" };
  const { folder, api, move, prove } = await applied("terraform", { "r/main.tf": counted("a") }, { env });
  writeFiles(folder, { "r/main.tf": counted("b") });
  await move("r", "terraform_data.a[0]", "r", "terraform_data.b[0]");
  expect(await prove()).toMatchObject({ passed: false, leftBehind: ["terraform_data.a[1]"] });

  await move("r", "terraform_data.a[1]", "r", "terraform_data.b[1]");
  const { id: review } = await api.review({ kind: "staged" });
  expect(await api.prove({ review })).toMatchObject({ passed: true });
  writeFiles(folder, { "r/main.tf": counted("a") });
  await expect(api.apply({ review })).rejects.toThrow("The code has changed");
});

test("a wrapper that sets the workspace or the data folder is refused, and nothing is touched", async () => {
  const { folder, engine, api, move, prove } = await applied("terraform", { "r/main.tf": dataResources("a") });
  const [root, state, before] = [join(folder, "r"), await engine.id("r / default"), contentsOf(folder)];
  await move("r", "terraform_data.a", "r", "terraform_data.b");
  for (const variable of [`TF_DATA_DIR=${root}/.terraform`, "TF_WORKSPACE=prod"]) {
    await api.configureRoot({ root, settings: { command: `env ${variable} terraform` } });
    expect((await prove()).states[0].failure.message).toContain("would not stay private");
  }
  await api.startRun({ state, operation: "destroy" });
  await expect
    .poll(async () => (await api.run({ state })).failure?.message, { timeout: 20_000 })
    .toContain("not default");
  expect(contentsOf(folder)).toEqual(before);
});

test("a run lists and applies a plan that only moves and imports", async () => {
  const { folder, engine, api } = await applied("terraform", { "r/main.tf": dataResources("a") });
  const blocks =
    'moved {\n  from = terraform_data.a\n  to = terraform_data.b\n}\nimport {\n  to = terraform_data.c\n  id = "c"\n}\nresource "terraform_data" "c" {}\n';
  writeFiles(folder, {
    "r/main.tf": read(folder, "r/main.tf").replace('"terraform_data" "a"', '"terraform_data" "b"') + blocks,
  });
  const state = await engine.id("r / default");
  const finished = async () => {
    await expect.poll(async () => (await api.run({ state })).status, { timeout: 20_000 }).toBe("done");
    return api.run({ state });
  };
  await api.startRun({ state, operation: "plan" });
  const { plan } = await finished();
  expect(listed(plan.items)).toEqual(["move terraform_data.b", "import terraform_data.c"]);
  await api.applyRun({ state, plan: plan.id });
  await finished();
  await expectCleanPlan("terraform", join(folder, "r"));
});

test("a plan reads a root's dot-folders, and what it writes into one stays in the copy", async () => {
  const code = (name) => `${data(name, 'file(".config/value")')}module "m" {\n  source = "./.modules/m"\n}\n`;
  const folder = scratch({ "r/main.tf": code("a"), "r/.config/value": "v", "r/.modules/m/m.tf": data("in", 1) });
  await initAndApply("terraform", join(folder, "r"));
  // It stands for a data source that writes while planning, as archive_file does.
  const wrapper =
    'case "$1 $2" in -chdir=*" plan") echo built > "${1#-chdir=}/.config/out" || exit 1;; esac\nexec terraform "$@"\n';
  writeFiles(folder, { "r/main.tf": code("b"), "r/wrapper": wrapper });
  const { api, id } = await startTrusted(folder, "terraform", { command: "sh wrapper" });
  const [state, before] = [await id("r / default"), contentsOf(folder)];
  await api.stagePairs({
    pairs: [{ state, toState: state, target: at("terraform_data.a"), address: "terraform_data.b" }],
  });
  const proof = await api.prove({ review: (await api.review({ kind: "staged" })).id });
  expect([proof.passed, proof.states[0].pending, contentsOf(folder)]).toEqual([true, [], before]);
});

test("a changeset is repeated in a root's other target, whose plan then counts too", async ({ onTestFinished }) => {
  const [dev, prod] = await Promise.all([startHttpBackend(), startHttpBackend()]);
  onTestFinished(() => Promise.all([dev.close(), prod.close()]));
  await initAndApply("terraform", scratch({ "main.tf": dev.block + data("a", 1) }));
  prod.state = dev.state;
  const settingsOf = ({ block }) => block.match(/.* = .*/g).join("\n");
  const folder = scratch({
    "r/main.tf": `terraform {\n  backend "http" {}\n}\n${data("b", 1)}`,
    "r/dev.hcl": settingsOf(dev),
    "r/prod.hcl": settingsOf(prod),
  });
  const targets = ["dev", "prod"].map((name) => ({ name, backendConfig: [`${name}.hcl`], varFiles: [] }));
  const { api, id } = await startTrusted(folder, "terraform", { targets });
  for (const { key } of (await api.overview()).projects[0].roots.slice(1)) await api.initRoot({ root: key });
  const states = [await id("r (dev) / default"), await id("r (prod) / default")];
  expect((await api.suggestMoves({ states })).map(({ suggested }) => suggested?.state)).toEqual(states);

  const [state] = states;
  await api.stagePairs({
    pairs: [{ state, toState: state, target: at("terraform_data.a"), address: "terraform_data.b" }],
  });
  const prove = async () => api.prove({ review: (await api.review({ kind: "staged" })).id });
  expect((await prove()).sharedCode).toEqual({
    text: expect.stringContaining("serves r (prod) / default, where"),
    canRepeat: true,
  });
  await api.repeatChanges({ workspaces: await api.otherWorkspaces() });
  expect(await prove()).toMatchObject({ passed: true, sharedCode: undefined, states: [{}, {}] });
});

test("an object that neither root finds is blamed on the move, unless its old root still configures its provider", async () => {
  // Under another name, this provider is one that may reach an account.
  const plugins = scratch();
  cpSync(
    join(pluginFolder, "registry.terraform.io/hashicorp/local"),
    join(plugins, "registry.terraform.io/acme/local"),
    { recursive: true, dereference: true },
  );
  const required = 'terraform {\n  required_providers {\n    local = { source = "acme/local" }\n  }\n}\n';
  const [provider, file] = [
    'provider "local" {}\n',
    'resource "local_file" "f" {\n  filename = "../f"\n  content = "x"\n}\n',
  ];
  const folder = scratch({ "a/main.tf": required + provider + file, "b/main.tf": required + file });
  await runCli("terraform", join(folder, "a"), "init", `-plugin-dir=${plugins}`);
  await runCli("terraform", join(folder, "a"), "apply", "-auto-approve");
  rmSync(join(folder, "f"));
  const { api, id } = await startTrusted(folder, "terraform");
  await api.stageMove({
    state: await id("a / default"),
    toState: await id("b / default"),
    targets: [at("local_file.f")],
  });
  const causedWith = async (code) => {
    writeFiles(folder, { "a/main.tf": code });
    const { states } = await api.prove({ review: (await api.review({ kind: "staged" })).id });
    return states.flatMap(({ failure, caused }) => failure ?? listed(caused));
  };
  expect([await causedWith(required), await causedWith(required + provider)]).toEqual([["create local_file.f"], []]);
});
