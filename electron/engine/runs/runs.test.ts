import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { CLIS, listed } from "../../../e2e/support/clis.ts";
import { startTrusted } from "../../../e2e/support/engine.ts";
import { read, scratch, writeFiles } from "../../../e2e/support/scratch.ts";
import { at } from "../../../e2e/support/states.ts";

async function root(cli, code) {
  const folder = scratch({ "r/main.tf": code });
  const engine = await startTrusted(folder, cli);
  const { api } = engine;
  const state = await engine.id("r / default");
  const until = async (matcher) => {
    await expect.poll(() => api.run({ state }), { timeout: 30_000 }).toMatchObject(matcher);
    return api.run({ state });
  };
  const finished = () => until({ status: expect.stringMatching(/done|failed/) });
  const run = (operation) => api.startRun({ state, operation }).then(finished);
  return { folder: join(folder, "r"), engine, api, state, until, finished, run };
}

describe.each(CLIS)("runs of %s", (cli) => {
  test("init, plan, apply, refresh and destroy, with the state kept and reloaded, and no secret shown", async () => {
    const code =
      'resource "terraform_data" "a" {\n  input = { password = "planted-secret" }\n}\noutput "token" {\n  value = "planted-secret"\n}\n';
    const { folder, engine, api, state, finished, run } = await root(cli, code);
    expect(await run("init")).toMatchObject({ status: "done", output: expect.stringContaining("initialized") });
    expect((await run("providers")).output).toContain("builtin/terraform");
    const { plan } = await run("plan");
    expect(plan.items.map(({ kind, address }) => `${kind} ${address}`)).toEqual([
      "create terraform_data.a",
      "update output.token",
    ]);
    for (const item of [0, 1]) await api.itemDiff({ listing: plan.id, item });
    await api.applyRun({ state, plan: plan.id });
    await expect(api.startRun({ state, operation: "plan" })).rejects.toThrow("already");
    expect(await finished()).toMatchObject({ status: "done", progress: { done: 1, total: 1 } });
    expect(await engine.view("r / default")).toMatchObject({ summary: { instances: 1 } });
    await expect(api.applyRun({ state, plan: plan.id })).rejects.toThrow("out of date");
    expect(await run("refresh")).toMatchObject({ status: "done", plan: { items: [] } });

    const destroy = (await run("destroy")).plan;
    await expect(api.applyRun({ state, plan: destroy.id })).rejects.toThrow("Type default");
    await api.applyRun({ state, plan: destroy.id, typed: "default" });
    await finished();
    expect(await listed(cli, folder)).toEqual([]);
    expect((await api.timeline({ state })).entries.map(({ title }) => title)).toContain(
      "As found before: a run from Statecraft",
    );
    expect([JSON.stringify(engine.sent).includes("planted-secret"), readdirSync(join(engine.home, "work"))]).toEqual([
      false,
      [],
    ]);
  });

  test("closing a project removes the plan that was waiting in it", async () => {
    const { folder, engine, api, run } = await root(cli, 'resource "terraform_data" "a" {}\n');
    const workFolders = () => readdirSync(join(engine.home, "work"));
    await run("plan");
    expect(workFolders()).toHaveLength(1);
    await api.closeProject({ path: dirname(folder) });
    await expect.poll(workFolders, { timeout: 10_000 }).toEqual([]);
  });

  test("Stop lets a run save what it has made, and meanwhile nothing else writes its state", async () => {
    const slow = 'resource "terraform_data" "slow" {\n  provisioner "local-exec" {\n    command = "sleep 60"\n  }\n}\n';
    const { folder, engine, api, state, until, finished, run } = await root(cli, 'resource "terraform_data" "a" {}\n');
    await api.applyRun({ state, plan: (await run("plan")).plan.id });
    await finished();
    writeFiles(folder, { "slow.tf": slow });
    await api.stageTaint({ state, targets: [at("terraform_data.a")], tainted: true });
    await api.applyRun({ state, plan: (await run("plan")).plan.id });
    await until({ output: expect.stringContaining("sleep 60") });
    await expect(engine.apply()).rejects.toThrow("is running on");
    await api.stopRun({ state, kill: false });
    expect(await finished()).toMatchObject({
      failure: { message: "It was stopped." },
      output: expect.stringMatching(/Interrupt received/),
    });
    expect(await listed(cli, folder)).toContain("terraform_data.slow");
  });
});

test("killing is a second step, for a run that ignores Stop", async () => {
  const { folder, api, state, until, finished } = await root("terraform", "");
  writeFiles(folder, {
    stubborn: 'trap "" INT\ncase "$1" in version | workspace) exec terraform "$@" ;; esac\necho waiting\nsleep 60\n',
  });
  await api.configureRoot({ root: folder, settings: { command: "sh stubborn" } });
  await api.startRun({ state, operation: "providers" });
  await until({ output: "waiting" });
  await api.stopRun({ state, kill: true });
  await new Promise((resolve) => setTimeout(resolve, 300));
  expect(await api.run({ state })).toMatchObject({ status: "stopping" });
  await api.stopRun({ state, kill: true });
  expect(await finished()).toMatchObject({ status: "failed" });
});

test("a run that is stopped while it is being prepared never starts", async () => {
  const { folder, api, state, finished } = await root("terraform", "");
  writeFiles(folder, { spy: 'echo "$1" >> ../calls\nexec terraform "$@"\n' });
  await api.configureRoot({ root: folder, settings: { command: "sh spy" } });
  await Promise.all([api.startRun({ state, operation: "init" }), api.stopRun({ state, kill: false })]);
  expect(await finished()).toMatchObject({ failure: { message: "It was stopped." }, output: "" });
  expect(read(folder, "../calls")).not.toContain("init");
});
