// The three main jobs, without the mouse.
import type { Locator } from "@playwright/test";
import { expect, test } from "./support/fixtures.ts";
import { read, scratch } from "./support/scratch.ts";
import { idsOf, stateText } from "./support/states.ts";
import type { Window } from "./support/window.ts";

async function tabTo({ page }: Window, control: Locator): Promise<void> {
  await expect(control).toBeAttached();
  for (let presses = 0; presses < 40 && !(await control.evaluate((it) => it.matches(":focus"))); presses++)
    await page.keyboard.press("Tab");
  await expect(control).toBeFocused();
}

async function applyReview(w: Window, action: string): Promise<void> {
  await w.page.keyboard.press("ControlOrMeta+Enter");
  await expect(w.button(action, w.dialog)).toBeEnabled();
  await expect(w.dialog.getByRole("listbox")).toBeFocused();
  await w.page.keyboard.press("ControlOrMeta+Enter");
  await expect(w.button("Done")).toBeFocused();
  await w.page.keyboard.press("Enter");
  await expect(w.dialog).toBeHidden();
  await expect(w.page.locator(".tree:focus")).toBeVisible();
}

test("inspect: find an ID's owner, reveal a secret, follow a dependency and change state", async ({ launch }) => {
  const w = await launch([], { PATH: "" });
  const { keyboard } = w.page;
  await tabTo(w, w.button(/Try the sample/));
  await keyboard.press("Enter");
  await expect(w.row("network / prod", "module.vpc")).toBeVisible();

  await keyboard.press("ControlOrMeta+k");
  await expect(w.dialog.getByRole("combobox")).toBeFocused();
  await keyboard.insertText("db-6754AF");
  await keyboard.press("Enter");
  await expect(w.inspector.getByRole("heading")).toHaveText("aws_db_instance.orders");
  await expect(w.pane("network / prod").getByRole("tree")).toBeFocused();

  await keyboard.press("ControlOrMeta+3");
  await expect(w.inspector.getByRole("tab", { name: "Attributes" })).toBeFocused();
  await tabTo(w, w.button("Reveal password"));
  await keyboard.press("Enter");
  await expect(w.value("password")).toContainText(/sample-[0-9a-f]{14}/);
  await keyboard.press("ControlOrMeta+3");
  await expect(w.inspector.getByRole("tab", { name: "Attributes" })).toBeFocused();
  await keyboard.press("ArrowRight");
  await keyboard.press("ArrowRight");
  await tabTo(w, w.button("aws_db_subnet_group.orders", w.inspector));
  await keyboard.press("Enter");
  await expect(w.inspector.getByRole("heading")).toHaveText("aws_db_subnet_group.orders");

  await keyboard.press("ControlOrMeta+1");
  await expect(w.workspace("network / prod").locator(".workspace-name")).toBeFocused();
  await keyboard.press("ArrowDown");
  await keyboard.press("Enter");
  await expect(w.row("network / staging", "module.vpc")).toBeVisible();
  await keyboard.press("ControlOrMeta+f");
  await expect(w.page.getByLabel("Filter")).toBeFocused();
  await keyboard.type("exports");
  await keyboard.press("Enter");
  await expect(w.inspector.getByRole("heading")).toHaveText("aws_s3_bucket.exports");
  await expect(w.row("network / staging", "aws_s3_bucket.exports")).toHaveAccessibleDescription("exports-staging");
});

test("move: two rows that are not neighbours go to a chosen state, and the Apply is reverted", async ({ launch }) => {
  const project = scratch({
    "a.tfstate": stateText({ "t.one": "1", "t.stays": "2", "t.two": "3" }),
    "b.tfstate": stateText({}),
    "c.tfstate": stateText({}),
  });
  const w = await launch([project]);
  const { keyboard } = w.page;
  const tree = w.pane("a.tfstate").getByRole("tree");
  await expect(w.row("a.tfstate", "t.one")).toBeVisible();
  await keyboard.press("ControlOrMeta+2");
  await expect(tree).toBeFocused();
  for (const key of ["ArrowDown", "ControlOrMeta+ArrowDown", "ControlOrMeta+ArrowDown", "x"]) await keyboard.press(key);
  await expect(tree.getByRole("treeitem", { selected: true })).toHaveText([/t\.one/, /t\.two/]);

  await keyboard.press("m");
  await expect(w.dialog.getByLabel("To state")).toBeFocused();
  await keyboard.press("c");
  await expect(w.dialog).toContainText("Move 2 resources to c.tfstate");
  await keyboard.press("ControlOrMeta+Enter");
  await expect(tree).toBeFocused();
  await applyReview(w, "Apply");
  expect(idsOf(read(project, "c.tfstate"))).toEqual({ "t.one": "1", "t.two": "3" });

  await w.command("Revert the last Apply");
  await expect(w.bar).toContainText("1 staged change");
  await applyReview(w, "Apply");
  expect(idsOf(read(project, "a.tfstate"))).toEqual({ "t.one": "1", "t.stays": "2", "t.two": "3" });
});

test("resolve a conflict: confirm, keep both, keep a side, and push", async ({ launch }) => {
  const w = await launch([], { PATH: "" });
  const { keyboard } = w.page;
  await expect(w.button(/Try the sample/)).toBeVisible();
  await w.command("Open the sample");
  await expect(w.button("conflict")).toBeVisible();
  await keyboard.press("ControlOrMeta+k");
  await expect(w.dialog.getByRole("combobox")).toBeFocused();
  await keyboard.insertText("platform/web");
  await keyboard.press("Enter");
  await expect(w.button("Compare")).toBeVisible();
  await keyboard.press("ControlOrMeta+j");

  const expectAt = (address: string) => expect(w.entry(address)).toHaveAttribute("aria-selected", "true");
  await expectAt("aws_eip.old");
  await keyboard.press("s");
  await expectAt("aws_instance.worker");
  await keyboard.press("3");
  await expect(w.dialog.getByLabel("New address")).toBeFocused();
  await keyboard.press("Enter");
  await expectAt("aws_lb.public");
  await expect(w.dialog).toBeHidden();
  await keyboard.press("a");
  await expect(w.page.locator(".editor.original")).toContainText(/"idle_timeout":\s60/);
  await tabTo(w, w.page.getByRole("textbox", { name: "Left side" }));
  await keyboard.press("1");
  await expect(w.bar).toContainText("All decided");
  await keyboard.press("ControlOrMeta+2");
  await expect(w.page.getByRole("listbox")).toBeFocused();
  await applyReview(w, "Push");

  await expect(w.button("conflict")).toBeHidden();
  await expect(w.row("platform/web / default", "aws_instance.worker_2")).toBeVisible();
  await expect(w.row("platform/web / default", "aws_eip.old")).toBeHidden();
});

test("the menus grey out, and the palette explains, a command that does not apply", async ({ launch }) => {
  const w = await launch([scratch({ "a.tfstate": stateText({ "t.a": "1" }) })]);
  const isEnabled = () => w.app.evaluate(({ Menu }) => Menu.getApplicationMenu()?.getMenuItemById("forget")?.enabled);
  await expect.poll(isEnabled).toBe(false);
  await w.button(/Search every state/).click();
  await w.dialog.getByRole("combobox").fill("forget");
  await expect(w.dialog).toContainText("“Forget” needs a suitable resource to be selected.");
  await w.page.keyboard.press("Escape");
  await w.row("a.tfstate", "t.a").click();
  await expect.poll(isEnabled).toBe(true);
  await w.page.keyboard.press("ControlOrMeta+/");
  await expect(w.dialog.getByRole("region", { name: "Merge" })).toContainText("Keep the left side1");
});
