import { join } from "node:path";
import { CLIS, dataResources, expectCleanPlan, holdLock, initAndApply, listed } from "./support/clis.ts";
import { expect, test } from "./support/fixtures.ts";
import { backupsIn, read, scratch, writeFiles } from "./support/scratch.ts";
import { idsOf, PROVIDER, stateText } from "./support/states.ts";

const COUNTED = 'resource "terraform_data" "counted" {\n  count = 2\n}\n';
const call = (name: string) => `module "${name}" {\n  source = "../modules/${name}"\n}\n`;

test("resources and a module are dragged between local states, and terraform then plans no changes", async ({
  launch,
}) => {
  const project = scratch({
    "a/main.tf": dataResources("stays", "goes", "nests") + COUNTED + call("whole"),
    "b/main.tf": call("host"),
    "modules/whole/main.tf": `${dataResources("one")}resource "terraform_data" "two" {\n  input = terraform_data.one.id\n}\n`,
    "modules/host/main.tf": dataResources("guest"),
  });
  const [a, b] = [join(project, "a"), join(project, "b")];
  await Promise.all([a, b].map((root) => initAndApply("terraform", root)));
  const before = [a, b].map((root) => read(root, "terraform.tfstate"));

  const w = await launch([project]);
  await w.show("b / default", "beside");
  const from = (address: string) => w.row("a / default", address);
  await from("terraform_data.goes").click();
  await from("terraform_data.counted").click({ modifiers: ["ControlOrMeta"] });
  await w.hold(from("terraform_data.goes"), w.pane("b / default").getByRole("tree"));
  await expect(w.page.locator(".drag-hint")).toHaveText("Move 2 resources to b / default");
  await w.page.mouse.up();
  await expect(from("terraform_data.goes")).toContainText("→ b / default");
  await w.drag(from("terraform_data.nests"), w.row("b / default", "module.host"));
  await expect(w.row("b / default", "module.host.terraform_data.nests")).toContainText("← a / default");
  await w.drag(from("module.whole"), w.workspace("b / default"));
  await expect(w.bar).toContainText("3 staged changes");
  expect([a, b].map((root) => read(root, "terraform.tfstate"))).toEqual(before);
  await w.applyStaged("unproven");

  writeFiles(project, {
    "a/main.tf": dataResources("stays"),
    "b/main.tf": dataResources("goes") + COUNTED + call("host") + call("whole"),
    "modules/host/main.tf": dataResources("guest", "nests"),
  });
  await Promise.all([a, b].map((root) => expectCleanPlan("terraform", root)));
  expect([a, b].map((root) => backupsIn(root).map((path) => read(path)))).toEqual(before.map((text) => [text]));
  await expect(w.workspace("b / default")).toContainText("7");
});

for (const cli of CLIS) {
  test(`a resource is dragged to the http backend through ${cli}, which then plans no changes`, async ({
    launch,
    backend,
  }) => {
    const project = scratch({
      "local/main.tf": dataResources("stays", "goes"),
      "remote/main.tf": backend.block + dataResources("there"),
    });
    const [local, remote] = [join(project, "local"), join(project, "remote")];
    await Promise.all([local, remote].map((root) => initAndApply(cli, root)));
    const [localBefore, remoteBefore] = [read(local, "terraform.tfstate"), backend.state];

    const w = await launch([project]);
    await w.show("remote / default", "beside");
    await w.button("Trust this folder").click();
    // Terraform's init leaves a sign of itself; OpenTofu's does not.
    if (cli === "tofu") await w.button("OpenTofu").click();
    await expect(w.pane("remote / default")).toContainText("read just now");
    await w.drag(w.row("local / default", "terraform_data.goes"), w.pane("remote / default").getByRole("tree"));

    const release = await holdLock(cli, remote);
    await w.review("unproven");
    await w.button("Apply", w.dialog).click();
    await expect(w.dialog.getByRole("alert").first()).toContainText(
      /remote \/ default is locked\. Held by \S+@\S+ \(apply, taken/,
    );
    await release();
    await w.confirm();

    writeFiles(project, {
      "local/main.tf": dataResources("stays"),
      "remote/main.tf": backend.block + dataResources("there", "goes"),
    });
    await Promise.all([local, remote].map((root) => expectCleanPlan(cli, root)));
    expect(read(backupsIn(local).at(-1) as string)).toBe(localBefore);

    await w.pane("remote / default").getByRole("tab", { name: "History" }).click();
    await w.answerFileDialog(join(project, "exported"));
    await w.menu(w.page.getByRole("list", { name: "Versions" }).getByRole("listitem").last(), "Export");
    await expect(w.page.getByText("Exported to")).toBeVisible();
    expect(read(project, "exported")).toBe(remoteBefore);
  });
}

const twoFiles = () =>
  scratch({
    "a.tfstate": stateText({
      "t.same": "a1",
      "t.x": { attributes: { id: "x", size: 1, password: "hidden-word" } },
      "t.k[0]": "k0",
      "module.m.t.y": "y",
    }),
    "b.tfstate": stateText({ "t.same": "b1", "t.k[1]": { resourceProvider: `${PROVIDER}.west` } }),
  });

test("a drop says why it is invalid or risky while hovering, and a clash offers a rename", async ({ launch }) => {
  const project = twoFiles();
  const w = await launch([project]);
  await w.show("b.tfstate", "beside");
  const hint = w.page.locator(".drag-hint");
  const other = w.pane("b.tfstate").getByRole("tree");

  await w.row("a.tfstate", "module.m").dblclick();
  await w.hold(w.row("a.tfstate", "module.m"), w.row("a.tfstate", "module.m.t.y"));
  await expect(hint).toHaveText("A module cannot be dropped into itself.");
  await w.page.mouse.up();
  await expect(w.bar).toContainText("No staged changes");

  await w.row("a.tfstate", "t.k").dblclick();
  await w.hold(w.row("a.tfstate", "t.k[0]"), other);
  await expect(hint).toContainText("changes the provider");
  await w.page.mouse.up();
  await w.button("Undo").click();

  await w.hold(w.row("a.tfstate", "t.same"), other);
  await expect(hint).toContainText("t.same already exists");
  await w.page.mouse.up();
  await expect(w.dialog.getByLabel("New address")).toHaveValue("t.same_2");
  await w.page.keyboard.type("kept");
  await w.page.keyboard.press("Enter");
  await w.applyStaged();
  expect(idsOf(read(project, "b.tfstate"))).toMatchObject({ "t.same": "b1", "t.kept": "a1" });

  await w.menu(w.workspace("b.tfstate"), "Mark read-only");
  await w.hold(w.row("a.tfstate", "t.x"), other);
  await expect(hint).toHaveText("b.tfstate is marked read-only.");
  await w.page.mouse.up();
});

test("rename, move, taint, forget, replace provider and edit are staged by key, undone, and survive quitting", async ({
  launch,
}) => {
  const project = twoFiles();
  let w = await launch([project]);
  const { keyboard } = w.page;
  const staged = (count: number) => expect(w.bar).toContainText(`${count} staged change`);

  await w.row("a.tfstate", "t.same").click();
  await keyboard.press("F2");
  await w.dialog.getByLabel("New address").fill("u.other");
  await expect(w.dialog).toContainText("cannot change the type");
  await w.dialog.getByLabel("New address").fill("t.renamed");
  await keyboard.press("Enter");
  await expect(w.row("a.tfstate", "t.renamed")).toHaveAttribute("aria-selected", "true");
  await keyboard.press("t");
  await expect(w.row("a.tfstate", "t.renamed")).toContainText("tainted");
  await keyboard.press("Shift+T");
  await staged(3);
  await keyboard.press("ControlOrMeta+z");
  await staged(2);

  await w.row("a.tfstate", "t.k").click();
  await keyboard.press("Delete");
  await expect(w.row("a.tfstate", "t.k")).toContainText("forgotten");
  await w.row("a.tfstate", "module.m").click();
  await keyboard.press("m");
  await w.button("Stage move").click();
  await staged(4);

  await w.row("a.tfstate", "t.x").click();
  await keyboard.press("e");
  await w.dialog.getByText('"size"').click();
  await expect(w.dialog).not.toContainText("hidden-word");
  await keyboard.press("End");
  await keyboard.press("ArrowLeft");
  await keyboard.type("0");
  await w.button("Stage edit").click();
  await w.menu(w.workspace("a.tfstate"), "Replace provider");
  await w.dialog.getByLabel("With").fill("acme/null");
  await w.button("Stage replacement").click();
  await staged(6);

  await w.app.close();
  w = await launch();
  await staged(6);
  await w.applyStaged();
  expect(read(project, "a.tfstate")).toBe(
    stateText(
      {
        "t.renamed": { status: "tainted", attributes: { id: "a1" } },
        "t.x": { attributes: { id: "x", size: 10, password: "hidden-word" } },
      },
      { serial: 2 },
    ).replaceAll("hashicorp", "acme"),
  );
  expect(idsOf(read(project, "b.tfstate"))).toHaveProperty(["module.m.t.y"], "y");
});

test("a state that changes during the review is reviewed again, and a changed target is asked about", async ({
  launch,
}) => {
  const project = twoFiles();
  const w = await launch([project]);
  await w.menu(w.row("a.tfstate", "t.same"), "Forget");
  await w.button("Review and apply").click();
  await expect(w.dialog).toContainText("goes on running, untracked");
  writeFiles(project, { "a.tfstate": stateText({ "t.same": "replaced", "t.theirs": "c" }, { serial: 2 }) });
  await w.button("Apply", w.dialog).click();
  await expect(w.dialog).toContainText("t.same has changed since you staged this");
  await expect(w.button("Apply", w.dialog)).toBeDisabled();
  await w.button("Make it anyway").click();
  await w.confirm();
  expect(idsOf(read(project, "a.tfstate"))).toEqual({ "t.theirs": "c" });
});

test("a mistaken move is reverted from the history, and one resource is restored", async ({ launch }) => {
  const project = scratch({ "a/main.tf": dataResources("x", "y"), "b/main.tf": dataResources("z") });
  const roots = ["a", "b"].map((name) => join(project, name));
  await Promise.all(roots.map((root) => initAndApply("terraform", root)));
  const w = await launch([project]);
  await w.drag(w.row("a / default", "terraform_data.x"), w.workspace("b / default"));
  await w.applyStaged("unproven");
  await w.menu(w.row("a / default", "terraform_data.y"), "Forget");
  await w.applyStaged("unproven");

  await w.pane("a / default").getByRole("tab", { name: "History" }).click();
  const version = (text: string) =>
    w.page.getByRole("list", { name: "Versions" }).getByRole("listitem").filter({ hasText: text }).first();
  await expect(version("Move terraform_data.x")).toContainText("−1");
  await w.menu(version("Move terraform_data.x"), "Revert this Apply");
  await w.applyStaged("unproven");
  expect(await Promise.all(roots.map((root) => listed("terraform", root)))).toEqual([
    ["terraform_data.x"],
    ["terraform_data.z"],
  ]);

  await version("Forget terraform_data.y").getByRole("button").first().click();
  await w.entry("terraform_data.y").click();
  await w.button("Restore 1 selected").click();
  await w.applyStaged("unproven");
  await Promise.all(roots.map((root) => expectCleanPlan("terraform", root)));
});

test("a resource is renamed into a module by its name alone, and then the whole state joins another", async ({
  launch,
}) => {
  const project = scratch({
    "a.tfstate": stateText({ "t.x": "x", "t.k[0]": "k", "t.dropped": "d" }),
    "b.tfstate": stateText({ "t.there": "t" }),
  });
  const w = await launch([project]);
  await w.menu(w.row("a.tfstate", "t.x"), "Rename");
  await w.dialog.getByLabel("New address").fill("module.m");
  await w.button("Stage rename").click();
  await w.menu(w.row("a.tfstate", "t.dropped"), "Forget");
  await expect(w.bar).toContainText("2 staged changes");
  await w.menu(w.workspace("a.tfstate"), "Move everything to");
  await w.button("Stage move").click();
  await w.applyStaged();
  expect(idsOf(read(project, "a.tfstate"))).toEqual({});
  expect(idsOf(read(project, "b.tfstate"))).toEqual({ "t.there": "t", "t.k[0]": "k", "module.m.t.x": "x" });
});

test("a filtered selection is forgotten, and single objects come back from the history", async ({ launch }) => {
  const folder = scratch({
    "a.tfstate": stateText({ "t.kept": "kept", "t.old[0]": "0", "t.old[1]": "1", "t.older": "2" }),
  });
  const w = await launch([folder]);
  await w.menu(w.row("a.tfstate", "t.kept"), "Taint");
  await w.pane("a.tfstate").getByLabel("Filter").fill("old");
  await expect(w.row("a.tfstate", "t.kept")).toBeHidden();
  await w.row("a.tfstate", "t.older").click();
  await w.page.keyboard.press("ControlOrMeta+a");
  await expect(w.inspector).toContainText("2 resources selected");
  await w.button("Forget", w.inspector).click();
  await expect(w.bar).toContainText("2 staged changes");
  await w.applyStaged();

  await w.pane("a.tfstate").getByLabel("Filter").fill("");
  await w.row("a.tfstate", "t.kept").click();
  await w.inspector.getByRole("tab", { name: "History" }).click();
  await w.inspector.getByRole("listitem").getByRole("button").click();
  await w.button("Restore it to before this").click();
  await w.command("Restore from history");
  await w.dialog.getByLabel("Filter the differences").fill("older");
  await w.button("Restore 1 selected").click();
  await w.applyStaged();
  expect(idsOf(read(folder, "a.tfstate"))).toEqual({ "t.kept": "kept", "t.older": "2" });
  expect(read(folder, "a.tfstate")).not.toContain("tainted");
});

test("a resource that went several versions ago is found by its name, and restored", async ({ launch }) => {
  const project = scratch({ "a.tfstate": stateText({ "t.early": "1", "t.late": "2", "t.stays": "3" }) });
  const w = await launch([project]);
  for (const address of ["t.early", "t.late"]) {
    await w.menu(w.row("a.tfstate", address), "Forget");
    await w.applyStaged();
  }
  await w.command("Restore from history");
  const seek = async (text: string): Promise<void> => {
    await w.dialog.getByLabel("Filter the differences").fill(text);
    await w.button("Look in earlier versions").click();
  };
  await seek("early");
  await expect(w.dialog.getByRole("listbox").getByRole("option")).toHaveText([/t\.early/]);
  await w.button("Restore 1 selected").click();
  await w.applyStaged();
  expect(idsOf(read(project, "a.tfstate"))).toEqual({ "t.early": "1", "t.stays": "3" });

  await w.command("Restore from history");
  await seek("never");
  await expect(w.dialog).toContainText("No difference between these two versions has such an address.");
  await expect(w.button("Look in earlier versions")).toBeHidden();
});

test("a module is typed straight over the selected name, and a join tells of every clash", async ({ launch }) => {
  const project = scratch({
    "a.tfstate": stateText({ "t.x": "1", "t.y": "2", "t.keyed[0]": "3", "t.plain": "4" }),
    "b.tfstate": stateText({ "t.x": "5", "t.y": "6" }),
  });
  const w = await launch([project]);
  await w.row("a.tfstate", "t.keyed").dblclick();
  for (const address of ["t.keyed[0]", "t.plain"]) {
    await w.menu(w.row("a.tfstate", address), "Rename");
    await expect(w.dialog.getByLabel("New address")).toBeFocused();
    await w.page.keyboard.type("module.m");
    await w.page.keyboard.press("Enter");
    await expect(w.dialog).toBeHidden();
  }
  await w.command("Move everything");
  await expect(w.dialog).toContainText("t.x already exists. 1 other cannot move either.");
  await w.button("Use free names").click();
  await w.button("Stage move").click();
  await w.applyStaged();
  expect(idsOf(read(project, "b.tfstate"))).toEqual({
    "t.x": "5",
    "t.y": "6",
    "t.x_2": "1",
    "t.y_2": "2",
    "module.m.t.keyed[0]": "3",
    "module.m.t.plain": "4",
  });
});
