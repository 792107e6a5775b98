import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { dataResources, initAndApply } from "../../../e2e/support/clis.ts";
import { startEngine } from "../../../e2e/support/engine.ts";
import { startHttpBackend } from "../../../e2e/support/http-backend.ts";
import { read, scratch } from "../../../e2e/support/scratch.ts";
import { at, stateText } from "../../../e2e/support/states.ts";
import { interruptedJournals, startJournal } from "../apply/journal.ts";
import { openVault } from "../data/vault.ts";
import { addRecord, readRecords } from "../history/records.ts";
import { pruneHistory } from "../history/retention.ts";
import { readSnapshot, snapshotFolder, storeSnapshot } from "../history/snapshots.ts";
import { clearHistory } from "../history/storage.ts";
import { readRoot } from "../project/root.ts";
import { setupsOf } from "../project/setup.ts";

afterEach(() => void vi.useRealTimers());

const anHourPasses = () => vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 3_600_000 });

const homeWith = (preferences: unknown) => scratch({ "settings.json": JSON.stringify({ version: 1, preferences }) });

test("preferences are changed one at a time, and nonsense in the file counts as not set", async () => {
  const { api, home } = await startEngine([], homeWith({ theme: "plaid", versionsKept: 0, defaultCli: "tofu" }));
  expect((await api.settings()).preferences).toEqual({ defaultCli: "tofu" });
  await api.setPreferences({ theme: "dark" });
  expect((await api.settings()).preferences).toEqual({ theme: "dark", defaultCli: "tofu" });
  await api.setPreferences({ defaultCli: undefined });
  expect((await api.settings()).preferences).toEqual({ theme: "dark" });
  await expect(api.setPreferences({ versionsKept: 0 })).rejects.toMatchObject({ code: "bad-request" });
  expect(JSON.parse(read(home, "settings.json")).version).toBe(1);
});

test("the default CLI serves only a root that points to none", async () => {
  const home = homeWith({ defaultCli: "terraform" });
  const cliOf = async (files: Record<string, string>, settings = {}) =>
    (await readRoot(setupsOf(home, scratch({ "main.tf": "", ...files }), settings)[0])).uses;
  expect(await cliOf({})).toBe("terraform");
  expect(await cliOf({ ".opentofu-version": "" })).toBe("tofu");
  expect(await cliOf({}, { cli: "tofu" })).toBe("tofu");
  expect(await cliOf({}, { command: "direnv exec . tofu" })).toBeUndefined();
  expect(await cliOf({ "terragrunt.hcl": "" })).toBeUndefined();
});

test("once trust is revoked, the backend is left alone", async () => {
  const backend = await startHttpBackend();
  const root = join(scratch({ "r/main.tf": backend.block + dataResources("a") }), "r");
  await initAndApply("terraform", root);
  const { api, id, view } = await startEngine([root]);
  await api.trust({ path: root });
  const state = await id("r / default");
  await api.lock({ state });
  expect((await api.settings()).trusted).toEqual([root]);

  await api.revokeTrust({ path: root });
  backend.requests.length = 0;
  await api.load({ state, again: true });
  expect((await view("r / default")).failure?.code).toBe("untrusted");
  await expect(api.lock({ state })).rejects.toMatchObject({ code: "untrusted" });
  expect(backend.requests).toEqual([]);
  await backend.close();
});

test("retention follows the setting, and waits while the settings cannot be read", async () => {
  const keptIn = async (home: string) => {
    const vault = openVault(home);
    const snapshot = await storeSnapshot(vault, [Buffer.from("backup")]);
    for (let count = 0; count < 12; count++) await addRecord(vault, "s", { reason: "backup", snapshot, title: "" });
    await pruneHistory(vault, "s");
    return (await readRecords(vault, "s")).length;
  };
  expect(await keptIn(homeWith({ versionsKept: 10 }))).toBe(10);
  expect(await keptIn(scratch({ "settings.json": "{" }))).toBe(12);
});

test("clearing spares the last minute, then empties the history, and leaves the backup files", async () => {
  const folder = scratch({ "a.tfstate": stateText({ "t.a": "a" }) });
  const { api, id, apply } = await startEngine([folder]);
  const state = await id("a.tfstate");
  await api.stageForget({ state, targets: [at("t.a")] });
  await apply();
  const before = await api.historyUsage();
  expect(before.bytes).toBeGreaterThan(0);
  await api.clearHistory();
  expect(await api.historyUsage()).toEqual(before);

  anHourPasses();
  await api.clearHistory();
  expect(await api.historyUsage()).toMatchObject({ bytes: 0, snapshots: 0 });
  expect((await api.timeline({ state })).entries.map(({ version }) => version.kind)).toEqual(["state", "file"]);
});

test("clearing keeps what an interrupted Apply needs, and refuses during a running one", async () => {
  const home = scratch();
  cpSync(join(import.meta.dirname, "../data/fixtures/version-1"), home, { recursive: true });
  const vault = openVault(home);
  // Later than both the fixture's records and the copies just made.
  vi.useFakeTimers({ toFake: ["Date"], now: new Date("2100-01-01") });

  const running = await startJournal(vault, { title: "", states: [], trails: [] }, [], new Map());
  await expect(clearHistory(vault)).rejects.toThrow("under way");
  await running.discard();
  await running.close();

  await clearHistory(vault);
  const [{ states }] = await interruptedJournals(vault);
  expect(readdirSync(snapshotFolder(vault))).toEqual(states.map(({ before }) => before));
  expect(String(await readSnapshot(vault, states[0].before))).toContain("c1");
});
