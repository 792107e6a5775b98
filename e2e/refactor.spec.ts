import { join } from "node:path";
import { CLIS, dataResources, expectCleanPlan, initAndApply, listed, runCli } from "./support/clis.ts";
import { expect, test } from "./support/fixtures.ts";
import { contentsOf, read, scratch, writeFiles } from "./support/scratch.ts";
import { idsOf } from "./support/states.ts";

const NAMES =
  'resource "random_pet" "name" {}\nresource "null_resource" "hook" {\n  triggers = { name = random_pet.name.id }\n}\n';
const KEYS = 'resource "tls_private_key" "key" {\n  algorithm = "ED25519"\n}\n';
const FILE = 'resource "local_file" "note" {\n  filename = "../note.txt"\n  content = "text"\n}\n';
const OTHER = 'resource "random_id" "stays" {\n  byte_length = 4\n}\n';

for (const cli of CLIS) {
  test(`one root is split into three with ${cli}: the plan fails until the code is moved, and nothing is touched until Apply`, async ({
    launch,
  }) => {
    const project = scratch({ "all/main.tf": NAMES + KEYS + FILE + OTHER, "names/main.tf": "", "keys/main.tf": "" });
    await initAndApply(cli, join(project, "all"));
    const before = contentsOf(project);
    const ids = idsOf(read(project, "all/terraform.tfstate"));

    const w = await launch([project]);
    const row = (address: string) => w.row("all / default", address);
    await row("null_resource.hook").click();
    await w.page.keyboard.press("d");
    await expect(row("random_pet.name")).toHaveAttribute("aria-selected", "true");
    await w.drag(row("null_resource.hook"), w.workspace("names / default"));
    await expect(row("random_pet.name")).toContainText("still in code");
    await row("tls_private_key.key").click();
    await row("local_file.note").click({ modifiers: ["ControlOrMeta"] });
    await w.drag(row("local_file.note"), w.workspace("keys / default"));

    await w.review();
    const plan = w.dialog.getByRole("status", { name: "Plan" });
    await w.button("Trust this folder").click();
    await expect(plan).toContainText("the next run would destroy 4 objects and create 4 objects", { timeout: 30_000 });
    await expect(w.button("Apply", w.dialog)).toBeDisabled();
    await w.dialog
      .getByRole("option")
      .filter({ hasText: "tls_private_key.key" })
      .filter({ hasText: "destroy" })
      .click();
    await expect(w.dialog.locator(".view-lines")).toContainText("private_key_pem");
    expect(await w.page.content()).not.toContain("PRIVATE");
    await w.dialog.getByRole("tab", { name: "Code to move" }).click();
    await expect(w.dialog.getByRole("region", { name: "For names / default" })).toContainText(
      'resource "random_pet" "name"',
    );
    expect(contentsOf(project)).toEqual(before);

    const code = { "all/main.tf": OTHER, "names/main.tf": NAMES, "keys/main.tf": KEYS + FILE };
    writeFiles(project, code);
    await w.button("Plan again").click();
    await expect(plan).toContainText("The plan passes", { timeout: 30_000 });
    expect(contentsOf(project)).toEqual({ ...before, ...code });
    await w.confirm();

    const roots = ["all", "names", "keys"].map((name) => join(project, name));
    for (const root of roots) await expectCleanPlan(cli, root);
    expect(Object.assign({}, ...roots.map((root) => idsOf(read(root, "terraform.tfstate"))))).toEqual(ids);
  });
}

const data = (name: string, body: string) => `resource "terraform_data" "${name}" {\n  ${body}\n}\n`;

test("code that has changed is caught up with: suggestions, a drop on the code, for_each, a pattern, an import and an export", async ({
  launch,
}) => {
  const root = join(scratch(), "r");
  writeFiles(root, {
    "main.tf":
      data("old", "input = 1") +
      data("was", "input = 2") +
      data("n", 'count = 2\n  input = ["x", "y"][count.index]') +
      data("web_a", "input = 3"),
  });
  await initAndApply("terraform", root);
  writeFiles(root, {
    "main.tf":
      data("new", "input = 1") +
      data("is", "input = 2") +
      data("n", 'for_each = toset(["x", "y"])\n  input = each.key') +
      data("a_site", "input = 3") +
      data("found", ""),
  });
  const w = await launch([root]);
  const { keyboard } = w.page;
  const row = (name: string) => w.row("r / default", `terraform_data.${name}`);
  await expect(w.button("3 only in state")).toBeVisible();
  await w.drag(row("was"), row("is"));
  await w.inspector.getByRole("tab", { name: "Code" }).click();
  await expect(w.inspector).toContainText("main.tf:4");

  await w.menu(row("n"), "count to for_each");
  await expect(w.dialog.getByRole("list", { name: "Preview" })).toContainText(
    'terraform_data.n[1] → terraform_data.n["y"]',
  );
  await w.button("Stage moves").click();
  await w.menu(w.workspace("r / default"), "Move by pattern");
  await w.dialog.getByLabel("From").fill("*.web_*");
  await w.dialog.getByLabel("To (").fill("$1.$2_site");
  await w.button("Stage moves").click();

  await w.menu(w.workspace("r / default"), "Root settings");
  await w.dialog.getByLabel("CLI").selectOption("terraform");
  await w.button("Save").click();
  await row("found").click();
  await keyboard.press("ControlOrMeta+i");
  await keyboard.type("found-id");
  await keyboard.press("Enter");
  await w.button("Trust this folder").click();
  await expect(row("found")).toContainText("added");
  await expect(w.dialog).toBeHidden();

  await keyboard.press("ControlOrMeta+g");
  await expect(w.dialog).toContainText("1 attribute agrees: input");
  await w.button("Stage 1 move").click();
  await w.button("Export as code").click();
  await expect(w.dialog).toContainText(/from = terraform_data\.old\s+to\s+= terraform_data\.new/);
  await expect(w.dialog).toContainText('id = "found-id"');
  await w.button("Close", w.dialog).click();
  await w.applyStaged();
  await expectCleanPlan("terraform", root);
});

test("the Run tab plans and applies, and the graph's nodes select in the tree", async ({ launch }) => {
  const root = join(
    scratch({ "r/main.tf": dataResources("a") + data("b", "input = terraform_data.a.id"), "r/.terraform-version": "" }),
    "r",
  );
  const w = await launch([root]);
  await w.page.getByRole("tab", { name: "Run" }).click();
  await w.button("Plan").click();
  await w.button("Trust this folder").click();
  await w.button("Review the plan…").click();
  await expect(w.dialog.getByRole("option")).toHaveText([/terraform_data\.acreate/, /terraform_data\.bcreate/]);
  await w.button("Apply this plan").click();
  await expect(w.page.getByRole("log")).toContainText("Apply complete");
  await expect(w.page.getByRole("banner").first()).toContainText("Terraform 1.15.5");
  expect(await listed("terraform", root)).toHaveLength(2);

  await w.page.getByRole("tab", { name: "Resources" }).click();
  await w.row("r / default", "terraform_data.b").click();
  await w.page.getByRole("tab", { name: "Graph" }).click();
  await w.page.locator(".react-flow__node").filter({ hasText: "terraform_data.a" }).click();
  await expect(w.inspector.getByRole("heading")).toHaveText("terraform_data.a");
  await w.page.locator(".react-flow__node").filter({ hasText: "terraform_data.b" }).press("Enter");
  await expect(w.inspector.getByRole("heading")).toHaveText("terraform_data.b");
  await w.page.getByRole("tab", { name: "Resources" }).click();
  await expect(w.row("r / default", "terraform_data.b")).toHaveAttribute("aria-selected", "true");
});

test("a failed plan leads to the missing moves, and a passing one to the other workspace", async ({ launch }) => {
  const code = (...names: string[]) => names.map((name, at) => data(name, `input = ${Math.min(at, 2)}`)).join("");
  const root = join(scratch({ "r/main.tf": code("a", "b", "c", "d") + OTHER }), "r");
  await initAndApply("terraform", root);
  await runCli("terraform", root, "workspace", "new", "blue");
  await initAndApply("terraform", root);
  writeFiles(root, { "main.tf": code("w", "x", "y", "z") });

  const w = await launch([root]);
  await w.show("r / default");
  await w.drag(w.row("r / default", "terraform_data.a"), w.row("r / default", "terraform_data.w"));
  await w.review();
  await w.button("Trust this folder").click();
  const plan = w.dialog.getByRole("status", { name: "Plan" });
  await expect(plan).toContainText("A move seems to be missing", { timeout: 30_000 });

  await w.dialog.getByRole("tab", { name: /^Plan/ }).click();
  await expect(w.dialog.getByRole("listbox")).toContainText(
    /like a missing move.*terraform_data\.z.*pending already.*random_id/,
  );
  await expect(w.entry("terraform_data.x").locator(".pill")).toHaveClass(/bad/);

  await w.button("Suggest moves…").click();
  await expect(w.dialog.getByLabel("Move terraform_data.b")).toBeChecked({ timeout: 30_000 });
  await expect(w.dialog.getByLabel("Move terraform_data.c")).not.toBeChecked();
  const pair = (from: string, to: string) =>
    w.dialog.getByLabel(`New address of terraform_data.${from}`).selectOption({ label: `terraform_data.${to}` });
  await pair("c", "y");
  await pair("d", "y");
  await expect(w.button("Stage 3 moves")).toBeDisabled();
  await pair("d", "z");
  await w.button("Stage 3 moves").click();

  await expect(plan).toContainText("passes, but the next run would destroy or replace random_id.stays", {
    timeout: 30_000,
  });
  await expect(w.dialog).toContainText("The same code serves r / blue");
  await w.button("Repeat there…").click();
  await w.dialog.getByLabel("blue").check();
  await w.button("Stage them").click();
  await expect(plan).toContainText("random_id.stays and 1 more", { timeout: 30_000 });
  await expect(w.dialog).not.toContainText("The same code serves");
  await w.confirm();
  expect(await listed("terraform", root)).toEqual([
    "random_id.stays",
    ...["w", "x", "y", "z"].map((name) => `terraform_data.${name}`),
  ]);
});

test("a plan lists what it would destroy before what it would create", async ({ launch }) => {
  const root = join(scratch({ "r/main.tf": dataResources("a"), "r/.terraform-version": "" }), "r");
  await initAndApply("terraform", root);
  const w = await launch([root]);
  await w.menu(w.row("r / default", "terraform_data.a"), "Rename");
  await w.dialog.getByLabel("New address").fill("terraform_data.z");
  await w.button("Stage rename").click();
  await w.review();
  await w.button("Trust this folder").click();
  await expect(w.dialog.getByRole("option")).toHaveText([/zdestroy/, /acreate/], { timeout: 30_000 });
});
