// The engine is given a small heap, and little processor time where that can be capped, which no load uses up.
import { readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withEngineProcess } from "../../../e2e/support/engine-process.ts";
import { scratch } from "../../../e2e/support/scratch.ts";
import { at, stateText } from "../../../e2e/support/states.ts";
import { MASK } from "../../../shared/words.ts";
import { MAX_STATE_BYTES } from "./store.ts";

const CAPPED = {
  wrapper: process.platform === "linux" ? ["prlimit", "--cpu=20"] : [],
  env: { NODE_OPTIONS: "--max-old-space-size=512" },
};
const withPart = (from, to) => stateText({ "t.a[0]": "a" }).replace(from, () => to);

const opened = (text, look, prepare = (_) => {}) => {
  const path = join(scratch({ "a.tfstate": text }), "a.tfstate");
  prepare(path);
  return withEngineProcess(scratch(), CAPPED, async ({ api }) => {
    const { show: state } = await api.open({ paths: [path] });
    await api.load({ state });
    return look(api, state, (await api.overview()).states[state]);
  });
};

/** What is wrong with a file is its failure or, where something could be salvaged, its problem. */
const complaint = async (api, state, { failure }) => failure?.message ?? JSON.stringify(await api.problems({ state }));

test("a file over 1 GiB is refused unread", async () => {
  expect(await opened("{", complaint, (path) => truncateSync(path, MAX_STATE_BYTES + 1))).toContain("limit of 1 GiB");
});

test.each([
  ["nesting", () => withPart('"id": "a"', `"id": ${"[".repeat(10_000_000)}`), "more than 500 levels"],
  ["instances", () => withPart('"instances": [', `"instances": [${"{},".repeat(10_000_000)}`), "limit of 1,000,000"],
  [
    "resources",
    () => withPart('"resources": [', `"resources": [${'{"mode":"data"},'.repeat(3_000_000)}`),
    "limit of 1,000,000",
  ],
  ["key", () => withPart('"index_key": 0', `"index_key": "${"k".repeat(20_000_000)}"`), "limit of 65,536 bytes"],
  [
    "modules",
    () => withPart('"mode"', `"module": "${"module.m.".repeat(5000)}module.m", "mode"`),
    "limit of 100 levels",
  ],
  ["a cut string", () => `{"version":4,"resources":[{"name":"${'\\"k\\",'.repeat(200_000)}`, "cut off"],
  ["NULs", () => `${"\0".repeat(1_000_000)}"x": 1}]}`, "not a state"],
  ["broken resources", () => `{"version":4,"resources":[x${'{"mode":1 '.repeat(100_000)}`, "line 1, column 27"],
])("a state with no end of %s is refused", async (_, text, message) => {
  expect(await opened(text(), complaint)).toContain(message);
});

test("JSON in strings in strings is masked where it goes too deep to follow", async () => {
  // These escapes keep each level from doubling in size.
  const quoted = (text) => `"${text.replaceAll("\\", "\\u005c").replaceAll('"', "\\u0022")}"`;
  let value = '"plain"';
  for (let level = 0; level < 30; level++) value = quoted(`${"[".repeat(490)}${value}${"]".repeat(490)}`);
  const shown = await opened(withPart('"id": "a"', `"id": "a", "deep": ${value}`), (api, state) =>
    api.json({ state, target: at("t.a[0]"), form: "masked" }),
  );
  expect(JSON.parse(shown.text).attributes).toEqual({ id: "a", deep: MASK });
});

test("a state of 250 MB opens, is edited and is saved under that heap, with every other byte kept", async () => {
  const one = stateText({ "t.NAME": { attributes: { id: "NAME", text: "x".repeat(1450) } } });
  const template = JSON.stringify(JSON.parse(one).resources[0], null, 2);
  const blocks = Array.from({ length: 150_000 }, (_, n) => template.replaceAll("NAME", `r${n}`));
  const textOf = (serial, kept) =>
    Buffer.from(
      stateText({}, { serial }).replace('"resources": []', () => `"resources": [\n    ${kept.join(",\n    ")}\n  ]`),
    );
  const path = join(scratch(), "a.tfstate");
  writeFileSync(path, textOf(1, blocks));
  expect(statSync(path).size).toBeGreaterThan(250e6);

  await withEngineProcess(scratch(), { env: CAPPED.env }, async ({ api, apply }) => {
    const { show: state } = await api.open({ paths: [path] });
    await api.load({ state });
    await api.stageForget({ state, targets: [at("t.r0")] });
    await apply();
  });
  expect(readFileSync(path).equals(textOf(2, blocks.slice(1)))).toBe(true);
});
