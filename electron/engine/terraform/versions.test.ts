import { join } from "node:path";
import { execa } from "execa";
import { afterEach, expect, test, vi } from "vitest";
import { startEngine, startTrusted } from "../../../e2e/support/engine.ts";
import { startHttpBackend } from "../../../e2e/support/http-backend.ts";
import { read, scratch, writeFiles } from "../../../e2e/support/scratch.ts";
import { at, idsOf } from "../../../e2e/support/states.ts";
import { pluginFolder, toolsetFolder } from "../../../scripts/set-up/clis.ts";
import { adoptLoginEnvironment } from "./login-shell.ts";

const program = (version, name = "terraform") => join(toolsetFolder(version), "bin", name);
const nulls = (...names) => names.map((name) => `resource "null_resource" "${name}" {\n  count = 2\n}\n`).join("");

async function applyWith(command, cwd, plugins, env) {
  await execa(command, ["init", `-plugin-dir=${plugins}`], { cwd, env });
  await execa(command, ["apply", "-auto-approve"], { cwd, env });
}

afterEach(() => vi.unstubAllEnvs());

test.each([
  ["Terraform 0.13.7", program("0.13")],
  ["Terraform 1.5.7", program("1.5")],
  ["Terraform 1.15.5", program("current")],
  ["OpenTofu 1.11.5", program("current", "tofu")],
])("%s reads, proves a move and pushes it", async (name, command) => {
  const backend = await startHttpBackend();
  const folder = scratch({ "local/main.tf": nulls("stays", "goes"), "remote/main.tf": backend.block + nulls("there") });
  const roots = ["local", "remote"].map((root) => join(folder, root));
  for (const root of roots) await applyWith(command, root, pluginFolder);
  const engine = await startTrusted(folder, undefined, { command });
  const { api } = engine;
  const remote = await engine.id("remote / default");
  await api.stageMove({
    state: await engine.id("local / default"),
    toState: remote,
    targets: [at("null_resource.goes", "resource")],
  });
  const { id } = await api.review({ kind: "staged" });
  expect(await api.prove({ review: id })).toMatchObject({
    passed: false,
    states: [{ failure: undefined }, { failure: undefined }],
  });
  writeFiles(folder, { "local/main.tf": nulls("stays"), "remote/main.tf": backend.block + nulls("there", "goes") });
  expect(await api.prove({ review: id })).toMatchObject({ passed: true });
  await api.apply({ review: id });
  for (const cwd of roots) await execa(command, ["plan", "-detailed-exitcode"], { cwd });
  expect([Object.keys(idsOf(backend.state)).length, (await api.overview()).projects[0].roots[1].cli]).toEqual([
    4,
    name,
  ]);

  await api.startRun({ state: remote, operation: "refresh" });
  await expect
    .poll(() => api.run({ state: remote }), { timeout: 20_000 })
    .toMatchObject(name.includes("0.13") ? { failure: { code: "version-mismatch" } } : { status: "done" });
  await backend.close();
});

test.each([
  ["0.11", 3],
  ["0.12", 4],
])("a state from real Terraform %s opens", async (version, format) => {
  const folder = scratch({ "r/main.tf": `${nulls("a")}output "o" {\n  value = "v"\n}\n` });
  // These versions predate the provider settings in the tests' CLI configuration.
  await applyWith(program(version), join(folder, "r"), join(toolsetFolder(version), "bin"), {
    TF_CLI_CONFIG_FILE: join(scratch({ rc: "" }), "rc"),
  });
  const engine = await startEngine([folder]);
  const state = await engine.id("r / default");
  expect((await engine.view("r / default")).summary).toMatchObject({ format, instances: 2 });
  expect(await engine.api.values({ state, of: "outputs" })).toMatchObject([{ name: "o", text: "v" }]);
  expect(Object.keys(idsOf(read(folder, "r/terraform.tfstate")))).toEqual(["null_resource.a[0]", "null_resource.a[1]"]);
});

test("started without a terminal, the engine takes the PATH and variables of the user's login shell", async () => {
  const profile = 'export PATH="/from/profile:$PATH" FROM_PROFILE=yes\n';
  for (const [name, value] of Object.entries({ TERM: "", PATH: process.env.PATH, FROM_PROFILE: undefined }))
    vi.stubEnv(name, value);
  vi.stubEnv("HOME", scratch({ ".profile": profile, ".bash_profile": profile, ".zprofile": profile }));
  await adoptLoginEnvironment();
  expect([process.env.PATH.split(":")[0], process.env.FROM_PROFILE]).toEqual(["/from/profile", "yes"]);
});
