import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { CLIS, dataResources, initAndApply, runCli, statecraft } from "../../e2e/support/clis.ts";
import { startHttpBackend } from "../../e2e/support/http-backend.ts";
import { backupsIn, read, scratch, writeFiles } from "../../e2e/support/scratch.ts";
import { idsOf, stateText } from "../../e2e/support/states.ts";

function shell(files) {
  const [home, folder] = [scratch(), scratch(files)];
  return { folder, run: (line) => statecraft(home, folder, ...line.split(" ")) };
}

const at = (serial, specs, lineage) => stateText(specs, { serial, lineage });

test("list reads a file, a root's selected workspace, or a named one", async () => {
  const { run } = shell({
    "r/main.tf": "",
    "r/terraform.tfstate": at(1, { "t.plain": "1" }),
    "r/terraform.tfstate.d/blue/terraform.tfstate": at(1, { "t.blue": "1" }),
    "r/.terraform/environment": "blue",
  });
  expect(await run("list r/terraform.tfstate")).toMatchObject({ exitCode: 0, stdout: "t.plain" });
  expect(await run("list r")).toMatchObject({ exitCode: 0, stdout: "t.blue" });
  expect(await run("list r --workspace default")).toMatchObject({ exitCode: 0, stdout: "t.plain" });
});

test("output prints values exactly, sensitive ones only when named, and reports every missing name", async () => {
  const outputs = { big: { value: 0, type: "number" }, key: { value: "secret", type: "string", sensitive: true } };
  const { run } = shell({ s: stateText({}, { outputs }).replace('"value": 0', '"value": 12345678901234567890') });
  expect(await run("output s")).toMatchObject({ exitCode: 0, stdout: '{\n  "big": 12345678901234567890\n}' });
  expect(JSON.parse((await run("output s key")).stdout)).toEqual({ key: "secret" });
  expect(await run("output s x key y")).toMatchObject({
    exitCode: 1,
    stdout: "",
    stderr: expect.stringContaining("x, y"),
  });
});

test.each([
  ["list", "Usage"],
  ["list s --force", "does not apply"],
  ["list s --nonsense", "--nonsense"],
  ["list missing", "does not exist"],
  ["list broken", "cut off"],
  ["list newer", "format version 9, newer than the 4"],
  ["list empty", "not a root"],
  ["list r --workspace typo", "no workspace named typo"],
  ["list r --workspace ../r", "cannot name a workspace"],
  ["push r missing", "does not exist"],
  ["push r newer", "format version 9, newer than the 4"],
  ["merge s s", "--out"],
  ["lsit s", "neither a path nor a subcommand"],
  ["s", "no display"],
  ["kubernetes:context/namespace", "no display"],
])("statecraft %s exits 2, naming the cause", async (line, cause) => {
  const { run } = shell({ s: at(1, {}), broken: "{", newer: '{"version": 9}', "empty/x": "", "r/main.tf": "" });
  expect(await run(line)).toMatchObject({ exitCode: 2, stdout: "", stderr: expect.stringContaining(cause) });
});

test("an older Node is turned away before anything is done", async ({ onTestFinished }) => {
  const { folder, run } = shell({ "r/main.tf": "", s: at(1, { "t.a": "1" }) });
  const pretend = encodeURIComponent('Object.defineProperty(process.versions, "node", { value: "24.1.0" })');
  vi.stubEnv("NODE_OPTIONS", `--import=data:text/javascript,${pretend}`);
  onTestFinished(() => vi.unstubAllEnvs());
  expect(await run("push r s")).toMatchObject({
    exitCode: 2,
    stderr: "Statecraft needs Node >=26, and this is 24.1.0.",
  });
  expect(existsSync(join(folder, "r/terraform.tfstate"))).toBe(false);
});

describe.each(CLIS)("pull and push on the http backend, through %s", (cli) => {
  test("act when that loses nothing, and otherwise exit 1", async ({ onTestFinished }) => {
    const backend = await startHttpBackend();
    onTestFinished(() => backend.close());
    const { folder, run: plain } = shell({ "r/main.tf": backend.block + dataResources("a", "b") });
    const run = (line) => plain(`${line} --cli ${cli}`);
    const root = join(folder, "r");
    await initAndApply(cli, root);
    expect((await run("list r")).stdout).toBe("terraform_data.a\nterraform_data.b");

    expect(await run("pull r copy")).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining("Only r / default exists"),
    });
    expect(statSync(join(folder, "copy")).mode).toBe(0o100600);
    expect(await run("push r copy")).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("In sync") });

    // Our record of the pull proves that this removal is newer, and no fork.
    await runCli(cli, folder, "state", "rm", "-state=copy", "terraform_data.b");
    expect(await run("pull r copy")).toMatchObject({ exitCode: 1 });
    expect(await run("push r copy")).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("copy is newer") });
    expect(Object.keys(idsOf(backend.state))).toEqual(["terraform_data.a"]);

    const old = read(folder, "copy");
    await runCli(cli, root, "apply", "-auto-approve");
    expect(await run("push r copy")).toMatchObject({ exitCode: 1 });
    expect(await run("pull r copy")).toMatchObject({ exitCode: 0 });
    expect([read(backupsIn(folder).at(-1)), idsOf(read(folder, "copy"))]).toEqual([old, idsOf(backend.state)]);

    const kept = backend.state;
    writeFiles(folder, {
      fork: at(99, { "t.x": "x" }, JSON.parse(kept).lineage),
      other: at(99, { "t.y": "y" }, "other"),
    });
    expect(await run("push r fork")).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("Forked") });
    expect(await run("push r other")).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("Unrelated") });
    expect(backend.state).toBe(kept);
    expect(await run("push r other --force")).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining("terraform_data.b would be lost"),
    });
    expect([idsOf(backend.state), JSON.parse(backend.state).lineage]).toEqual([{ "t.y": "y" }, "other"]);

    backend.state = "";
    expect(await run("push r fork")).toMatchObject({ exitCode: 0 });
    expect(await run("push r fork")).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("In sync") });
  });
});

test("merge writes a serial above both, or names every conflict and writes nothing", async () => {
  const { folder, run } = shell({
    base: at(4, { "t.a": "a", "t.old": "o" }),
    local: at(7, { "t.a": "a", "t.l": "l" }),
    remote: at(5, { "t.a": "a", "t.old": "o", "t.r": "r" }),
    clash: at(5, { "t.a": "z", "t.r": "other" }),
    stranger: at(5, {}, "other"),
  });
  expect(await run("merge local remote --base base --out three")).toMatchObject({ exitCode: 0 });
  expect([idsOf(read(folder, "three")), JSON.parse(read(folder, "three")).serial]).toEqual([
    { "t.a": "a", "t.l": "l", "t.r": "r" },
    8,
  ]);
  await run("merge local remote --out two");
  expect(Object.keys(idsOf(read(folder, "two")))).toEqual(["t.a", "t.l", "t.old", "t.r"]);
  expect(await run("merge clash remote --out none")).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/t\.a.*\n.*t\.r/),
  });
  expect(await run("merge stranger remote --out none")).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("unrelated"),
  });
  expect(existsSync(join(folder, "none"))).toBe(false);
  expect(await run("merge local remote --out stranger")).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("not overwritten"),
  });
});

test.each([
  "merge twice newer --out merged",
  "merge newer newer --out twice",
  "pull newer twice",
  "push twice newer",
  "push newer twice --force",
])("%s is refused where it would overlook one of two objects at an address", async (line) => {
  const twice = at(5, { "t.a[0]": "one", "t.a[1]": "two" }).replace('"index_key": 1', '"index_key": 0');
  const { folder, run } = shell({ twice, newer: at(6, { "t.a[0]": "two", "t.b": "b" }) });
  expect(await run(line)).toMatchObject({
    exitCode: 1,
    stderr: "twice lists different objects as t.a[0]. Repair that first.",
  });
  expect([read(folder, "twice"), existsSync(join(folder, "merged"))]).toEqual([twice, false]);
});
