import { existsSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { CLIS, dataResources, initAndApply, statecraft } from "../support/clis.ts";
import { startEngine, startTrusted } from "../support/engine.ts";
import { scratch, writeFiles } from "../support/scratch.ts";
import { at } from "../support/states.ts";
import { backendBlock, freshName, s3Settings } from "./support/places.ts";
import { eventually, runReaching } from "./support/rooted.ts";
import { S3_LOGIN } from "./support/servers.ts";

const resource = (name) => `resource "terraform_data" "${name}" {\n  input = "\${var.stage}-\${var.zone}"\n}\n`;
const codeOf = (...names) => `variable "stage" {}\nvariable "zone" {}\n${names.map(resource).join("")}`;
const INCLUDE = 'include "root" {\n  path = find_in_parent_folders("root.hcl")\n}\n';

function project() {
  const config = JSON.stringify(s3Settings(`${freshName()}/\${path_relative_to_include()}/terraform.tfstate`));
  return scratch({
    "root.hcl": `remote_state {
  backend = "s3"
  generate = { path = "backend.tf", if_exists = "overwrite_terragrunt" }
  config = ${config}
}
terraform {
  extra_arguments "zone" {
    commands = get_terraform_commands_that_need_vars()
    required_var_files = ["\${get_parent_terragrunt_dir()}/common.tfvars"]
  }
}
inputs = { stage = "prod" }
`,
    "common.tfvars": 'zone = "a"\n',
    "catalog/network/main.tf": codeOf("vpc", "dns"),
    "live/network/terragrunt.hcl": `${INCLUDE}terraform {\n  source = "../../catalog//network"\n}\n`,
    "live/app/terragrunt.hcl": INCLUDE,
    "live/app/main.tf": codeOf("web"),
  });
}

const terragrunt = async (cli, cwd, ...args) =>
  (
    await execa(
      "terragrunt",
      ["run", "--non-interactive", "--no-tips", "--tf-forward-stdout", `--tf-path=${cli}`, "--", ...args],
      { cwd },
    )
  ).stdout;

async function read(engine, label) {
  await engine.id(label);
  const id = await engine.id(label);
  expect(await engine.view(label)).toMatchObject({ failure: undefined, summary: { exists: true } });
  return id;
}

test("units appear without anything being run", async () => {
  const folder = project();
  writeFiles(folder, { "terragrunt.hcl": 'locals {\n  ran = run_cmd("touch", "ran")\n}\n' });
  const engine = await startEngine([folder]);
  await engine.id("live/app / default");
  const { projects, states } = await engine.api.overview();
  expect(projects[0].roots.map(({ name, backend }) => [name, backend])).toEqual([
    ["live/app", "terragrunt"],
    ["live/network", "terragrunt"],
  ]);
  expect(Object.values(states)[0].failure.code).toBe("untrusted");
  expect(readdirSync(folder, { recursive: true }).filter((name) => /ran|cache/.test(name))).toEqual([]);
});

describe.each(CLIS)("over %s", (cli) => {
  async function applied() {
    const folder = project();
    const [network, app] = ["live/network", "live/app"].map((unit) => join(folder, unit));
    await Promise.all([network, app].map((unit) => terragrunt(cli, unit, "apply", "-auto-approve")));
    return { folder, network, app };
  }

  test("an object moves between units once their plans pass", async () => {
    const { folder, network, app } = await applied();
    rmSync(join(network, ".terragrunt-cache"), { recursive: true });
    const engine = await startTrusted(folder, cli);
    const { api } = engine;
    const [from, to] = [await read(engine, "live/network / default"), await read(engine, "live/app / default")];
    expect((await engine.view("live/app / default")).location).toMatch(/^s3: .*live\/app\/terraform\.tfstate$/);
    await api.stageMove({ state: from, toState: to, targets: [at("terraform_data.dns")] });
    const prove = async () => {
      const { id } = await api.review({ kind: "staged" });
      const { passed, states } = await api.prove({ review: id });
      return {
        id,
        passed,
        found: states
          .flatMap(
            ({ failure, caused, pending }) => failure?.message ?? [...caused, ...pending].map(({ kind }) => kind),
          )
          .sort(),
      };
    };
    expect(await prove()).toMatchObject({ passed: false, found: ["create", "destroy"] });

    writeFiles(folder, { "catalog/network/main.tf": codeOf("vpc"), "live/app/main.tf": codeOf("web", "dns") });
    const { id, ...proof } = await prove();
    expect(proof).toEqual({ passed: true, found: [] });
    await api.apply({ review: id });
    for (const unit of [network, app]) await terragrunt(cli, unit, "plan", "-detailed-exitcode");
    expect((await statecraft(engine.home, folder, "list", "live/app")).stdout).toBe(
      "terraform_data.dns\nterraform_data.web",
    );
    expect((await api.timeline({ state: to })).entries.map(({ source }) => source)).toEqual([
      "written by Statecraft",
      "S3 version",
    ]);
  });

  test("errored.tfstate is found in the cache and merged, a run applies, and staged work survives a restart", async () => {
    const { folder, app } = await applied();
    const cache = join(app, ".terragrunt-cache");
    const working = dirname(
      join(
        cache,
        readdirSync(cache, { recursive: true }).find((name) => name.endsWith("backend.tf")),
      ),
    );
    const errored = JSON.parse(await terragrunt(cli, app, "state", "pull"));
    errored.resources.push({
      ...errored.resources[0],
      name: "zombie",
      instances: [{ schema_version: 0, attributes: { id: "z" } }],
    });
    writeFiles(working, { "errored.tfstate": JSON.stringify({ ...errored, serial: errored.serial + 1 }) });
    const engine = await startTrusted(folder, cli);
    const [{ path }] = (await engine.view("live/app / default")).localSides;
    const state = await read(engine, "live/app / default");
    await engine.api.compare({ state, local: { kind: "file", path } });
    await engine.apply({ kind: "push" });
    expect([existsSync(path), await terragrunt(cli, app, "state", "list")]).toEqual([
      false,
      "terraform_data.web\nterraform_data.zombie",
    ]);

    await engine.api.startRun({ state, operation: "plan" });
    const { plan } = await runReaching(engine, state, "done");
    await engine.api.applyRun({ state, plan: plan.id });
    await runReaching(engine, state, "done");
    expect(await terragrunt(cli, app, "state", "list")).toBe("terraform_data.web");

    await engine.api.stageForget({ state, targets: [at("terraform_data.web")] });
    const restarted = await startEngine([], engine.home);
    await eventually(async () =>
      expect((await restarted.view("live/app / default")).staged).toMatchObject({ removed: 1 }),
    );
  });
});

describe("a unit that is less plain", () => {
  const cli = "terraform";
  const failureOf = async (engine, label) => {
    await engine.id(label);
    await engine.id(label);
    return (await engine.view(label)).failure;
  };

  test("is read although it prints, and a named workspace of it creates no state in its dependency", async () => {
    const folder = project();
    const [network, app] = ["live/network", "live/app"].map((unit) => join(folder, unit));
    writeFiles(folder, {
      "catalog/network/outputs.tf": 'output "id" {\n  value = "vpc"\n}\n',
      "live/app/terragrunt.hcl": `${INCLUDE}dependency "network" {\n  config_path = "../network"\n}
locals {\n  printed = run_cmd("echo", "{ a=1 }")\n}
inputs = { vpc = dependency.network.outputs.id }
terraform {\n  before_hook "noise" {\n    commands = ["state", "workspace"]\n    execute = ["echo", "  noise"]\n  }\n}\n`,
    });
    await terragrunt(cli, network, "apply", "-auto-approve");
    await terragrunt(cli, app, "workspace", "new", "blue");
    await terragrunt(cli, app, "apply", "-auto-approve");
    const engine = await startTrusted(folder, cli);
    await engine.id("live/app / default");
    await read(engine, "live/app / blue");
    expect((await engine.api.overview()).projects[0].roots[0].states).toHaveLength(2);
    expect((await terragrunt(cli, network, "workspace", "list")).trim()).toBe("* default");
  });

  test("keeps its backend's secrets, and its states' histories apart, when its key is edited", async () => {
    const unit = (key, extra = "") =>
      `remote_state {\n  backend = "s3"\n  config = ${JSON.stringify({ ...s3Settings(key), access_key: S3_LOGIN.accessKeyId, secret_key: S3_LOGIN.secretAccessKey })}\n}\n${extra}`;
    const [dev, prod] = [freshName(), freshName()];
    const folder = scratch({
      "u/terragrunt.hcl": unit(dev),
      "u/main.tf": `${backendBlock("s3", {})}${dataResources("a")}`,
    });
    await terragrunt(cli, join(folder, "u"), "apply", "-auto-approve");
    const engine = await startTrusted(folder, cli);
    const state = await read(engine, "u / default");
    writeFiles(folder, { "u/terragrunt.hcl": unit(prod) });
    await expect(engine.api.load({ state, again: true })).rejects.toThrow("init -reconfigure");

    const reconfigure =
      'terraform {\n  extra_arguments "again" {\n    commands = ["init"]\n    arguments = ["-reconfigure"]\n  }\n}\n';
    writeFiles(folder, { "u/terragrunt.hcl": unit(prod, reconfigure) });
    await engine.api.load({ state, again: true });
    expect((await engine.view("u / default")).location).toContain(prod);
    expect((await engine.api.timeline({ state: await engine.id("u / default") })).entries).toEqual([]);
    expect(JSON.stringify(engine.sent)).not.toContain(S3_LOGIN.secretAccessKey);
  });

  test("with a state of its own is not written in the cache, where Terragrunt would undo that", async () => {
    const folder = scratch({ "u/main.tf": dataResources("a") });
    const unit = join(folder, "u");
    await initAndApply(cli, unit);
    writeFiles(unit, { "terragrunt.hcl": "" });
    const engine = await startTrusted(folder, cli);
    await engine.api.stageForget({ state: await read(engine, "u / default"), targets: [at("terraform_data.a")] });
    await expect(engine.apply()).rejects.toThrow("would be copied over again");

    await terragrunt(cli, unit, "state", "rm", "terraform_data.a");
    expect((await failureOf(await startTrusted(folder, cli), "u / default")).message).toContain("which differs");
  });
});
