import { existsSync } from "node:fs";
import { join } from "node:path";
import { dataResources, expectCleanPlan, initAndApply, runCli, tryCli } from "./support/clis.ts";
import { expect, test } from "./support/fixtures.ts";
import type { HttpBackend } from "./support/http-backend.ts";
import { backupsIn, read, scratch, writeFiles } from "./support/scratch.ts";
import { FORMAT_3, idsOf, stateText } from "./support/states.ts";
import type { Window } from "./support/window.ts";

const shared = (input: string) => `resource "terraform_data" "shared" {\n  input = "${input}"\n}\n`;

async function applyCode(root: string, backend: HttpBackend, code: string) {
  writeFiles(root, { "main.tf": backend.block + code });
  await runCli("terraform", root, "apply", "-auto-approve");
}

/** A real run fails to save its state and leaves errored.tfstate; then a colleague's goes through. */
async function forkedRoot(backend: HttpBackend) {
  const root = join(scratch({ "web/main.tf": backend.block + shared("old") }), "web");
  await initAndApply("terraform", root);
  writeFiles(root, { "main.tf": backend.block + shared("mine") + dataResources("mine") });
  backend.pushes = "refuse";
  await tryCli("terraform", root, "apply", "-auto-approve");
  backend.pushes = "accept";
  await applyCode(root, backend, shared("theirs") + dataResources("theirs"));
  return root;
}

async function openConflict(w: Window) {
  await w.button("Trust this folder").click();
  await w.button("conflict").click();
}

test("a same-serial conflict is merged side by side, and terraform then plans no changes", async ({
  launch,
  backend,
}) => {
  const root = await forkedRoot(backend);
  const [errored, remote] = [read(root, "errored.tfstate"), backend.state];
  expect(JSON.parse(errored).serial).toBe(JSON.parse(remote).serial);

  const w = await launch([root]);
  await openConflict(w);
  await expect(w.page.getByRole("heading", { name: "two different states are both serial" })).toBeVisible();
  await expect(w.page.locator(".editor.original")).toContainText('"mine"');
  await expect(w.page.locator(".editor.modified")).toContainText('"theirs"');
  await expect(w.button("Review and push")).toBeDisabled();
  await w.button(/Keep local/).click();
  await w.button("Review and push").click();
  await w.confirm("Push");

  await expect(w.button("conflict")).toBeHidden();
  expect(existsSync(join(root, "errored.tfstate"))).toBe(false);
  expect(backupsIn(root).map((path) => read(path))).toEqual([errored]);
  writeFiles(root, { "main.tf": backend.block + shared("mine") + dataResources("mine", "theirs") });
  await expectCleanPlan("terraform", root);

  await w.page.getByRole("tab", { name: "History" }).click();
  await w.answerFileDialog(join(root, "exported"));
  await w.menu(w.page.getByRole("list", { name: "Versions" }).getByRole("listitem").last(), "Export");
  await expect(w.page.getByText("Exported to")).toBeVisible();
  expect(read(root, "exported")).toBe(remote);
});

test("a fork at different serials is merged, and a colleague's write during the merge survives", async ({
  launch,
  backend,
}) => {
  const root = await forkedRoot(backend);
  await applyCode(root, backend, shared("theirs") + dataResources("theirs", "later"));

  const w = await launch([root]);
  await openConflict(w);
  await expect(w.page.getByRole("heading", { name: "Forked" })).toBeVisible();
  await expect(w.entry("terraform_data.shared")).toHaveAttribute("aria-selected", "true");
  await w.page.keyboard.press("2");
  await w.button("Review and push").click();
  await expect(w.button("Push", w.dialog)).toBeEnabled();

  // The colleague also creates an object of their own at the address that only the local side had.
  const code = shared("theirs") + dataResources("theirs", "later", "during", "mine");
  await applyCode(root, backend, code);
  const theirs = idsOf(backend.state);
  await w.button("Push", w.dialog).click();
  await expect(w.dialog).toContainText("Your decisions are kept; 1 new difference needs one");
  await w.button("Close", w.dialog).click();
  await expect(w.entry("terraform_data.shared")).toContainText("✓ remote");
  await expect(w.entry("terraform_data.mine")).toContainText("two objects");
  await w.button(/Keep both/).click();
  await w.button("Keep both", w.dialog).click();
  await w.button("Review and push").click();
  await w.confirm("Push");

  expect(idsOf(backend.state)).toMatchObject(theirs);
  writeFiles(root, { "main.tf": backend.block + code + dataResources("mine").replace('"mine" {', '"mine_2" {') });
  await expectCleanPlan("terraform", root);
});

test("the sample's conflict: a guessed ancestor needs confirming until the user vouches for it; the result can be edited", async ({
  launch,
}) => {
  const w = await launch([], { PATH: "" });
  await w.page.getByText("Try the sample project").click();
  await w.button("conflict").click();
  await expect(w.entry("aws_eip.old")).toContainText("removed remotely?");
  await w.button("Change the ancestor").click();
  await w.dialog.getByRole("checkbox").check();
  await w.button("Use this").click();
  await expect(w.bar).toContainText("2 of 2 decisions left");

  await w.entry("aws_lb.public").click();
  await w.button("Show ancestor").click();
  await expect(w.page.locator(".editor.original")).toContainText(/"idle_timeout":\s60/);
  await w.button("Edit the result").click();
  await w.dialog.getByText('"idle_timeout"').click();
  for (const key of ["End", "ArrowLeft", "0"]) await w.page.keyboard.press(key);
  await w.button("Use this").click();
  await expect(w.page.locator(".editor.modified").first()).toContainText("(differs)");
  await w.page.keyboard.press("1");
  await w.button("More actions").click();
  await w.page.getByRole("menuitem", { name: "in full" }).click();
  await expect(w.dialog).toContainText("aws_eip.old");
  await w.button("Close", w.dialog).click();
  await w.button("Review and push").click();
  await w.confirm("Push");

  await w.row("platform/web / default", "aws_lb.public").click();
  await expect(w.value("idle_timeout")).toContainText("1200");
  await expect(w.row("platform/web / default", "aws_sqs_queue.jobs")).toBeVisible();
  await expect(w.row("platform/web / default", "aws_eip.old")).toBeHidden();
});

test("pull to file, push, force push and comparing with an old format", async ({ launch }) => {
  const state = stateText({ "t.a": "a" });
  const root = join(scratch({ "r/main.tf": "", "r/terraform.tfstate": state }), "r");
  const file = join(scratch(), "copy.tfstate");
  const w = await launch([root]);
  await w.answerFileDialog(file);
  await w.menu(w.workspace("r / default"), "Pull to file");
  await w.confirm("Pull");
  expect(read(file)).toBe(state);

  writeFiles("/", { [file]: stateText({ "t.b": "b" }, { serial: 2 }) });
  await w.menu(w.workspace("r / default"), "Compare with a file");
  await expect(w.page.getByRole("heading", { name: "copy.tfstate is newer" })).toBeVisible();
  await w.button("Push local as it is…").click();
  await w.confirm("Push");
  expect(idsOf(read(root, "terraform.tfstate"))).toEqual({ "t.b": "b" });

  writeFiles("/", { [file]: FORMAT_3 });
  await w.menu(w.workspace("r / default"), "Compare with a file");
  await expect(w.page.getByRole("heading", { name: "Unrelated" })).toBeVisible();
  await w.button("More actions").click();
  await w.page.getByRole("menuitem", { name: "Force push" }).click();
  await expect(w.dialog).toContainText("t.b would be lost");
  await expect(w.button("Force push")).toBeDisabled();
  await w.dialog.getByLabel("Type default to confirm").fill("default");
  await w.confirm("Force push");
  expect(JSON.parse(read(root, "terraform.tfstate"))).toMatchObject({ version: 4, lineage: "old-lineage" });
});

test("two open states are called by their own names, and no pull is advised between them", async ({ launch }) => {
  const workspace = (name: string) => `r/terraform.tfstate.d/${name}/terraform.tfstate`;
  const project = scratch({
    "r/main.tf": "",
    [workspace("prod")]: stateText({ "t.a": "a" }),
    [workspace("staging")]: stateText({ "t.a": "a", "t.b": "b" }, { serial: 2 }),
  });
  const w = await launch([project]);
  async function compare(state: string, other: string): Promise<void> {
    await w.show(state);
    await expect(w.row(state, "t.a")).toBeVisible();
    await w.command("Compare with another state");
    await w.dialog.getByLabel("Other state").selectOption({ label: other });
    await w.dialog.getByLabel("Other state").press("Enter");
  }
  await compare("r / staging", "r / prod");
  await expect(w.entry("t.b")).toContainText("only in staging");
  await expect(w.bar).toContainText("Only r / staging is written");
  await expect(w.button(/Keep staging/)).toBeVisible();
  await expect(w.page.getByRole("main")).not.toContainText(/local|remote|pull/i);

  await compare("r / prod", "r / staging");
  await w.button("Push staging as it is…").click();
  await w.confirm("Push");
  expect(idsOf(read(project, workspace("prod")))).toEqual({ "t.a": "a", "t.b": "b" });
});
