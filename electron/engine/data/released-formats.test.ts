import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../../e2e/support/scratch.ts";
import { idsOf } from "../../../e2e/support/states.ts";
import { interruptedJournals, plannedBytes } from "../apply/journal.ts";
import { readRecords } from "../history/records.ts";
import { readSnapshot } from "../history/snapshots.ts";
import { readStaged } from "../session/staged-file.ts";
import { readSettings } from "./settings.ts";
import { openVault } from "./vault.ts";

test("a data folder of version 1 opens whole", async () => {
  const home = scratch();
  cpSync(join(import.meta.dirname, "fixtures/version-1"), home, { recursive: true });
  const vault = openVault(home);
  const state = "file:/tmp/project/a.tfstate";

  expect(await readSettings(home)).toMatchObject({ trusted: ["/tmp/project"] });
  expect((await readStaged(vault)).steps).toMatchObject([{ changes: [{ kind: "forget", state }] }]);

  const backup = (await readRecords(vault, state)).find(({ reason }) => reason === "backup");
  expect(idsOf(String(await readSnapshot(vault, backup.snapshot)))).toEqual({ "t.a1": "a1", "t.a2": "a2" });

  const [journal] = await interruptedJournals(vault);
  const [{ id, before }] = journal.states;
  const [planned] = plannedBytes(journal, id, await readSnapshot(vault, before));
  expect(idsOf(Buffer.from(planned).toString())).toEqual({ "t.c2": "c2" });
});
