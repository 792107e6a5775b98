// `statecraft check` beyond damaged files: healthy states, interrupted Applies, trust and remote states.
import { chmodSync, existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { execa } from "execa";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { moveOf } from "../../../e2e/support/changes.ts";
import { CLIS, dataResources, init, initAndApply, listed, runCli } from "../../../e2e/support/clis.ts";
import { check, checkWith } from "../../../e2e/support/doctor.ts";
import { startTrusted } from "../../../e2e/support/engine.ts";
import { startHttpBackend } from "../../../e2e/support/http-backend.ts";
import { contentsOf, read, scratch, writeFiles } from "../../../e2e/support/scratch.ts";
import { FORMAT_3, idsOf, stateText } from "../../../e2e/support/states.ts";

const CODE = dataResources("a", "b", "c");
const alarms = ({ problems }) => problems.filter(({ severity }) => severity !== "note");

async function httpBackend() {
  const backend = await startHttpBackend();
  onTestFinished(backend.close);
  return backend;
}

describe.each(CLIS)("what %s leaves behind raises no alarm", (cli) => {
  const removedBlocks = [..."abc"]
    .map((name) => `removed {\n  from = terraform_data.${name}\n  lifecycle {\n    destroy = false\n  }\n}\n`)
    .join("");

  test.each([
    ["state rm of everything", CODE, ["state", "rm", ...[..."abc"].map((name) => `terraform_data.${name}`)]],
    ["destroy", CODE, ["destroy", "-auto-approve"]],
    ["an apply of no code", "", ["apply", "-auto-approve"]],
    ["an apply of removed blocks", removedBlocks, ["apply", "-auto-approve"]],
  ])("after %s", async (_, code, command) => {
    const folder = scratch({ "main.tf": CODE });
    await initAndApply(cli, folder);
    await runCli(cli, writeFiles(folder, { "main.tf": code }), ...command);
    expect(await check(folder, "--fix")).toMatchObject({
      exitCode: 0,
      problems: [{ kind: "emptied", severity: "note", fixed: false }],
    });
  });

  test("after a migration to a backend, and a destroy there", async () => {
    const folder = scratch({ "main.tf": CODE });
    await initAndApply(cli, folder);
    writeFiles(folder, { "backend.tf": (await httpBackend()).block });
    await runCli(cli, folder, "init", "-force-copy");
    const { home } = await startTrusted(folder, cli);
    const before = contentsOf(folder);
    expect(before["terraform.tfstate"]).toBe("");
    for (const path of [".", "terraform.tfstate"])
      expect((await checkWith(home, folder, path, "--fix")).problems).toEqual([]);
    expect(contentsOf(folder)).toEqual(before);

    await runCli(cli, folder, "destroy", "-auto-approve");
    expect(alarms(await checkWith(home, folder, "."))).toEqual([]);
  });

  test("after a migration of its workspaces to another path", async () => {
    const folder = scratch({ "main.tf": CODE });
    await initAndApply(cli, folder);
    await runCli(cli, folder, "workspace", "new", "other");
    await runCli(cli, folder, "apply", "-auto-approve");
    const backend = 'terraform {\n  backend "local" {\n    path = "new.tfstate"\n    workspace_dir = "new"\n  }\n}\n';
    await runCli(cli, writeFiles(folder, { "backend.tf": backend }), "init", "-force-copy");
    expect(alarms(await check(folder))).toEqual([]);
  });
});

describe("an Apply that was killed between its two writes", () => {
  async function interrupted() {
    const folder = scratch({
      "a.tfstate": stateText({ "t.x": "x", "t.y": "y" }, { lineage: "a" }),
      "b.tfstate": stateText({ "t.z": "z" }, { lineage: "b" }),
    });
    const files = ["a.tfstate", "b.tfstate"].map((name) => join(folder, name));
    const home = scratch();
    const changes = [moveOf(`file:${files[0]}`, "t.x", "t.x", `file:${files[1]}`)];
    const crash = ["e2e/support/crash.ts", JSON.stringify({ home, files, changes, step: 3 })];
    await execa(process.execPath, crash, { reject: false });
    const held = () => files.map((file) => Object.values(idsOf(read(file))).join(""));
    expect(held()).toEqual(["xy", "xz"]);
    return { folder, home, held };
  }

  test.each([".", "b.tfstate"])("is reported by check %s, and finished by --fix", async (path) => {
    const { folder, home, held } = await interrupted();
    expect(await checkWith(home, folder, path)).toMatchObject({ exitCode: 1, kinds: ["interrupted"] });
    expect(held()).toEqual(["xy", "xz"]);
    expect(await checkWith(home, folder, path, "--fix")).toMatchObject({ exitCode: 0, problems: [{ fixed: true }] });
    expect(held()).toEqual(["y", "xz"]);
    expect((await checkWith(home, folder, path)).problems).toEqual([]);
  });

  test("is left to the user once someone has touched one of its states", async () => {
    const { folder, home, held } = await interrupted();
    writeFiles(folder, {
      "b.tfstate": stateText({ "t.z": "z" }, { lineage: "b", serial: 3 }).replace('"id": "z"', '"id": "w"'),
    });
    expect(await checkWith(home, folder, ".", "--fix")).toMatchObject({
      exitCode: 1,
      problems: [{ kind: "interrupted", fixed: false }],
    });
    expect(held()).toEqual(["xy", "w"]);
  });
});

test("no CLI runs, and no backend is asked, until the folder is trusted", async () => {
  const backend = await httpBackend();
  const folder = scratch({
    "remote/main.tf": backend.block,
    "local/main.tf": "",
    "local/terraform.tfstate": `\uFEFF${stateText({ "t.a": "a" })}`,
    "old/main.tf": "",
    "old/terraform.tfstate": stateText({ "t.b": "b" }),
    "old/errored.tfstate": FORMAT_3,
  });
  await init("terraform", join(folder, "remote"));
  const { home: trusting } = await startTrusted(join(folder, "remote"), "terraform");
  const spies = scratch(
    Object.fromEntries(CLIS.map((cli) => [cli, '#!/bin/sh\ntouch "$(dirname "$0")/ran"\nexit 1\n'])),
  );
  for (const cli of CLIS) chmodSync(join(spies, cli), 0o755);
  vi.stubEnv("PATH", spies + delimiter + process.env.PATH);
  onTestFinished(() => void vi.unstubAllEnvs());
  backend.requests.length = 0;

  const { kinds } = await check(folder, "--fix");
  expect([kinds.sort(), existsSync(join(spies, "ran")), backend.requests]).toEqual([
    ["encoding", "stray-state", "unchecked"],
    false,
    [],
  ]);
  await checkWith(trusting, folder, "remote");
  expect(existsSync(join(spies, "ran"))).toBe(true);
});

test.each(CLIS)("an http state that %s cannot pull comes with steps that mend it", async (cli) => {
  const backend = await httpBackend();
  const folder = scratch({ "main.tf": backend.block + CODE });
  await initAndApply(cli, folder);
  backend.state = `Acquiring state lock...\n${backend.state}`;
  const { home } = await startTrusted(folder, cli);
  const { exitCode, problems } = await checkWith(home, folder, ".");
  expect([exitCode, JSON.stringify(problems).includes("backend-password")]).toEqual([1, false]);

  const [download, upload] = problems[0].detail.match(/curl .*/g);
  const work = scratch();
  const follow = (step) => execa("sh", ["-c", step.replace("USER", "team:backend-password")], { cwd: work });
  await follow(download);
  expect((await check(work, "--fix")).exitCode).toBe(0);
  await follow(upload);
  expect(await listed(cli, folder)).toHaveLength(3);
});

test("an object is tracked twice by roots, even of one lineage, but not by a pulled copy or by its policy", async () => {
  const bucket = { attributes: { id: "logs", arn: "arn:aws:s3:::logs" } };
  const state = stateText({
    "aws_s3_bucket.logs": bucket,
    "aws_s3_bucket_policy.logs": { attributes: { id: "logs" } },
  });
  const folder = scratch({ "a/main.tf": "", "a/terraform.tfstate": state, "a/pulled.tfstate": state });
  expect((await check(folder)).problems).toEqual([]);
  for (const root of "bc")
    writeFiles(join(folder, root), { "main.tf": "", "terraform.tfstate": stateText({ "aws_s3_bucket.copy": bucket }) });
  expect((await check(folder)).problems).toMatchObject([
    { kind: "tracked-twice", state: "a / default" },
    { kind: "tracked-twice", state: "b / default" },
    { kind: "tracked-twice", state: "c / default" },
  ]);
});
