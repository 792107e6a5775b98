import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { CLIS, dataResources, holdLock, initAndApply, listed, runCli } from "../../../e2e/support/clis.ts";
import { startEngine } from "../../../e2e/support/engine.ts";
import { startHttpBackend } from "../../../e2e/support/http-backend.ts";
import { contentsOf, read, scratch, writeFiles } from "../../../e2e/support/scratch.ts";
import { at, FORMAT_3, idsOf, PROVIDER, stateText } from "../../../e2e/support/states.ts";

const LOCAL = stateText({ "t.mine": "mine" }, { lineage: "local" });
const REMOTE = stateText({ "t.a": "a" }, { serial: 5 });
const backends = [];

afterEach(async () => {
  vi.unstubAllEnvs();
  await Promise.all(backends.splice(0).map((backend) => backend.close()));
});

async function project(cli, state = REMOTE, code = "") {
  const backend = await startHttpBackend();
  backends.push(backend);
  const folder = scratch({ "remote/main.tf": backend.block + code, "local.tfstate": LOCAL });
  const root = join(folder, "remote");
  await runCli(cli, root, "init");
  backend.state = state;
  const engine = await startEngine([folder]);
  await engine.api.trust({ path: folder });
  await engine.api.configureRoot({ root, settings: { cli } });
  const [local, remote] = [await engine.id("local.tfstate"), await engine.id("remote / default")];
  const moveIn = () => engine.api.stageMove({ state: local, toState: remote, targets: [at("t.mine")] });
  return { backend, folder, root, engine, api: engine.api, local, remote, moveIn };
}

describe.each(CLIS)("the http backend through %s", (cli) => {
  test("is only read until a move is applied, and its old state is kept", async () => {
    const { backend, folder, engine, api, remote, moveIn } = await project(cli);
    await moveIn();
    await api.review({ kind: "staged" });
    expect(new Set(backend.requests)).toEqual(new Set(["GET"]));
    await engine.apply();
    expect([idsOf(backend.state), idsOf(read(folder, "local.tfstate"))]).toEqual([
      { "t.a": "a", "t.mine": "mine" },
      {},
    ]);
    expect(JSON.parse(backend.state).lineage).toBe("lineage-1");

    const timeline = (await api.timeline({ state: remote })).entries;
    expect(timeline.map(({ title }) => title)).toEqual(["Move t.mine to remote / default", "Read from the backend"]);
    await api.exportVersion({ version: timeline[1].version, path: join(folder, "old") });
    expect(read(folder, "old")).toBe(REMOTE);
    expect(JSON.stringify([contentsOf(engine.home), engine.sent])).not.toContain("backend-password");
  });

  test("can be given its first state", async () => {
    const { backend, engine, moveIn } = await project(cli, "");
    await moveIn();
    await engine.apply();
    expect(idsOf(backend.state)).toEqual({ "t.mine": "mine" });
  });

  test.each([
    ["at the same serial", 5],
    ["at the next serial", 6],
  ])("keeps a colleague's write %s", async (_, serial) => {
    const { backend, engine, api, moveIn } = await project(cli);
    await moveIn();
    const { id } = await api.review({ kind: "staged" });
    backend.state = stateText({ "t.a": "a", "t.theirs": "theirs" }, { serial });
    await expect(api.apply({ review: id })).rejects.toMatchObject({ code: "changed" });
    await engine.apply();
    expect(Object.keys(idsOf(backend.state))).toEqual(["t.a", "t.mine", "t.theirs"]);
  });

  test("keeps a write that lands just before our push, whatever TF_CLI_ARGS says", async () => {
    const { backend, folder, engine, moveIn } = await project(cli);
    vi.stubEnv("TF_CLI_ARGS_state_push", "-force");
    await moveIn();
    const theirs = stateText({ "t.theirs": "theirs" }, { serial: 6 });
    backend.onLock = () => {
      backend.state = theirs;
    };
    await expect(engine.apply()).rejects.toMatchObject({ code: "changed" });
    expect([backend.state, read(folder, "local.tfstate")]).toEqual([theirs, LOCAL]);
  });

  test("keeps the source when a push is refused, and goes on when one lands without saying so", async () => {
    const { backend, folder, engine, moveIn } = await project(cli);
    await moveIn();
    backend.pushes = "refuse";
    await expect(engine.apply()).rejects.toMatchObject({ code: "cli-failed" });
    expect(read(folder, "local.tfstate")).toBe(LOCAL);
    backend.pushes = "swallow";
    await engine.apply();
    expect([Object.keys(idsOf(backend.state)), idsOf(read(folder, "local.tfstate"))]).toEqual([["t.a", "t.mine"], {}]);
  });

  test("names a lock's holder before anything is written, even when it would be written last", async () => {
    const { backend, folder, root, engine, api, local, remote } = await project(cli, "", dataResources("a"));
    await initAndApply(cli, root);
    await api.load({ state: remote, again: true });
    await api.stageMove({ state: remote, toState: local, targets: [at("terraform_data.a")] });
    const release = await holdLock(cli, root);
    await expect(engine.apply()).rejects.toMatchObject({
      code: "locked",
      lock: { id: JSON.parse(backend.lock).ID, operation: "OperationTypeApply" },
    });
    await release();
    expect([read(folder, "local.tfstate"), await listed(cli, root)]).toEqual([LOCAL, ["terraform_data.a"]]);
  });

  test("when it refuses the last write, the object waits in both states until the Apply is finished", async () => {
    const { backend, folder, engine, api, local, remote } = await project(cli);
    await api.stageMove({ state: remote, toState: local, targets: [at("t.a")] });
    backend.pushes = "refuse";
    await expect(engine.apply()).rejects.toMatchObject({ code: "interrupted" });
    expect([backend.state, idsOf(read(folder, "local.tfstate"))["t.a"]]).toEqual([REMOTE, "a"]);
    backend.pushes = "accept";
    await engine.apply({ kind: "finish", journal: (await api.overview()).interrupted.journal });
    expect([idsOf(backend.state), Object.keys(idsOf(read(folder, "local.tfstate")))]).toEqual([{}, ["t.a", "t.mine"]]);
  });

  test("in an old format is read-only until it is upgraded", async () => {
    const { backend, engine, remote, moveIn } = await project(cli, FORMAT_3);
    await expect(moveIn()).resolves.toMatchObject({
      obstacles: [{ message: expect.stringContaining("until it is upgraded") }],
    });
    await engine.apply({ kind: "upgrade", state: remote });
    expect(JSON.parse(backend.state)).toMatchObject({ version: 4, lineage: "old-lineage" });
  });

  test("pointed at another environment is another state, which staged changes and history do not follow", async () => {
    const { folder, root, engine, api, moveIn } = await project(cli);
    await moveIn();
    const { id } = await api.review({ kind: "staged" });
    const other = await startHttpBackend();
    backends.push(other);
    writeFiles(root, { "main.tf": other.block });
    await runCli(cli, root, "init", "-reconfigure");
    await expect(api.apply({ review: id })).rejects.toThrow(/backend was http.*is now http/);
    await api.rescan();
    await expect(engine.apply()).rejects.toThrow("no longer open");
    expect((await api.timeline({ state: await engine.id("remote / default") })).entries).toEqual([]);
    expect([other.state, read(folder, "local.tfstate")]).toEqual(["", LOCAL]);
  });

  test("is emptied only once its name is typed", async () => {
    const { backend, engine, api, remote } = await project(cli);
    expect((await api.review({ kind: "delete", state: remote })).states[0].items).toMatchObject([
      { address: "t.a", note: "goes on running, untracked" },
    ]);
    await expect(engine.apply({ kind: "delete", state: remote }, "prod")).rejects.toThrow("Type default");
    await engine.apply({ kind: "delete", state: remote }, "default");
    expect(idsOf(backend.state)).toEqual({});
  });
});

test("a state that the pull would thin out is shown whole, and never written", async () => {
  const { engine, moveIn } = await project(
    "terraform",
    stateText({ "t.a": "a", "t.b": { resourceProvider: `module.m[0].${PROVIDER}` } }),
  );
  expect(await engine.view("remote / default")).toMatchObject({ summary: { instances: 2 } });
  await expect(moveIn()).rejects.toThrow("leaves t.b out");
});

test("nothing runs, and the backend hears nothing, until the folder is trusted and its CLI is known", async () => {
  const backend = await startHttpBackend(
    stateText({ "terraform_data.a": { resourceProvider: 'provider["terraform.io/builtin/terraform"]' } }),
  );
  backends.push(backend);
  const folder = scratch({ "r/main.tf": backend.block });
  const root = join(folder, "r");
  const engine = await startEngine([folder]);
  const condition = async () => {
    await engine.id("r / default");
    const { failure, summary } = await engine.view("r / default");
    return failure?.code ?? summary.instances;
  };
  expect(await condition()).toBe("untrusted");
  await expect(engine.api.initRoot({ root })).rejects.toMatchObject({ code: "untrusted" });
  await engine.api.search({ query: "a" });
  expect(backend.requests).toEqual([]);
  await engine.api.trust({ path: folder });
  expect(await condition()).toBe("cli-unclear");
  await engine.api.configureRoot({ root, settings: { cli: "tofu" } });
  expect(await condition()).toBe("init-required");
  await engine.api.initRoot({ root });
  expect(await condition()).toBe(1);
});
