import { join } from "node:path";
import { expect, test } from "vitest";
import { runCli } from "../../../e2e/support/clis.ts";
import { startEngine } from "../../../e2e/support/engine.ts";
import { startHttpBackend } from "../../../e2e/support/http-backend.ts";
import { scratch } from "../../../e2e/support/scratch.ts";
import { idsOf, stateText } from "../../../e2e/support/states.ts";
import { updateSettings } from "../data/settings.ts";
import { openVault, writeSealedJson } from "../data/vault.ts";
import { addRecord } from "../history/records.ts";
import { storeSnapshot } from "../history/snapshots.ts";
import { locationOf } from "./location.ts";
import { shortHash } from "./setup.ts";

const locate = (type, config, env = {}) => locationOf({ backend: { type, config }, env });

test.each([
  "postgres://app:hunter2@db:5432/states?password=hunter2",
  "host=db password=hunter2 dbname=states",
  "host = db password = hunter2 dbname = states",
  "password = 'a \\' hunter2' host=db",
])("%s is shown without its password", (conn_str) => {
  expect(locate("pg", { conn_str }).text).toMatch(/^pg: (?!.*hunter2).*db/);
});

test.each([
  ["kubernetes", (place) => [{ secret_suffix: "app", config_path: place }]],
  ["consul", (place) => [{ path: "app", datacenter: place }]],
  ["http", (place) => [{}, { TF_HTTP_ADDRESS: `http://127.0.0.1/${place}` }]],
  ["pg", (place) => [{}, { PG_CONN_STR: `dbname=${place}` }]],
  ["cloud", (place) => [{}, { TF_CLOUD_ORGANIZATION: place }]],
])("two %s states that differ only in a lesser setting are told apart", (type, settingsFor) => {
  const [dev, prod] = ["dev", "prod"].map((place) => locate(type, ...settingsFor(place)));
  expect(dev.fingerprint).not.toBe(prod.fingerprint);
  expect(prod.text).toContain("prod");
});

test("history, staged changes and a read-only mark that were stored under a state's former ID still reach it", async () => {
  const backend = await startHttpBackend();
  const [, address] = /\baddress = "(.*)"/.exec(backend.block);
  const folder = scratch({ "r/main.tf": backend.block.replace(/\baddress = ".*"/, "") });
  const [root, home] = [join(folder, "r"), scratch()];
  process.env.TF_HTTP_ADDRESS = address;
  await runCli("terraform", root, "init");
  backend.state = stateText({ "t.a": "a" });

  const [vault, former] = [openVault(home), `backend:${root}#${shortHash('["http",[]]')}#default`];
  await addRecord(vault, former, {
    reason: "backup",
    title: "long ago",
    snapshot: await storeSnapshot(vault, [Buffer.from("")]),
  });
  const target = { scope: "resource", module: "", mode: "managed", type: "t", name: "a" };
  await writeSealedJson(vault, join(home, "staged/changeset"), {
    version: 1,
    steps: [{ label: "Forget", changes: [{ kind: "forget", state: former, target }] }],
    states: [{ id: former, label: "r / default", project: folder }],
  });
  await updateSettings(home, () => ({
    trusted: [folder],
    readOnly: [former],
    roots: { [root]: { cli: "terraform" } },
  }));

  const engine = await startEngine([], home);
  const state = await engine.id("r / default");
  expect(state).not.toBe(former);
  expect((await engine.api.timeline({ state })).entries.at(-1).title).toContain("long ago");
  await expect(engine.apply()).rejects.toThrow("read-only");
  await engine.api.setReadOnly({ state, readOnly: false });
  await engine.apply();
  expect(idsOf(backend.state)).toEqual({});
  await backend.close();
});
