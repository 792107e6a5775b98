// Each export is run for real, and must end where Apply ends.
import { chmodSync, cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import {
  CLIS,
  dataResources,
  expectCleanPlan,
  init,
  initAndApply,
  runCli,
  statecraft,
} from "../../../e2e/support/clis.ts";
import { startTrusted } from "../../../e2e/support/engine.ts";
import { startHttpBackend } from "../../../e2e/support/http-backend.ts";
import { read, scratch, writeFiles } from "../../../e2e/support/scratch.ts";
import { at, idsOf, stateText } from "../../../e2e/support/states.ts";
import { pluginFolder, toolsetFolder } from "../../../scripts/set-up/clis.ts";

const KEYS = `for_each = toset(["it's \\"quoted\\"", "a b", "$HOME $\${x} \`id\`", "-x"])`;
const block = (name, body = "") => `resource "terraform_data" "${name}" {\n  ${body}\n}\n`;
const call = (name) => `module "${name}" {\n  source = "../modules/m"\n}\n`;

const BEFORE = {
  "a/main.tf":
    block("keyed", KEYS) + block("old") + block("forgotten") + block("one", "count = 1") + call("m") + call("leaves"),
  "b c/main.tf": block("there"),
  "modules/m/main.tf": block("inner"),
};
const AFTER = {
  "a/main.tf": block("new") + block("one", `for_each = toset(["k'$"])`) + call("n"),
  "b c/main.tf": block("there") + block("keyed", KEYS) + call("leaves"),
};
const ROOTS = ["a", "b c"];

const idsIn = (folder) => ROOTS.map((root) => idsOf(read(folder, root, "terraform.tfstate")));

async function exported(cli, format) {
  const folder = scratch(BEFORE);
  for (const root of ROOTS) await initAndApply(cli, join(folder, root));
  const copy = scratch();
  cpSync(folder, copy, { recursive: true });

  const engine = await startTrusted(folder, cli);
  const { api } = engine;
  const [a, b] = [await engine.id("a / default"), await engine.id("b c / default")];
  const renames = [
    ["terraform_data.old", "terraform_data.between"],
    ["terraform_data.between", "terraform_data.new"],
    ["module.m", "module.n"],
    ["terraform_data.one[0]", `terraform_data.one["k'$"]`],
  ];
  await api.stagePairs({
    pairs: renames.map(([from, address]) => ({ state: a, toState: a, target: at(from), address })),
  });
  await api.stageBulk({
    kind: "pattern",
    state: a,
    toState: b,
    from: "terraform_data.keyed*",
    to: "terraform_data.keyed$1",
  });
  await api.stageMove({ state: a, toState: b, targets: [at("module.leaves")] });
  await api.stageForget({ state: a, targets: [at("terraform_data.forgotten")] });
  const files = scratch();
  await api.saveCode({ format, folder: files });
  await engine.apply();

  writeFiles(copy, AFTER);
  for (const root of ROOTS) await init(cli, join(copy, root));
  return {
    copy,
    expected: idsIn(folder),
    files: readdirSync(files)
      .sort()
      .map((name) => join(files, name)),
  };
}

describe.each(CLIS)("with %s", (cli) => {
  test("blocks, applied in order, destroy nothing", async () => {
    const { copy, expected, files } = await exported(cli, "blocks");
    const rootOf = (file) => (file.endsWith("-a-default.tf") ? "a" : "b c");
    for (const [at, file] of files.entries()) {
      const root = join(copy, rootOf(file));
      cpSync(file, join(root, `export${at}.tf`));
      expect(await runCli(cli, root, "apply", "-auto-approve")).toMatch(/0 added, 0 changed, 0 destroyed/);
    }
    expect(idsIn(copy)).toEqual(expected);
  });

  test("the script runs in a shell", async () => {
    const { copy, expected, files } = await exported(cli, "script");
    await execa("sh", files, { cwd: copy, env: { TMPDIR: scratch() } });
    expect(idsIn(copy)).toEqual(expected);
    for (const root of ROOTS) await expectCleanPlan(cli, join(copy, root));
  });

  test("tfmigrate's files run through `statecraft migrate`", async () => {
    const { copy, expected, files } = await exported(cli, "tfmigrate");
    for (const file of files)
      expect(await statecraft(scratch(), copy, "migrate", file, "--cli", cli)).toMatchObject({
        exitCode: 0,
        stderr: "",
      });
    expect(idsIn(copy)).toEqual(expected);
  });
});

test("a format says what it cannot express, marks doubtful IDs, and never holds a secret or an unspellable name", async () => {
  const secretId = {
    attributes: { id: "planted-secret" },
    sensitive_attributes: [[{ type: "get_attr", value: "id" }]],
  };
  const state = stateText({
    "t.k[0]": "0",
    "t.k[1]": "1",
    "t.s": secretId,
    "t.x": "x",
    "t.y": "y",
    "t.bad": "b",
  }).replace('"bad"', '"x }\\n$(id)"');
  const folder = scratch({ "a/main.tf": "", "a/terraform.tfstate": state, "b/main.tf": "" });
  const engine = await startTrusted(folder, "terraform");
  const [a, b] = [await engine.id("a / default"), await engine.id("b / default")];
  await engine.api.stageMove({
    state: a,
    toState: b,
    targets: [at("t.k[0]"), at("t.s"), { ...at("t.bad"), name: "x }\n$(id)" }],
  });
  await engine.api.stagePairs({
    pairs: [
      ["t.x", "t.z"],
      ["t.y", "t.x"],
    ].map(([from, address]) => ({ state: a, toState: a, target: at(from), address })),
  });
  await engine.api.stageTaint({ state: a, targets: [at("t.k[1]")], tainted: true });

  const [blocks, script, tfmigrate] = await Promise.all(
    ["blocks", "script", "tfmigrate"].map((format) => engine.api.exportCode({ format })),
  );
  expect(blocks.leftOut.join()).toMatch(
    /tainting or untainting t\.k\[1\].*cannot reuse an address.*only some instances of t\.k/s,
  );
  expect(blocks.files.map(({ text }) => text).join()).toMatch(/id = "0" # CHECK.*id = "" # CHECK.*destroy = false/s);
  expect(tfmigrate.leftOut.join()).toContain("tainting");
  expect(JSON.stringify([blocks.files, script.files, tfmigrate.files])).not.toMatch(/planted-secret|\$\(id\)/);
});

test("blocks never move an object onto an address that another is only now leaving", async () => {
  const folder = scratch({ "a/main.tf": "", "a/terraform.tfstate": stateText({ "t.db": "1", "t.next": "2" }) });
  const { api, id } = await startTrusted(folder, "terraform");
  const state = await id("a / default");
  await api.stageForget({ state, targets: [at("t.db")] });
  await api.stagePairs({ pairs: [{ state, toState: state, target: at("t.next"), address: "t.db" }] });
  const { files, leftOut } = await api.exportCode({ format: "blocks" });
  expect(files.map(({ text }) => text).join()).not.toMatch(/^moved/m);
  expect(leftOut.join()).toContain("moving t.next to t.db");
});

async function runScript({ api }, cwd, env = {}) {
  const [{ text }] = (await api.exportCode({ format: "script" })).files;
  return execa("sh", [join(scratch({ script: text }), "script")], {
    cwd,
    env: { TMPDIR: scratch(), ...env },
    reject: false,
  });
}

const rename = ({ api }, state, from, address) =>
  api.stagePairs({ pairs: [{ state, toState: state, target: at(from), address }] });

test.for(CLIS)(
  "with %s, the script keeps the staged order, and runs a root as its settings say",
  async (cli, { onTestFinished }) => {
    const backend = await startHttpBackend();
    onTestFinished(() => backend.close());
    const folder = scratch({ "r/main.tf": backend.block + block("a") + block("b") });
    const root = join(folder, "r");
    await initAndApply(cli, root);
    const before = idsOf(backend.state);
    writeFiles(root, {
      "main.tf": `${read(root, "main.tf")}variable "file" {}\nvariable "pw" {}\n`,
      "my vars": 'file = "1"',
      wrapper: `#!/bin/sh\n[ -f main.tf ] && [ "$AWS_PROFILE" = "it's prod" ] && exec "$@"\n`,
    });
    chmodSync(join(root, "wrapper"), 0o755);
    const engine = await startTrusted(folder, cli, {
      command: `./wrapper env PGPASSWORD=planted-one ${cli}`,
      env: { AWS_PROFILE: "it's prod", TF_VAR_pw: "planted two", TF_CLI_ARGS: "-force" },
      varFiles: ["my vars"],
    });
    const state = await engine.id("r / default");
    await rename(engine, state, "terraform_data.a", "terraform_data.old");
    await engine.api.stageImport({ state, address: "terraform_data.a", id: "it's $new" });
    await rename(engine, state, "terraform_data.a", "terraform_data.new");
    await engine.api.stageTaint({ state, targets: [at("terraform_data.b")], tainted: true });

    expect(JSON.stringify(await engine.api.exportCode({ format: "script" }))).not.toMatch(/planted|-force/);
    expect(await runScript(engine, folder)).toMatchObject({
      failed: true,
      stderr: expect.stringContaining("STATE1_TF_VAR_pw"),
    });
    expect(idsOf(backend.state)).toEqual(before);
    expect(
      await runScript(engine, folder, { STATE1_TF_VAR_pw: "planted two", STATE1_PGPASSWORD: "planted-one" }),
    ).toMatchObject({ exitCode: 0 });
    expect(idsOf(backend.state)).toEqual({
      "terraform_data.old": before["terraform_data.a"],
      "terraform_data.b": before["terraform_data.b"],
      "terraform_data.new": "it's $new",
    });
    expect(backend.state).toContain("tainted");
  },
);

test("the script reaches a target's own backend, whatever the root is initialised for", async ({ onTestFinished }) => {
  const [dev, prod] = await Promise.all([startHttpBackend(), startHttpBackend()]);
  onTestFinished(() => Promise.all([dev.close(), prod.close()]));
  const folder = scratch({ "r/main.tf": dev.block + dataResources("a") });
  await initAndApply("terraform", join(folder, "r"));
  prod.state = dev.state;
  writeFiles(folder, { "r/prod.hcl": prod.block.match(/.*address = .*/g).join("\n") });
  const backendConfig = ["prod.hcl", "password=backend-password"];
  const engine = await startTrusted(folder, "terraform", { targets: [{ name: "prod", backendConfig, varFiles: [] }] });
  await engine.api.initRoot({ root: (await engine.api.overview()).projects[0].roots[1].key });
  await rename(engine, await engine.id("r (prod) / default"), "terraform_data.a", "terraform_data.b");

  expect(JSON.stringify(await engine.api.exportCode({ format: "script" }))).not.toContain("backend-password");
  expect(await runScript(engine, folder, { STATE1_password: "backend-password" })).toMatchObject({ exitCode: 0 });
  expect([dev, prod].map(({ state }) => Object.keys(idsOf(state)))).toEqual([
    ["terraform_data.a"],
    ["terraform_data.b"],
  ]);
});

test("Terraform 0.13 runs the script, and is told that it has no moved blocks", async () => {
  const command = join(toolsetFolder("0.13"), "bin/terraform");
  const folder = scratch({ "r/main.tf": 'resource "null_resource" "a" {}\n' });
  for (const args of [
    ["init", `-plugin-dir=${pluginFolder}`],
    ["apply", "-auto-approve"],
  ])
    await execa(command, args, { cwd: join(folder, "r") });
  const engine = await startTrusted(folder, "terraform", { command });
  await rename(engine, await engine.id("r / default"), "null_resource.a", "null_resource.b");
  expect((await engine.api.exportCode({ format: "blocks" })).caveats).toEqual([
    "r / default uses Terraform 0.13.7, and moved blocks need 1.1.0.",
  ]);
  expect(await runScript(engine, folder)).toMatchObject({ exitCode: 0 });
  expect(Object.keys(idsOf(read(folder, "r/terraform.tfstate")))).toEqual(["null_resource.b"]);
});

test("the import blocks marked CHECK are the ones that a real plan replaces or refuses", async () => {
  const resources = {
    "random_uuid.plain": "",
    "random_uuid.kept": 'keepers = { a = "1" }',
    "terraform_data.plain": "",
    "terraform_data.triggered": 'triggers_replace = ["1"]',
    "null_resource.n": "",
    "random_pet.p": "",
    "local_file.f": 'filename = "f"\ncontent = "x"',
    "tls_private_key.k": 'algorithm = "ED25519"',
  };
  const codeOf = (address) => `resource "${address.replace(".", '" "')}" {\n${resources[address]}\n}\n`;
  const addresses = Object.keys(resources);
  const folder = scratch({ "a/main.tf": addresses.map(codeOf).join(""), "b/main.tf": "" });
  await initAndApply("terraform", join(folder, "a"));
  const { api, id } = await startTrusted(folder, "terraform");
  await api.stageMove({
    state: await id("a / default"),
    toState: await id("b / default"),
    targets: addresses.map((address) => at(address)),
  });
  const blocks = (await api.exportCode({ format: "blocks" })).files[0].text.split("\n\n");

  const verdicts = [];
  for (const address of addresses) {
    const text = blocks.find((each) => each.includes(`to = ${address}\n`));
    const root = scratch({ "main.tf": `${codeOf(address)}${text}\n` });
    await init("terraform", root);
    const plan = await runCli("terraform", root, "plan").catch(String);
    verdicts.push([
      address,
      text.includes("# CHECK"),
      !plan.includes("1 to import, 0 to add, 0 to change, 0 to destroy"),
    ]);
  }
  expect(verdicts).toEqual(
    addresses.map((address) => [address, !address.endsWith("plain"), !address.endsWith("plain")]),
  );
});

test("blocks cannot move an object between two workspaces of one root, and say so", async () => {
  const folder = scratch({
    "a/main.tf": "",
    "a/terraform.tfstate": stateText({ "t.a": "1" }),
    "a/terraform.tfstate.d/blue/terraform.tfstate": "",
  });
  const { api, id } = await startTrusted(folder, "terraform");
  await api.stageMove({ state: await id("a / default"), toState: await id("a / blue"), targets: [at("t.a")] });
  expect(await api.exportCode({ format: "blocks" })).toMatchObject({
    files: [],
    leftOut: ["moving t.a to a / blue, which runs the same code"],
  });
});

test.for(CLIS)(
  "with %s, the script splits a root into a new local one and a new remote one",
  async (cli, { onTestFinished }) => {
    const backend = await startHttpBackend();
    onTestFinished(() => backend.close());
    const pets = ["x", "y"].map((name) => `resource "random_pet" "${name}" {}\n`).join("");
    const folder = scratch({ "all/main.tf": pets, "local/main.tf": "", "remote/main.tf": backend.block });
    await initAndApply(cli, join(folder, "all"));
    await init(cli, join(folder, "remote"));
    const before = idsOf(read(folder, "all/terraform.tfstate"));
    const engine = await startTrusted(folder, undefined);
    await engine.api.configureRoot({ root: join(folder, "remote"), settings: { cli } });
    const state = await engine.id("all / default");
    for (const [root, address] of [
      ["local", "random_pet.x"],
      ["remote", "random_pet.y"],
    ])
      await engine.api.stageMove({ state, toState: await engine.id(`${root} / default`), targets: [at(address)] });

    expect((await engine.api.exportCode({ format: "script" })).files[0].text).not.toContain(
      cli === "tofu" ? " terraform " : " tofu ",
    );
    expect(await runScript(engine, folder)).toMatchObject({ exitCode: 0 });
    expect(
      [read(folder, "all/terraform.tfstate"), read(folder, "local/terraform.tfstate"), backend.state].map((text) =>
        idsOf(text),
      ),
    ).toEqual([{}, { "random_pet.x": before["random_pet.x"] }, { "random_pet.y": before["random_pet.y"] }]);
  },
);
