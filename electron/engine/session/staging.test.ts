// A large step is staged with pauses, in which anything else may happen.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { startEngine } from "../../../e2e/support/engine.ts";
import { scratch } from "../../../e2e/support/scratch.ts";
import { at, stateText } from "../../../e2e/support/states.ts";
import { readSnapshot } from "../history/snapshots.ts";

vi.mock("../history/snapshots.ts", { spy: true });

const NAMES = Array.from({ length: 4000 }, (_, n) => `t.r${n}`);
const LAST = NAMES.at(-1);
const textWith = (changed = {}) =>
  stateText({ ...Object.fromEntries(NAMES.map((name) => [name, name])), "t.spare": "spare", ...changed });

async function opened() {
  const folder = scratch({ "a.tfstate": textWith() });
  const engine = await startEngine([folder]);
  return { ...engine, state: await engine.id("a.tfstate"), path: join(folder, "a.tfstate") };
}

/** Resolves once the step has paused, part done. */
async function forgettingAll({ api, state, sent }) {
  const reports = () => sent.filter(({ message }) => message === "Staging the changes");
  const answer = api.stageForget({ state, targets: NAMES.map((name) => at(name)) });
  while (reports().length === 0) await setImmediate();
  expect(reports().at(-1).done).toBeLessThan(NAMES.length);
  return { answer };
}

const stepsOf = async (api) => (await api.overview()).staged.steps;

test("a cancelled step stages nothing, now or after a restart, and leaves the next one alone", async () => {
  const engine = await opened();
  const { api, state, home } = engine;
  const { answer } = await forgettingAll(engine);
  const cancelled = expect(answer).rejects.toMatchObject({ code: "cancelled" });
  await api.cancelStaging();
  await cancelled;
  await api.stageForget({ state, targets: [at("t.spare")] });
  expect(await stepsOf(api)).toEqual(["Forget t.spare"]);
  expect(await stepsOf((await startEngine([], home)).api)).toEqual(["Forget t.spare"]);
});

test("what is asked during a step waits its turn", async () => {
  const engine = await opened();
  const { api, state } = engine;
  const { answer } = await forgettingAll(engine);
  await Promise.all([answer, api.undo(), api.stageForget({ state, targets: [at("t.spare")] })]);
  expect(await stepsOf(api)).toEqual(["Forget t.spare"]);
});

test("moves that are asked for at once are all staged", async () => {
  const { api, state } = await opened();
  const move = (name) => api.stageMove({ state, toState: state, targets: [at(name)], module: "module.m" });
  await Promise.all(NAMES.slice(0, 3).map(move));
  expect(await stepsOf(api)).toHaveLength(3);
});

test("an object that someone changes during the step is asked about again", async () => {
  const engine = await opened();
  const { api, state, path } = engine;
  const theirs = textWith({ [LAST]: "replaced" });
  const { answer } = await forgettingAll(engine);
  writeFileSync(path, theirs);
  await Promise.all([answer, api.load({ state, again: true })]);
  expect((await api.overview()).staged.troubled).toBe(1);
  await expect(engine.apply()).rejects.toThrow(`${LAST} has changed since you staged this.`);
  expect(readFileSync(path, "utf8")).toBe(theirs);
});

test("a revert is refused if the state changes while it is worked out", async () => {
  const engine = await opened();
  const { api, state, path } = engine;
  await api.stageForget({ state, targets: [at("t.spare")] });
  await engine.apply();
  const { apply } = (await api.timeline({ state })).entries.find((entry) => entry.apply);
  const real = await vi.importActual("../history/snapshots.ts");
  const { lineage } = JSON.parse(readFileSync(path, "utf8"));
  vi.mocked(readSnapshot)
    .mockImplementationOnce(real.readSnapshot)
    .mockImplementationOnce(async (...args) => {
      writeFileSync(path, JSON.stringify({ ...JSON.parse(textWith({ "t.spare": "theirs" })), lineage, serial: 99 }));
      await api.load({ state, again: true });
      return real.readSnapshot(...args);
    });
  await expect(api.revert({ apply })).rejects.toThrow("changed while the revert was worked out");
  expect(await stepsOf(api)).toEqual([]);
});

test.for(["restore", "revert"])("a %s is not staged on top of a step that it never saw", async (method) => {
  const engine = await opened();
  const { api, state } = engine;
  await api.stageTaint({ state, targets: [at(LAST)], tainted: true });
  await engine.apply();
  const { entries } = await api.timeline({ state });
  const request = { state, version: entries.at(-1).version, apply: entries.find(({ apply }) => apply).apply };
  const real = await vi.importActual("../history/snapshots.ts");
  let forgetting: Promise<unknown> | undefined;
  vi.mocked(readSnapshot).mockImplementationOnce(async (...args) => {
    const bytes = await real.readSnapshot(...args);
    forgetting = (await forgettingAll(engine)).answer;
    return bytes;
  });
  const answer = await api[method](request).catch(({ code }) => code);
  await forgetting;
  expect(answer).toBe("changed");
  expect(await stepsOf(api)).toHaveLength(1);
});

test("a cancel that comes while the last change is decided is still heeded", async () => {
  const { api, state } = await opened();
  const answer = api.stageForget({ state, targets: [at("t.spare")] });
  await Promise.all([
    expect(answer).rejects.toMatchObject({ code: "cancelled" }),
    setImmediate().then(() => api.cancelStaging()),
  ]);
  expect(await stepsOf(api)).toEqual([]);
});
