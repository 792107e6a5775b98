// Loaded before the platform is faked.
import "execa";
import { expect, test, vi } from "vitest";
import { scratch } from "../../../e2e/support/scratch.ts";
import { stream } from "./stream.ts";

// The faked platform ends where a program starts, since that has to be done in this system's way.
vi.mock("execa", async (original) => {
  const { execa } = await original();
  return {
    execa(...args) {
      vi.restoreAllMocks();
      return execa(...args);
    },
  };
});

async function started(...command) {
  const [folder, lines] = [scratch(), []];
  const place = { folder, workspace: undefined, isPrompting: true };
  return {
    lines,
    ...(await stream({ kind: "terraform", command }, place, ["apply"], folder, (line) => lines.push(line))),
  };
}

test("on Windows, where a signal would kill it, an interrupted run is left to finish", async () => {
  vi.spyOn(process, "platform", "get").mockReturnValue("win32");
  const { lines, interrupt, answer, finished } = await started("sh", "-c", 'read word; echo "$word"');
  interrupt();
  answer("saved");
  await finished;
  expect(lines).toEqual([expect.stringContaining("left to finish"), "saved"]);
});

test("an answer to a CLI that has stopped listening is dropped", async () => {
  const { lines, answer, kill, finished } = await started("sh", "-c", "exec <&-; echo deaf; sleep 60");
  await expect.poll(() => lines, { timeout: 30_000 }).toEqual(["deaf"]);
  answer("yes");
  kill();
  await expect(finished).rejects.toThrow("`terraform apply` failed");
});

test("a program that cannot be started fails the run", async () => {
  await expect((await started("./missing")).finished).rejects.toThrow("`terraform apply` failed");
});
