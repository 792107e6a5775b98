// A version of a large state is hundreds of megabytes, so what outlives a look at it must not hold on to its bytes.
import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { startEngine } from "../../../e2e/support/engine.ts";
import { scratch } from "../../../e2e/support/scratch.ts";
import { at, stateText } from "../../../e2e/support/states.ts";

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");

const SIZE = 4 << 20;
const VERSIONS = 12;
/** The few versions that were read last are remembered on purpose. */
const MOST_HELD = 5;

const version = (serial) =>
  stateText(
    {
      "t.a": {
        attributes: { id: "a", serial, key: `marked-value-${serial}`, copy: `copy of marked-value-${serial}` },
        sensitive_attributes: [[{ type: "get_attr", value: "key" }]],
      },
      "t.large": { attributes: { id: "large", text: "x".repeat(SIZE) } },
    },
    { serial },
  );

async function versionsInMemory(): Promise<number> {
  // One collection finds the buffers, and the next waits for them to be freed.
  for (let round = 0; round < 2; round++) {
    await setImmediate();
    collect();
  }
  return process.memoryUsage().arrayBuffers / SIZE;
}

async function withHistory() {
  const files = { "a.tfstate": version(VERSIONS) };
  for (let serial = 0; serial < VERSIONS; serial++) files[`a.tfstate.${1700000000 + serial}.backup`] = version(serial);
  const engine = await startEngine([scratch(files)]);
  return { api: engine.api, state: await engine.id("a.tfstate"), before: await versionsInMemory() };
}

test("an object's life holds none of its versions, and still masks their secrets", async () => {
  const { api, state, before } = await withHistory();
  const life = await api.follow({ state, target: at("t.a") });
  expect(life.items).toHaveLength(VERSIONS);
  expect((await versionsInMemory()) - before).toBeLessThan(MOST_HELD);
  for (const { item } of life.items)
    expect(JSON.stringify(await api.itemDiff({ listing: life.id, item }))).not.toContain("marked-value");
});

test("a staged restore of one object does not hold the version that it came from", async () => {
  const { api, state, before } = await withHistory();
  const past = (await api.timeline({ state })).entries.slice(1);
  expect(past).toHaveLength(VERSIONS);
  for (const { version } of past) await api.restore({ state, version, addresses: ["t.a"] });
  expect((await versionsInMemory()) - before).toBeLessThan(MOST_HELD);
});

test("the rows of a timeline, which all ask at once, do not have their versions read at once", async () => {
  const { api, state, before } = await withHistory();
  const versions = (await api.timeline({ state })).entries.slice(1).map(({ version }) => version);
  const asking = versions.map((version, at) => api.versionSummary({ version, previous: versions[at + 1] }));
  await Promise.race(asking);
  expect((await versionsInMemory()) - before).toBeLessThan(MOST_HELD);
  expect((await Promise.all(asking)).map(({ serial }) => serial).sort((a, b) => a - b)).toEqual([...versions.keys()]);
});
