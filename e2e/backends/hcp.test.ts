import { chmodSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { CLIS, dataResources, initAndApply, runCli } from "../support/clis.ts";
import { startEngine, startTrusted } from "../support/engine.ts";
import { read, scratch, writeFiles } from "../support/scratch.ts";
import { at, stateText } from "../support/states.ts";
import { HCP_TOKEN, type Hcp, startHcp } from "./support/hcp.ts";
import { hcpBlock } from "./support/places.ts";
import { eventually, rootView, runReaching } from "./support/rooted.ts";

const BUILT_IN = { resourceProvider: 'provider["terraform.io/builtin/terraform"]' };
const stateAt = (serial) =>
  stateText({ "terraform_data.a": { ...BUILT_IN, attributes: { id: `a${serial}` } } }, { serial });

let hcp: Hcp;
beforeEach(async () => {
  hcp = await startHcp();
});
afterEach(async () => {
  vi.unstubAllEnvs();
  await hcp.close();
});

async function open(block, cli = "terraform", settings = {}) {
  const folder = scratch({ "app/main.tf": block });
  const engine = await startTrusted(folder, cli, settings);
  const root = await eventually(async () => {
    const view = await rootView(engine);
    expect(view.states.length > 0 || view.isListed || Boolean(view.failure)).toBe(true);
    expect((await engine.api.overview()).loading).toBeUndefined();
    return view;
  });
  const names = Object.values((await engine.api.overview()).states).map(({ name }) => name);
  return { engine, api: engine.api, root, names, folder };
}

async function initialised(block, label, cli) {
  const opened = await open(block, cli);
  await opened.api.initRoot({ root: opened.root.key });
  return { ...opened, state: await eventually(() => opened.engine.id(`app / ${label}`)) };
}

test("nothing is sent before the folder is trusted", async () => {
  const engine = await startEngine([scratch({ "app/main.tf": hcpBlock("remote", hcp, { prefix: "app-" }) })]);
  await engine.api.loadAll();
  expect([(await rootView(engine)).failure.code, hcp.requests]).toEqual(["untrusted", []]);
});

test("a prefix is listed over pages and a rate limit, and mapped both ways", async () => {
  for (let number = 100; number < 330; number++) hcp.add(`app-${number}`);
  hcp.add("my-app-too");
  hcp.throttled = 2;
  const { api, root, names } = await open(hcpBlock("remote", hcp, { prefix: "app-" }));
  expect([names.length, names[0], names.includes("default")]).toEqual([230, "100", false]);
  await api.createWorkspace({ root: root.key, name: "new" });
  expect(hcp.workspaces.at(-1).name).toBe("app-new");
  await expect(api.createWorkspace({ root: root.key, name: "default" })).rejects.toThrow("no default workspace");
});

test.each([
  [["app"], ["app"]],
  [{ team: "web" }, ["team=web"]],
])("tags %j and a project choose and mark workspaces", async (tags, stored) => {
  hcp.add("in", { tags: stored, project: "prj-1" });
  hcp.add("other-project", { tags: stored, project: "prj-2" });
  hcp.add("untagged", { project: "prj-1" });
  const { api, root, names, engine } = await open(hcpBlock("cloud", hcp, { tags, project: "platform" }));
  expect(names).toEqual(["in"]);
  await api.initRoot({ root: root.key });
  await api.createWorkspace({ root: root.key, name: "new" });
  expect(hcp.workspaces.at(-1)).toMatchObject({ name: "new", tags: stored, project: "prj-1" });
  expect((await rootView(engine)).states).toHaveLength(2);
});

test.each([
  ["remote", "default"],
  ["cloud", "one"],
])("a %s name is the one workspace %s", async (type, label) => {
  hcp.store(hcp.add("one"), stateAt(1));
  const { engine, api, root, names } = await initialised(hcpBlock(type, hcp, { name: "one" }), label);
  expect(names).toEqual([label]);
  expect(await engine.view(`app / ${label}`)).toMatchObject({ summary: { instances: 1 }, deletable: false });
  await expect(api.createWorkspace({ root: root.key, name: "two" })).rejects.toThrow("no workspaces");
});

test.each([
  [{ prefix: "app-" }, { organization: null }, "names no organization"],
  [{}, {}, 'either "name" or "prefix"'],
  [{ prefix: "app-" }, { token: null }, "no token for 127.0.0.1"],
  [{ prefix: "app-" }, { token: "stale" }, "expired or refused"],
  [
    { prefix: "app-" },
    { organization: "rival" },
    "the organization rival. It answers the same when that does not exist and when your token lacks the rights",
  ],
])("workspaces %j with %j fail with: %s", async (workspaces, more, message) => {
  const settings = Object.fromEntries(
    Object.entries({ token: HCP_TOKEN, ...more }).map(([name, value]) => [name, value ?? ""]),
  );
  expect((await open(hcpBlock("remote", hcp, workspaces, settings))).root.failure.message).toContain(message);
});

test("both a name and a prefix are refused, and a missing workspace is not created by looking", async () => {
  const failureOf = async (workspaces) => {
    const { engine } = await open(hcpBlock("remote", hcp, workspaces));
    await engine.id("app / default");
    return (await engine.view("app / default")).failure.message;
  };
  expect(await failureOf({ name: "one", prefix: "app-" })).toContain('both "name" and "prefix"');
  expect(await failureOf({ name: "typo" })).toContain("the workspace acme/typo");
  expect(hcp.workspaces).toEqual([]);
});

test("the token is taken from where the real CLI takes it", async () => {
  const host = hcp.hostname;
  const home = scratch({
    ".terraform.d/plugins/terraform-credentials-vault": `#!/bin/sh\n[ "$*" = "--lab get ${host}" ] && echo '{"token":"helper"}'\n`,
  });
  chmodSync(join(home, ".terraform.d/plugins/terraform-credentials-vault"), 0o755);
  const helper =
    'credentials_helper "vault" {\n  args = ["--lab"]\n}\ncredentials "example.test" {\n  token = "foreign"\n}\n';
  const sources = [
    ["helper", { ".terraformrc": helper }, {}, {}],
    ["rc", { ".terraformrc": `${helper}credentials "${host}" {\n  token = "rc"\n}\n` }, {}, {}],
    [
      "login",
      { ".terraform.d/credentials.tfrc.json": JSON.stringify({ credentials: { [host]: { token: "login" } } }) },
      {},
      {},
    ],
    ["variable", {}, { [`TF_TOKEN_${host.replaceAll(".", "_")}`]: "variable" }, {}],
    ["block", {}, {}, { token: "block" }],
  ];
  vi.stubEnv("HOME", home);
  vi.stubEnv("TF_CLI_CONFIG_FILE", undefined);
  const lastToken = () => hcp.requests.splice(0).findLast(({ url }) => url.pathname.startsWith("/api/")).token;
  for (const [expected, files, env, settings] of sources) {
    writeFiles(home, files);
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    const { folder } = await open(hcpBlock("remote", hcp, { prefix: "app-" }, settings));
    const ours = lastToken();
    await runCli("terraform", join(folder, "app"), "init").catch(() => {});
    expect([ours, lastToken()]).toEqual([expected, expected]);
  }
});

test("state versions are paged into the history, and their download host never sees the token", async () => {
  const workspace = hcp.add("one");
  for (let serial = 1; serial <= 40; serial++) hcp.store(workspace, stateAt(serial));
  const { api, state } = await initialised(hcpBlock("cloud", hcp, { name: "one" }), "one");
  hcp.requests.length = 0;
  expect((await api.timeline({ state })).hasOlder).toBe(true);
  const { entries } = await api.timeline({ state, pages: 2 });
  expect([entries.length, (await api.versionSummary({ version: entries.at(-1).version })).serial]).toEqual([40, 1]);
  const elsewhere = hcp.requests.filter(({ url }) => url.host !== hcp.hostname);
  expect(elsewhere.map(({ token }) => token)).toEqual([undefined]);
});

test.each([
  ["1.5.7", "Downgrade the CLI to 1.5.7"],
  ["~> 9.1.0", "Upgrade the CLI to ~> 9.1.0"],
  ["1.15.0", undefined],
  ["~> 1.2", undefined],
])("a workspace set to %s says: %s", async (version, advice) => {
  hcp.store(hcp.add("one", { attributes: { "execution-mode": "remote", "terraform-version": version } }), stateAt(1));
  const { engine, api, state } = await initialised(hcpBlock("cloud", hcp, { name: "one" }), "one");
  await api.stageForget({ state, targets: [at("terraform_data.a")] });
  expect((await api.review({ kind: "staged" })).faults).toEqual(advice ? [expect.stringContaining(advice)] : []);
  if (!advice) await engine.apply();
});

test.each([
  [{ minimum: "9.0.0", maximum: "9.9.0" }, "Upgrade the CLI to 9.0.0 or newer"],
  [{ minimum: "1.0.0", maximum: "9.0.0", excluding: ["1.15.5", "1.15.6"] }, "Upgrade the CLI to newer than 1.15.6"],
  [{ minimum: "0.12.0", maximum: "1.2.0" }, "Downgrade the CLI to 1.2.0 or older"],
])("a host that wants %j says: %s", async (constraints, advice) => {
  hcp.store(hcp.add("one"), stateAt(1));
  hcp.constraints = constraints;
  const { api, state } = await initialised(hcpBlock("remote", hcp, { name: "one" }), "default");
  await api.stageForget({ state, targets: [at("terraform_data.a")] });
  expect((await api.review({ kind: "staged" })).faults).toEqual([expect.stringContaining(advice)]);
});

describe.each(["remote", "cloud"].flatMap((type) => CLIS.map((cli) => [type, cli])))(
  "a remote run of %s through %s",
  (type, cli) => {
    async function workspaceThatRuns(attributes = {}) {
      // What the host would report is what the real CLI makes of the same code here.
      const local = scratch({ "main.tf": dataResources("a") });
      await initAndApply(cli, local);
      const workspace = hcp.add("one", { attributes: { "execution-mode": "remote", ...attributes } });
      hcp.store(workspace, read(local, "terraform.tfstate"));
      writeFiles(local, { "main.tf": dataResources("a", "b") });
      const log = `${await runCli(cli, local, "plan", "-out=plan")}\n`;
      const json = await runCli(cli, local, "show", "-json", "plan");
      await runCli(cli, local, "apply", "plan");
      hcp.outcome = { log, json, state: read(local, "terraform.tfstate") };
      const label = type === "cloud" ? "one" : "default";
      const opened = await initialised(hcpBlock(type, hcp, { name: "one" }) + dataResources("a", "b"), label, cli);
      const start = async (status, more) => {
        await opened.api.startRun({ state: opened.state, operation: "plan", ...more });
        return runReaching(opened.engine, opened.state, status);
      };
      return { ...opened, start, label };
    }

    test("plans, is discarded, and is applied only once confirmed", async () => {
      vi.stubEnv("TF_CLI_ARGS_apply", "-auto-approve");
      const { engine, api, state, start, label } = await workspaceThatRuns();
      const speculative = await start("done");
      expect(speculative).toMatchObject({
        plan: { items: [{ kind: "create", address: "terraform_data.b" }] },
        remote: { isSpeculative: true, link: `https://${hcp.hostname}/app/acme/one/runs/run-1` },
      });
      await expect(api.applyRun({ state, plan: speculative.plan.id })).rejects.toMatchObject({ code: "changed" });

      await start("waiting", { confirmable: true });
      await api.stopRun({ state, kill: false });
      await runReaching(engine, state, "failed");
      const { plan } = await start("waiting", { confirmable: true });
      expect(hcp.runs.map(({ status }) => status)).toEqual(["planned_and_finished", "discarded", "planned"]);
      await api.applyRun({ state, plan: plan.id });
      expect(await runReaching(engine, state, "done")).toMatchObject({
        progress: { done: 1, total: 1 },
        output: expect.stringContaining("Apply complete"),
      });
      expect((await engine.view(`app / ${label}`)).summary.instances).toBe(2);
    });

    test("is cancelled at the host, and shows its plan as text to those who may not read the JSON", async () => {
      const { engine, api, state, start } = await workspaceThatRuns({ "auto-apply": true });
      hcp.outcome.isSlow = true;
      await start("running");
      await eventually(async () => expect((await api.run({ state })).output).toContain("Refreshing state"));
      await api.stopRun({ state, kill: false });
      expect((await runReaching(engine, state, "failed")).failure.message).toBe("It was stopped.");
      expect(hcp.runs[0].status).toBe("canceled");

      hcp.outcome = { ...hcp.outcome, isSlow: false, json: undefined };
      const run = await start(type === "cloud" ? "waiting" : "failed", { confirmable: true });
      if (type === "cloud")
        expect(run).toMatchObject({
          plan: { isTextOnly: true },
          output: expect.stringContaining("terraform_data.b will be created"),
        });
      else expect(run.failure.message).toContain("applies automatically");
      await api.stopRun({ state, kill: false });
      await runReaching(engine, state, "failed");
      expect(hcp.runs.map(({ status }) => status)).not.toContain("applied");
    });
  },
);
