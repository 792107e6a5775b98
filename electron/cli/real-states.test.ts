// Other projects' states, from the folder that STATECRAFT_REAL_STATES names. Their licences keep them out of this one.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { statecraft, tryCli } from "../../e2e/support/clis.ts";
import { scratch } from "../../e2e/support/scratch.ts";
import { concat } from "../../shared/json/slice.ts";
import { readState } from "../../shared/state/read.ts";
import { instanceFault } from "../../shared/state/validate.ts";
import { writeState } from "../../shared/state/write.ts";

const folder = process.env.STATECRAFT_REAL_STATES;

test.concurrent.each(readdirSync(folder).filter((name) => name.endsWith(".tfstate")))("%s", async (name) => {
  const bytes = readFileSync(join(folder, name));
  const copy = scratch({ "terraform.tfstate": bytes });
  const [theirs, ours] = await Promise.all([
    tryCli("terraform", copy, "state", "list"),
    statecraft(scratch(), copy, "list", "terraform.tfstate"),
  ]);
  expect([ours.stdout, ours.exitCode], ours.stderr + theirs.stderr).toEqual([theirs.stdout, theirs.failed ? 2 : 0]);

  if (!theirs.failed && !name.includes("backend")) {
    const { stdout, exitCode } = await statecraft(scratch(), copy, "check", "terraform.tfstate");
    expect(exitCode, stdout).toBe(0);
  }

  const document = theirs.failed ? undefined : readState(bytes);
  if (document?.format !== 4) return;
  // A new list makes the writer splice every resource, rather than copy the file.
  for (const unedited of [document, { ...document, resources: [...document.resources] }])
    expect(bytes.equals(concat(writeState(unedited)))).toBe(true);
  expect(
    document.resources.flatMap(({ instances }) => instances.flatMap((instance) => instanceFault(instance) ?? [])),
  ).toEqual([]);
});
