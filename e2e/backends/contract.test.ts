import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { CLIS, dataResources, holdLock, initAndApply, listed, runCli } from "../support/clis.ts";
import { startTrusted } from "../support/engine.ts";
import { contentsOf, scratch, writeFiles } from "../support/scratch.ts";
import { at, idsOf } from "../support/states.ts";
import { HCP_TOKEN } from "./support/hcp.ts";
import { PASSPHRASE, PLACES } from "./support/places.ts";
import { eventually } from "./support/rooted.ts";
import { CLUSTER_TOKEN, S3_LOGIN } from "./support/servers.ts";

const CASES = Object.keys(PLACES)
  .flatMap((type) => CLIS.map((cli) => [type, cli]))
  .filter(([type, cli]) => type !== "encrypted" || cli === "tofu");

const data = (...names) => names.map((name) => `terraform_data.${name}`);

describe.each(CASES)("%s through %s", (type, cli) => {
  const isHcp = type === "remote" || type === "cloud";
  const isFile = type === "local" || type === "encrypted";
  let [place, folder, root, engine, api, state, other] = [];

  const move = async (name, from, to) => {
    const stage = () => api.stageMove({ state: from, toState: to, targets: [at(`terraform_data.${name}`)] });
    await stage().catch(async (error) => {
      if (error.code !== "exposure") throw error;
      await api.acceptExposure({ text: error.message }).then(stage);
    });
  };
  const workspaces = async () => (await runCli(cli, root, "workspace", "list")).match(/\w+/g);

  beforeAll(async () => {
    place = await PLACES[type]();
    // The other side of each move is in another backend.
    const elsewhere = await PLACES[type === "pg" ? "s3" : "pg"]();
    folder = scratch({
      "app/main.tf": place.block + dataResources("a", "b"),
      "other/main.tf": elsewhere.block + dataResources("x"),
    });
    root = join(folder, "app");
    if (isHcp) writeFiles(root, { ".terraform/environment": place.workspace });
    await Promise.all([initAndApply(cli, root), initAndApply(cli, join(folder, "other"))]);
    engine = await startTrusted(folder, cli);
    api = engine.api;
    await eventually(() => engine.view(`app / ${place.workspace}`));
    [state, other] = [await engine.id(`app / ${place.workspace}`), await engine.id("other / default")];
  }, 120_000);

  afterAll(() => place.close?.());

  test("is read as the CLI lists it", async () => {
    expect(await engine.view(`app / ${place.workspace}`)).toMatchObject({
      summary: { instances: 2 },
      failure: undefined,
      encrypted: type === "encrypted",
    });
    expect(await api.lock({ state })).toEqual({});
  });

  test("gives an object to another backend and takes one from it, with their IDs", async () => {
    const pull = async (name) => idsOf(await runCli(cli, join(folder, name), "state", "pull"));
    const before = { ...(await pull("app")), ...(await pull("other")) };
    await move("b", state, other);
    await move("x", other, state);
    await engine.apply();
    const [here, there] = [await pull("app"), await pull("other")];
    expect([Object.keys(here), Object.keys(there)]).toEqual([data("a", "x"), data("b")]);
    expect({ ...here, ...there }).toEqual(before);
    const { entries, failure } = await api.timeline({ state });
    expect([entries[0].apply, failure]).toEqual([expect.any(String), undefined]);
  });

  test("loses a race without losing the winner's write", async () => {
    await move("x", state, other);
    const { id } = await api.review({ kind: "staged" });
    writeFiles(root, { "main.tf": place.block + dataResources("a", "x", "theirs") });
    await runCli(cli, root, "apply", "-auto-approve");
    await expect(api.apply({ review: id, unproven: true })).rejects.toMatchObject({ code: "changed" });
    await engine.apply();
    expect([await listed(cli, root), await listed(cli, join(folder, "other"))]).toEqual([
      data("a", "theirs"),
      data("b", "x"),
    ]);
  });

  test("under a real run's lock writes nothing, and names that run and not itself", async () => {
    await move("a", state, other);
    const release = await holdLock(cli, root);
    try {
      const { holder } = await api.lock({ state });
      const expected =
        type === "pg" ? { who: "tf@127.0.0.1" } : isHcp ? { who: "deploy-bot" } : { operation: "OperationTypeApply" };
      expect(holder).toMatchObject(expected);
      await expect(engine.apply()).rejects.toMatchObject({ code: "locked", lock: holder, state });
    } finally {
      await release();
    }
    await api.discard();
    expect([await listed(cli, root), await listed(cli, join(folder, "other"))]).toEqual([
      data("a", "theirs"),
      data("b", "x"),
    ]);
  });

  if (isFile || type === "pg")
    test("says what ends a lock that cannot be forced", async () => {
      const release = await holdLock(cli, root);
      const { holder, advice } = await api.lock({ state });
      expect(advice).toMatch(isFile ? "as long as the process" : `pg_terminate_backend(${holder.id})`);
      await expect(api.forceUnlock({ state, holder })).rejects.toMatchObject({ code: "refused", message: advice });
      await release("killed");
      await eventually(async () => expect(await api.lock({ state })).toEqual({}));
    });

  if (!isFile && type !== "pg")
    test("releases a dead run's lock, and no other", async () => {
      await (await holdLock(cli, root))("killed");
      const { holder } = await api.lock({ state });
      await expect(api.forceUnlock({ state, holder: { ...holder, who: "an earlier holder" } })).rejects.toMatchObject({
        code: "changed",
      });
      expect(await api.lock({ state })).toEqual({ holder });
      expect(await api.forceUnlock({ state, holder })).toBe("The lock is released.");
      await runCli(cli, root, "plan", "-lock-timeout=30s");
    });

  if (type !== "http")
    test("creates, lists, fills and deletes a workspace, leaving the selection alone", async () => {
      const { show: blue } = await api.createWorkspace({ root, name: "blue" });
      expect(await workspaces()).toContain("blue");
      await api.load({ state: blue });
      await move("a", state, blue);
      await engine.apply();
      expect((await engine.view("app / blue")).summary.instances).toBe(1);
      await expect(engine.apply({ kind: "delete", state: blue })).rejects.toThrow("Type blue");
      await engine.apply({ kind: "delete", state: blue }, "blue");
      expect(await workspaces()).toEqual([place.workspace]);
      expect(await listed(cli, root)).toEqual(data("theirs"));
    });

  if (type !== "http" && !isFile)
    test("does not bring back a deleted workspace by reading it", async () => {
      const { show: gone } = await api.createWorkspace({ root, name: "gone" });
      await runCli(cli, root, "workspace", "delete", "-force", "gone");
      await api.load({ state: gone });
      expect((await engine.view("app / gone")).failure.code).toBe("not-found");
      expect(await workspaces()).toEqual([place.workspace]);
    });

  test("keeps no credential, and sends none to the window", () => {
    const kept = JSON.stringify([contentsOf(engine.home), engine.sent]);
    for (const secret of [HCP_TOKEN, CLUSTER_TOKEN, PASSPHRASE, S3_LOGIN.secretAccessKey, "backend-password"])
      expect(kept).not.toContain(secret);
  });
});
