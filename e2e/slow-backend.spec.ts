import { join } from "node:path";
import { tour } from "./support/audit.ts";
import { dataResources, initAndApply } from "./support/clis.ts";
import { expect, test } from "./support/fixtures.ts";
import type { HttpBackend } from "./support/http-backend.ts";
import { scratch } from "./support/scratch.ts";
import { idsOf, stateText } from "./support/states.ts";
import type { Window } from "./support/window.ts";

async function search(w: Window, text: string): Promise<void> {
  await expect(w.dialog).toBeHidden();
  await w.page.keyboard.press("ControlOrMeta+k");
  await w.dialog.getByRole("combobox").fill(text);
}

async function projectOn(backend: HttpBackend): Promise<string> {
  const project = scratch({
    "a/main.tf": "",
    "a/terraform.tfstate": stateText({ "t.a": "1" }),
    "web/main.tf": backend.block + dataResources("far"),
  });
  await initAndApply("terraform", join(project, "web"));
  return project;
}

test("a search says which states it could not look in, and leads to reading them", async ({ launch, backend }) => {
  const w = await launch([await projectOn(backend)]);
  const id = idsOf(backend.state)["terraform_data.far"] as string;
  const first = w.dialog.getByRole("option", { selected: true });
  await expect(w.row("a / default", "t.a")).toBeVisible();
  const { screen } = await tour(w);
  await search(w, id);
  await screen("search-untrusted", first.filter({ hasText: "web / default cannot be searched until you trust" }));
  await w.page.keyboard.press("Enter");

  const answer = backend.fallSilent();
  await w.button("Trust this folder").click();
  await expect(w.pane("web / default")).toContainText("Reading web / default");
  await search(w, id);
  await screen("search-reading", w.dialog.getByText("0 matches so far. Still reading web / default…"));
  await w.page.keyboard.press("Escape");
  await w.command("Stop reading backends");
  await expect(w.pane("web / default")).toContainText("Reading was cancelled.");

  answer();
  await search(w, id);
  await screen("search-stopped", first.filter({ hasText: "Read web / default, and search there too" }));
  await w.page.keyboard.press("Enter");
  await expect(first).toContainText("terraform_data.far", { timeout: 30_000 });
  await w.page.keyboard.press("Enter");
  await expect(w.inspector.getByRole("heading")).toHaveText("terraform_data.far");
});

test("a refresh that is stopped leaves the state as it was read", async ({ launch, backend }) => {
  const w = await launch([join(await projectOn(backend), "web")]);
  const pane = w.pane("web / default");
  await w.button("Trust this folder").click();
  await expect(pane).toContainText("1 instance · read", { timeout: 30_000 });
  backend.fallSilent();
  await w.button("Refresh").click();
  await expect(pane).toContainText("reading again…");
  await w.button("Stop reading").click();
  await expect(w.button("Refresh")).toBeVisible();
  await expect(w.workspace("web / default")).toHaveText("default1");
  await expect(pane).not.toContainText("cancelled");
});

test("a comparison that is taking long can be cancelled", async ({ launch, backend }) => {
  const project = await projectOn(backend);
  const w = await launch([join(project, "web")]);
  await w.button("Trust this folder").click();
  await expect(w.row("web / default", "terraform_data.far")).toBeVisible({ timeout: 30_000 });
  const answer = backend.fallSilent();
  await w.answerFileDialog(join(project, "a/terraform.tfstate"));
  await w.command("Compare with a file");
  await w.button("Cancel", w.page.getByRole("status").filter({ hasText: "Comparing" })).click();
  await expect(w.row("web / default", "terraform_data.far")).toBeVisible();
  answer();
});

test("a revert that is taking long says that it is under way, and can be cancelled", async ({ launch, backend }) => {
  const w = await launch([join(await projectOn(backend), "web")]);
  await w.button("Trust this folder").click();
  const row = w.row("web / default", "terraform_data.far");
  await expect(row).toBeVisible({ timeout: 30_000 });
  await w.menu(row, "Taint");
  await w.applyStaged("unproven");
  const answer = backend.fallSilent();
  await w.command("Revert the last Apply");
  await expect(w.bar.getByRole("status")).toHaveText("Staging the changes…");
  await w.button("Cancel", w.bar).click();
  await expect(w.bar).toContainText("No staged changes");
  await w.command("Revert the last Apply");
  await expect(w.bar.getByRole("status")).toHaveText("Staging the changes…");
  answer();
  await expect(w.bar).toContainText("1 staged change", { timeout: 30_000 });
  await expect(w.bar.getByRole("status")).toBeHidden();
});

test("closing a dialog gives up the move that it is waiting for", async ({ launch, backend }) => {
  const w = await launch([await projectOn(backend)]);
  const answer = backend.fallSilent();
  await w.show("web / default");
  await w.button("Trust this folder").click();
  await w.show("a / default");
  await w.command("Move by pattern");
  await w.dialog.getByLabel(/^From/).fill("*");
  await w.dialog.getByLabel(/^To/).fill("$1");
  await w.dialog.getByLabel("In state").selectOption({ label: "web / default" });
  await w.button("Stage moves").click();
  await w.button("Cancel", w.dialog).click();
  answer();
  await w.show("web / default");
  await w.menu(w.row("web / default", "terraform_data.far"), "Taint");
  await expect(w.bar.getByText("1 staged change")).toHaveAttribute("title", "Taint terraform_data.far");
});
