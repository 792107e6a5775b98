// Each export is run for real, and must end where Apply ends.
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { CLIS, expectCleanPlan, init, initAndApply, runCli, statecraft } from "../../../e2e/support/clis.ts";
import { startTrusted } from "../../../e2e/support/engine.ts";
import { read, scratch, writeFiles } from "../../../e2e/support/scratch.ts";
import { at, idsOf, stateText } from "../../../e2e/support/states.ts";

const KEYS = `for_each = toset(["it's \\"quoted\\"", "a b", "$HOME $\${x} \`id\`", "-x"])`;
const block = (name, body = "") => `resource "terraform_data" "${name}" {\n  ${body}\n}\n`;
const call = (name) => `module "${name}" {\n  source = "../modules/m"\n}\n`;

const BEFORE = {
  "a/main.tf": block("keyed", KEYS) + block("old") + block("forgotten") + block("one", "count = 1") + call("m"),
  "b c/main.tf": block("there"),
  "modules/m/main.tf": block("inner"),
};
const AFTER = {
  "a/main.tf": block("new") + block("one", `for_each = toset(["k'$"])`) + call("n"),
  "b c/main.tf": block("there") + block("keyed", KEYS),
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
  expect(blocks.caveats.join()).toMatch(
    /tainting or untainting t\.k\[1\].*cannot reuse an address.*only some instances of t\.k/s,
  );
  expect(blocks.files.map(({ text }) => text).join()).toMatch(/id = "0" # CHECK.*id = "" # CHECK.*destroy = false/s);
  expect(tfmigrate.caveats.join()).toContain("tainting");
  expect(JSON.stringify([blocks.files, script.files, tfmigrate.files])).not.toMatch(/planted-secret|\$\(id\)/);
});

test("blocks never move an object onto an address that another is only now leaving", async () => {
  const folder = scratch({ "a/main.tf": "", "a/terraform.tfstate": stateText({ "t.db": "1", "t.next": "2" }) });
  const { api, id } = await startTrusted(folder, "terraform");
  const state = await id("a / default");
  await api.stageForget({ state, targets: [at("t.db")] });
  await api.stagePairs({ pairs: [{ state, toState: state, target: at("t.next"), address: "t.db" }] });
  const { files, caveats } = await api.exportCode({ format: "blocks" });
  expect(files.map(({ text }) => text).join()).not.toMatch(/^moved/m);
  expect(caveats.join()).toContain("Left out: moving t.next to t.db");
});
