// What one launch leaves for the next: projects, panes and settings.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { dataResources, initAndApply } from "./support/clis.ts";
import { expect, test } from "./support/fixtures.ts";
import { scratch, writeFiles } from "./support/scratch.ts";
import { stateText } from "./support/states.ts";
import type { Window } from "./support/window.ts";

const folderWith = (name: string): string => scratch({ [`${name}.tfstate`]: stateText({ [`t.${name}`]: name }) });

const widths = (w: Window): Promise<number[]> =>
  w.page.locator("nav, [data-pane], aside").evaluateAll((all) => all.map(({ clientWidth }) => clientWidth));

test("projects, panes, tabs and sizes come back, unless the launch names a path", async ({ launch }) => {
  const [a, b, gone] = [folderWith("a"), folderWith("b"), folderWith("gone")];
  let w = await launch([a, b, gone]);
  await w.show("b.tfstate", "beside");
  await w.pane("b.tfstate").getByRole("tab", { name: "Outputs" }).click();
  const initial = await widths(w);
  for (const name of ["sidebar", "panes", "inspector"])
    await w.page.getByRole("separator", { name }).press(name === "sidebar" ? "ArrowRight" : "ArrowLeft");
  const resized = await widths(w);
  for (const [at, width] of resized.entries()) expect(width).not.toBe(initial[at]);
  await w.app.close();

  rmSync(gone, { recursive: true });
  w = await launch();
  await expect(w.page.getByText("A project was not reopened")).toContainText(gone);
  await expect(w.row("a.tfstate", "t.a")).toBeVisible();
  await expect(w.pane("b.tfstate").getByRole("tab", { selected: true })).toHaveText("Outputs");
  expect(await widths(w)).toEqual(resized);
  await w.app.close();

  w = await launch([b]);
  await expect(w.row("b.tfstate", "t.b")).toBeVisible();
  await expect(w.workspace("a.tfstate")).toBeHidden();
});

test("a damaged layout is ignored", async ({ home, launch }) => {
  writeFiles(home, { "window/layout.json": '{"version": 1, "projects": [7], "panes": null}' });
  const w = await launch();
  await w.page.getByText("Try the sample project").click();
  await expect(w.row("network / prod", "module.vpc")).toBeVisible();
});

test("a restored pane asks its backend nothing until told to, and revoked trust is asked for again", async ({
  launch,
  backend,
}) => {
  const project = scratch({ "a/main.tf": "", "remote/main.tf": backend.block + dataResources("there") });
  await initAndApply("terraform", join(project, "remote"));
  let w = await launch([project]);
  await w.show("remote / default");
  await w.button("Trust this folder").click();
  await expect(w.row("remote / default", "terraform_data.there")).toBeVisible();
  await w.app.close();

  backend.requests.length = 0;
  w = await launch();
  await expect(w.pane("remote / default")).toContainText("Not read yet");
  expect(backend.requests).toEqual([]);
  await w.button("Read it").click();
  await expect(w.row("remote / default", "terraform_data.there")).toBeVisible();

  await w.button("Settings").click();
  await expect(w.dialog).toContainText("1 encrypted snapshot");
  await w.button("Clear history…").click();
  await w.button("Keep them").click();
  await expect(w.dialog).not.toContainText("for good");
  await w.button(`Revoke trust in ${project}`).click();
  await expect(w.dialog).toContainText("None yet");
  await w.button("Close", w.dialog).click();
  await w.button("Refresh").click();
  await expect(w.button("Trust this folder")).toBeVisible();
});

test("the theme applies at once, and from the start of the next launch", async ({ launch }) => {
  const theme = ({ app }: Window) => app.evaluate(({ nativeTheme }) => nativeTheme.themeSource);
  let w = await launch();
  await expect(w.button(/Open folder/)).toBeVisible();
  await w.page.keyboard.press("ControlOrMeta+,");
  await w.dialog.getByLabel("Theme").selectOption("Dark");
  await expect.poll(() => theme(w)).toBe("dark");
  await w.app.close();

  w = await launch();
  expect(await theme(w)).toBe("dark");
  await w.page.emulateMedia({ colorScheme: null });
  await expect(w.page.locator("body")).toHaveCSS("background-color", "rgb(21, 22, 27)");
});
