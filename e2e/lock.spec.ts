import { join } from "node:path";
import { dataResources, expectCleanPlan, holdLock, initAndApply } from "./support/clis.ts";
import { expect, test } from "./support/fixtures.ts";
import { scratch } from "./support/scratch.ts";

test("a plan that meets a dead run's lock leads to clearing it", async ({ launch, backend }) => {
  const root = join(scratch({ "web/main.tf": backend.block + dataResources("a") }), "web");
  await initAndApply("terraform", root);
  await (await holdLock("terraform", root))("killed");
  const w = await launch([root]);
  await w.button("Trust this folder").click();
  await w.page.getByRole("tab", { name: "Run" }).click();
  await w.button("Plan").click();
  await w.button("Show the lock…", w.page.getByRole("alert")).click();
  await expect(w.dialog.getByLabel("Type unlock to confirm")).toBeFocused({ timeout: 30_000 });
  await w.page.keyboard.type("unlock");
  await w.page.keyboard.press("Enter");
  await expect(w.dialog).toContainText("The lock is released.", { timeout: 30_000 });
  await expectCleanPlan("terraform", root);
});
