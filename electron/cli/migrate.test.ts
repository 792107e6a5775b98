import { rmSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { CLIS, dataResources, initAndApply, statecraft } from "../../e2e/support/clis.ts";
import { startEngine } from "../../e2e/support/engine.ts";
import { startHttpBackend } from "../../e2e/support/http-backend.ts";
import { contentsOf, read, scratch, writeFiles } from "../../e2e/support/scratch.ts";
import { idsOf, stateText } from "../../e2e/support/states.ts";
import { pluginFolder } from "../../scripts/set-up/clis.ts";

const migration = (type, body, actions) =>
  `migration "${type}" "test" {\n${body}\nactions = [\n${actions.map((action) => `"${action}",\n`).join("")}]\n}\n`;

const LOCAL = {
  "a/main.tf": "",
  "a/terraform.tfstate": stateText({
    "t.a": "a",
    "t.k[0]": "k",
    "t.web_1": "1",
    "t.web_2": "2",
    "module.m[0].t.x": "x",
    "module.m[1].t.x": "y",
  }),
  "b/main.tf": "",
  "b/terraform.tfstate.d/blue/terraform.tfstate": "",
};

function shell(files) {
  const folder = scratch(files);
  return { folder, migrate: (...args) => statecraft(scratch(), folder, "migrate", ...args) };
}

afterEach(() => vi.unstubAllEnvs());

test("local states are migrated with no CLI when plans are skipped, from HCL and JSON", async () => {
  vi.stubEnv("PATH", "");
  vi.stubEnv("STAGE", "blue");
  const actions = [
    "mv t.a t.b",
    "mv t.k[0] 't.k[\\\"a b\\\"]'",
    "xmv t.web_* t.n$${1}_x",
    "rm module.m t.b",
    "replace-provider hashicorp/null acme/null",
  ];
  const across = {
    from_dir: "a",
    to_dir: "b",
    to_workspace: "${env.STAGE}",
    from_skip_plan: true,
    to_skip_plan: true,
    actions: ["xmv * module.new.$1"],
  };
  const files = {
    ...LOCAL,
    "one.hcl": `\ufeff${migration("state", 'dir = "a"\nskip_plan = true', actions)}`,
    "two.json": JSON.stringify({ migration: { multi_state: { test: across } } }),
  };
  const { folder, migrate } = shell(files);
  const before = contentsOf(folder);
  expect(await migrate("one.hcl", "--dry-run")).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("t.n1_x renamed (was t.web_1)"),
  });
  expect(contentsOf(folder)).toEqual(before);

  for (const file of ["one.hcl", "two.json"]) expect(await migrate(file)).toMatchObject({ exitCode: 0, stderr: "" });
  const moved = read(folder, "b/terraform.tfstate.d/blue/terraform.tfstate");
  expect([idsOf(read(folder, "a/terraform.tfstate")), idsOf(moved)]).toEqual([
    {},
    { 'module.new.t.k["a b"]': "k", "module.new.t.n1_x": "1", "module.new.t.n2_x": "2" },
  ]);
  expect(moved).toContain("acme/null");
});

test.each([
  [
    migration("state", 'dir = "a"\nskip_plan = true', ["mv t.a t.b", "rm t.missing"]),
    1,
    "rm t.missing: t.missing is not in the state",
  ],
  [migration("state", 'dir = "a"\nskip_plan = true', ["mv t.a t.web_1"]), 1, "already exists"],
  [migration("state", 'dir = "a"\nworkspace = env.NOT_SET', ["rm t.a"]), 2, "env.NOT_SET, which is not set"],
  [migration("state", 'dir = upper("a")', ["rm t.a"]), 2, "is computed"],
  [migration("state", 'folder = "a"', ["rm t.a"]), 2, 'no "folder"'],
  [migration("state", 'dir = "a"', ["mv t.a"]), 2, "wrong number"],
  [migration("multi_state", 'from_dir = "a"\nto_dir = "b"', ["rm t.a"]), 2, "not an action"],
  [migration("state", 'dir = "a"\nworkspace = "typo"', ["rm t.a"]), 2, "no workspace named typo"],
  [
    migration("state", 'dir = "a"', ["xmv t.none_* t.$1"]),
    1,
    "No action of this migration matches anything in a / default",
  ],
  [
    migration("state", 'dir = "a"', ["replace-provider acme/none acme/other"]),
    1,
    "No action of this migration matches",
  ],
  [migration("state", 'dir = "a"', ['mv t.a t.k[\\"x\\"]']), 2, "put the address in single quotes"],
  ['migration "state" "x" {\n  actions = [\n', 2, "syntax error"],
])("migration %# applies nothing, and says why", async (text, exitCode, cause) => {
  const { folder, migrate } = shell({ ...LOCAL, "m.hcl": text });
  expect(await migrate("m.hcl")).toMatchObject({ exitCode, stderr: expect.stringContaining(cause) });
  expect(contentsOf(folder)).toEqual({ ...LOCAL, "m.hcl": text });
});

test("a plan that is not clean stops it, unless it is forced; an import goes through the mirror", async () => {
  const { folder, migrate } = shell({ "main.tf": dataResources("a") });
  await initAndApply("terraform", folder);
  const actions = ["mv terraform_data.a terraform_data.b", "import terraform_data.c some-id"];
  const imported = 'resource "terraform_data" "c" {}\n';
  writeFiles(folder, {
    "main.tf": dataResources("a") + imported,
    "m.hcl": migration("state", "", actions),
    "forced.hcl": migration("state", "force = true", ["rm terraform_data.c"]),
  });
  expect(await migrate("m.hcl", "--cli", "terraform")).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining("terraform_data.b: a run would destroy it"),
  });
  writeFiles(folder, { "main.tf": dataResources("a").replace('"a" {', '"b" {') + imported });
  expect(await migrate("m.hcl", "--cli", "terraform")).toMatchObject({ exitCode: 0 });
  expect(idsOf(read(folder, "terraform.tfstate"))).toMatchObject({ "terraform_data.c": "some-id" });
  expect(await migrate("forced.hcl", "--cli", "terraform")).toMatchObject({ exitCode: 0 });
});

test("when the last write is refused, the first is rolled back", async ({ onTestFinished }) => {
  const backend = await startHttpBackend();
  onTestFinished(() => backend.close());
  const text = migration("multi_state", 'from_dir = "r"\nto_dir = "a"\nfrom_skip_plan = true\nto_skip_plan = true', [
    "mv terraform_data.a terraform_data.a",
  ]);
  const { folder, migrate } = shell({ ...LOCAL, "r/main.tf": backend.block + dataResources("a"), "m.hcl": text });
  await initAndApply("terraform", join(folder, "r"));
  backend.pushes = "refuse";
  expect(await migrate("m.hcl")).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("rolled back") });
  expect(idsOf(read(folder, "a/terraform.tfstate"))).toEqual(idsOf(LOCAL["a/terraform.tfstate"]));
});

test("the window opens a migration as staged changes", async () => {
  const folder = scratch({
    ...LOCAL,
    "migrations/m.hcl": migration("multi_state", 'from_dir = "a"\nto_dir = "b"', ["xmv t.web_* t.n$1"]),
  });
  const engine = await startEngine([join(folder, "migrations/m.hcl")]);
  expect((await engine.api.overview()).staged.steps).toEqual(["Migration test"]);
  await engine.apply();
  expect(idsOf(read(folder, "b/terraform.tfstate"))).toEqual({ "t.n1": "1", "t.n2": "2" });
});

test("an action that matches nothing is named, and the others apply", async () => {
  const text = migration("state", 'dir = "a"\nskip_plan = true', ["xmv t.typo_* t.$1", "mv t.a t.b"]);
  const { folder, migrate } = shell({ ...LOCAL, "m.hcl": text });
  expect(await migrate("m.hcl")).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("t.typo_* t.$1: this matches nothing"),
  });
  expect(idsOf(read(folder, "a/terraform.tfstate"))).toHaveProperty(["t.b"]);
});

test.for(CLIS)(
  "with %s, a fresh checkout is initialised: a backend, and a local root's providers",
  async (cli, { onTestFinished }) => {
    const backend = await startHttpBackend();
    onTestFinished(() => backend.close());
    const pet = 'resource "random_pet" "p" {}\n';
    const { folder, migrate } = shell({
      "r/main.tf": backend.block + dataResources("a"),
      "l/main.tf": pet,
      "m.hcl": migration("multi_state", 'from_dir = "r"\nto_dir = "l"', ["mv terraform_data.a terraform_data.a"]),
    });
    for (const root of ["r", "l"]) {
      await initAndApply(cli, join(folder, root));
      rmSync(join(folder, root, ".terraform"), { recursive: true });
    }
    writeFiles(folder, { "r/main.tf": backend.block, "l/main.tf": pet + dataResources("a") });
    vi.stubEnv("TF_CLI_ARGS_init", `-plugin-dir=${pluginFolder}`);
    expect(await migrate("m.hcl", "--cli", cli)).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining("Running init in r.\nRunning init in l."),
    });
    expect([idsOf(backend.state), Object.keys(idsOf(read(folder, "l/terraform.tfstate")))]).toEqual([
      {},
      ["random_pet.p", "terraform_data.a"],
    ]);
  },
);

test("an init that would migrate a state stops the migration instead", async ({ onTestFinished }) => {
  const backend = await startHttpBackend();
  onTestFinished(() => backend.close());
  const { folder, migrate } = shell({
    "main.tf": dataResources("a"),
    "m.hcl": migration("state", "", ["rm terraform_data.a"]),
  });
  await initAndApply("terraform", folder);
  writeFiles(folder, { "main.tf": backend.block });
  const before = read(folder, "terraform.tfstate");
  vi.stubEnv("TF_CLI_ARGS_init", "-force-copy");
  expect(await migrate("m.hcl", "--cli", "terraform")).toMatchObject({
    failed: true,
    stderr: expect.stringContaining("could not be initialised"),
  });
  expect([backend.state, read(folder, "terraform.tfstate")]).toEqual(["", before]);
});

test("a folder is no migration", async () => {
  expect(await shell(LOCAL).migrate("a")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("this is a folder"),
  });
});
