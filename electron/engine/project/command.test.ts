import { afterEach, expect, test, vi } from "vitest";
import { isWrapped } from "../terraform/cli.ts";
import { splitCommand, splitSystemCommand } from "./command.ts";

afterEach(() => vi.restoreAllMocks());

const on = (platform) => vi.spyOn(process, "platform", "get").mockReturnValue(platform);

test.each([
  [String.raw`C:\tools\tofu.exe`, [String.raw`C:\tools\tofu.exe`]],
  [
    String.raw`"C:\Program Files\vault.exe" exec -- tofu`,
    [String.raw`C:\Program Files\vault.exe`, "exec", "--", "tofu"],
  ],
  [String.raw`'\\host\a b\with.cmd' "\\host\it's\" x`, [String.raw`\\host\a b\with.cmd`, "\\\\host\\it's\\", "x"]],
])("on Windows, %s keeps its backslashes", (command, words) => {
  on("win32");
  expect(splitSystemCommand(command)).toEqual(words);
});

test("a backslash escapes elsewhere, and in a migration's actions everywhere", () => {
  on("linux");
  expect(splitSystemCommand(String.raw`my\ tools/tofu`)).toEqual(["my tools/tofu"]);
  on("win32");
  expect(splitCommand(String.raw`rm t.a[\"k\"]`)).toEqual(["rm", 't.a["k"]']);
});

test("the CLI as Windows names it is no wrapper, and a batch file is one", () => {
  expect(["terraform.EXE", "tofu.CMD"].map((program) => isWrapped({ command: [program] }))).toEqual([false, true]);
});
