import { join } from "node:path";
import { dataResources, expectCleanPlan, holdLock, initAndApply } from "./support/clis.ts";
import { expect, test } from "./support/fixtures.ts";
import { scratch } from "./support/scratch.ts";
import { idsOf } from "./support/states.ts";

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

test("an Apply that waits on a silent backend is cancelled, then meets a lock, and is made once that is cleared", async ({
  launch,
  backend,
}) => {
  const root = join(scratch({ "web/main.tf": backend.block + dataResources("a") }), "web");
  await initAndApply("terraform", root);
  const w = await launch([root]);
  await w.button("Trust this folder").click();
  await w.menu(w.row("web / default", "terraform_data.a"), "Forget");
  await w.review("unproven");
  await expect(w.button("Plan again")).toBeVisible({ timeout: 30_000 });

  const before = backend.state;
  const answer = backend.fallSilent();
  await w.button("Apply", w.dialog).click();
  await expect(w.dialog).toContainText("checking for changes");
  await w.button("Cancel", w.dialog).click();
  await expect(w.dialog).toContainText("It was cancelled. Nothing was written.");
  expect(backend.state).toBe(before);

  answer();
  backend.lock = JSON.stringify({ ID: "7", Who: "ci@runner", Created: "2020-01-01T00:00:00Z" });
  await w.button("Apply", w.dialog).click();
  await w.button("Show the lock…", w.dialog).click({ timeout: 30_000 });
  await w.dialog.getByLabel("Type unlock to confirm").fill("unlock", { timeout: 30_000 });
  await expect(w.page.locator("nav")).toContainText(/locked \d+ d/);
  await w.button("Force-unlock").click();
  await expect(w.dialog).toContainText("The lock is released.", { timeout: 30_000 });
  await w.button("Close", w.dialog).click();
  await expect(w.button("Plan again")).toBeVisible({ timeout: 30_000 });
  await w.dialog.getByLabel("Apply without a passing plan").check();
  await w.confirm();
  expect(idsOf(backend.state)).toEqual({});
});
