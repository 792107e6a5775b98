import { expect, test } from "vitest";
import { scratch } from "../../../e2e/support/scratch.ts";
import { readRoot } from "./root.ts";
import { setupsOf } from "./setup.ts";
import { storeAt } from "./store-at.ts";

test.each([
  ["./keys tofu", true],
  ["./keys '/opt/my tools/tofu'", true],
  [String.raw`keys.cmd C:\tools\tofu.exe`, true],
  ["/opt/tools/tofu", false],
  ["./keys terraform", false],
])("with the command %s, which may bring a key, a first state is left to tofu: %s", async (command, isLeftToTofu) => {
  const root = await readRoot(setupsOf(scratch(), scratch({ "main.tf": "" }), { command })[0]);
  expect((await storeAt({ root, workspace: "default" })).remote).toBe(isLeftToTofu);
});
