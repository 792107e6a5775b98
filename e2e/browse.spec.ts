import { join } from "node:path";
import { makeState } from "../scripts/bench/make-state.ts";
import { expect, test } from "./support/fixtures.ts";
import { read, scratch, writeFiles } from "./support/scratch.ts";
import { FORMAT_3, stateText } from "./support/states.ts";

test("the sample is browsed with no CLI: filter, attributes, secrets, JSON, links, outputs and search", async ({
  launch,
}) => {
  const w = await launch([], { PATH: "" });
  await w.page.getByText("Try the sample project").click();
  const pane = w.pane("network / prod");
  const clipboard = () => w.app.evaluate(({ clipboard }) => clipboard.readText());

  await pane.getByLabel("Filter").fill("is:tainted");
  await expect(pane.getByRole("treeitem")).toHaveText([/module\.vpc1 of 9/, /aws_nat_gateway\.main.*tainted/]);
  await pane.getByLabel("Filter").fill("type:subnet module:vpc provider:aws 1B");
  await expect(pane.getByRole("treeitem").filter({ hasText: "eu-west" })).toHaveCount(2);
  await w.page.keyboard.press("Escape");

  await w.row("network / prod", "aws_db_instance.orders").click();
  await expect(w.value("password")).toContainText("••••");
  await w.inspector.getByRole("tab", { name: "JSON" }).click();
  await expect(w.inspector).toContainText("db.r6g.large");
  expect(await w.page.content()).not.toMatch(/sample-[0-9a-f]{14}/);
  await w.inspector.getByRole("tab", { name: "Attributes" }).click();
  await w.button("Reveal password").click();
  await expect(w.value("password")).toContainText(/sample-[0-9a-f]{14}/);
  await w.button("Copy engine").click();
  await expect.poll(clipboard).toBe("postgres");

  await w.inspector.getByRole("tab", { name: "Dependencies" }).click();
  await w.button("aws_db_subnet_group.orders", w.inspector).click();
  await w.button("module.vpc.aws_subnet.private", w.inspector).click();
  await expect(w.row("network / prod", "module.vpc.aws_subnet.private")).toHaveAttribute("aria-selected", "true");
  await expect(w.inspector).toContainText("Needed by 1aws_db_subnet_group.orders");
  await w.button("Copy address").click();
  await expect.poll(clipboard).toBe("module.vpc.aws_subnet.private");

  await pane.getByRole("tab", { name: "Outputs" }).click();
  await expect(w.value("vpc_id")).toContainText("vpc-0");
  await expect(w.value("orders_password")).toContainText("••••");

  await w.page.keyboard.press("ControlOrMeta+k");
  await w.page.keyboard.type("CARTS-002");
  await expect(w.dialog.getByRole("option")).toHaveCount(1);
  await w.page.keyboard.press("Enter");
  await expect(w.row("platform/data / default", "module.cache.aws_elasticache_cluster.node[1]")).toHaveAttribute(
    "aria-selected",
    "true",
  );
});

test("folders and files open from the dialogs, a drop and the recent list, and refresh by themselves", async ({
  launch,
}) => {
  const one = scratch({ "one/main.tf": "", "one/terraform.tfstate": stateText({ "t.a": "1" }) });
  const other = scratch({ "two/main.tf": "", "loose.json": stateText({ "t.loose": "1" }) });
  let w = await launch();
  await w.answerFileDialog(one);
  await w.button(/Open folder/).click();
  await expect(w.row("one / default", "t.a")).toBeVisible();
  writeFiles(one, { "one/terraform.tfstate": stateText({ "t.b": "1" }) });
  await expect(w.row("one / default", "t.b")).toBeVisible();

  const devtools = await w.page.context().newCDPSession(w.page);
  const data = { items: [], files: [join(other, "two")], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const)
    await devtools.send("Input.dispatchDragEvent", { type, x: 600, y: 400, data });
  await expect(w.pane("two / default")).toContainText("No state yet");
  await w.button("Initialise…").click();
  await w.confirm("Initialise");
  expect(JSON.parse(read(other, "two/terraform.tfstate"))).toMatchObject({ version: 4, serial: 1, resources: [] });

  await w.answerFileDialog(join(other, "loose.json"));
  await w.app.evaluate(({ Menu }) => Menu.getApplicationMenu()?.getMenuItemById("openFile")?.click());
  await expect(w.row("loose.json", "t.loose")).toBeVisible();
  await expect(w.workspace("one / default")).toBeVisible();

  for (const left of [2, 1, 0]) {
    await w.page.keyboard.press("ControlOrMeta+Shift+W");
    await expect(w.page.locator(".project-name")).toHaveCount(left);
  }
  await w.app.close();
  w = await launch();
  await w.page.getByRole("region", { name: "Recent projects" }).getByRole("button").last().click();
  await expect(w.row("one / default", "t.b")).toBeVisible();
});

test("a workspace is created, selected and deleted", async ({ launch }) => {
  const project = scratch({
    "r/main.tf": "",
    "r/terraform.tfstate.d/old/terraform.tfstate": stateText({ "t.a": "1" }),
  });
  const w = await launch([project]);
  await w.menu(w.workspace("r / default"), "New workspace");
  await w.dialog.getByLabel("Name").fill("../up");
  await w.button("Create").click();
  await expect(w.dialog.getByRole("alert")).toContainText("cannot name a workspace");
  await w.dialog.getByLabel("Name").fill("blue");
  await w.button("Create").click();
  await w.menu(w.workspace("r / blue"), "Select this workspace");
  await expect(w.workspace("r / blue").getByLabel("selected")).toBeVisible();
  expect(read(project, "r/.terraform/environment")).toBe("blue");

  await w.menu(w.workspace("r / old"), "Delete workspace");
  await w.dialog.getByLabel("Type old to confirm").fill("old");
  await w.confirm("Delete workspace");
  await expect(w.page.getByRole("navigation").getByRole("listitem")).toHaveText([/default/, /blue/]);
});

test("an old format is upgraded on request, and what is no state says why", async ({ launch }) => {
  const project = scratch({
    "a.tfstate": FORMAT_3,
    "newer.tfstate": '{"version": 5}',
    "record.tfstate": '{"version": 3, "backend": {"type": "s3"}}',
  });
  const w = await launch([project]);
  await expect(w.row("a.tfstate", "null_resource.a")).toBeVisible();
  await w.button("Upgrade…").click();
  await w.confirm("Upgrade");
  await expect(w.pane("a.tfstate")).not.toContainText("read-only");
  await w.show("newer.tfstate");
  await expect(w.pane("newer.tfstate")).toContainText("format version 5");
  await w.show("record.tfstate");
  await expect(w.pane("record.tfstate")).toContainText("The real one is in that s3 backend");
});

test("50,000 instances open, scroll and filter while the page holds only the rows in view", async ({ launch }) => {
  const w = await launch([scratch({ "big.tfstate": makeState(50_000) })]);
  const pane = w.pane("big.tfstate");
  await expect(pane).toContainText("50,000 instances");
  await pane.getByLabel("Filter").fill("aws_");
  await expect(pane.getByRole("treeitem").first()).toHaveAttribute("aria-expanded", "true");
  await w.page.keyboard.press("ArrowDown");
  await w.page.keyboard.press("End");
  await expect(pane.getByRole("treeitem", { selected: true })).toHaveAccessibleName(/^aws_subnet\./);
  await expect(pane.getByRole("treeitem", { selected: true })).toBeInViewport();
  await pane.getByRole("tree").evaluate((tree) => tree.scrollTo(0, tree.scrollHeight / 2));
  await expect(pane.getByRole("treeitem").nth(15)).toHaveAccessibleName(/^module\.m/);
  expect(await pane.getByRole("treeitem").count()).toBeLessThan(60);
  await pane.getByLabel("Filter").fill(".r17000");
  await expect(pane.getByRole("treeitem").filter({ hasText: "r17000" })).toHaveCount(1);
});

test("markup in a state stays text, the page is sandboxed, and a dead engine is restarted with the changes kept", async ({
  launch,
}) => {
  const markup = "<img src=x onerror=alert(1)>";
  const w = await launch([scratch({ "a.tfstate": stateText({ [`t.a["${markup}"]`]: markup }) })]);
  await w.row("a.tfstate", "t.a").dblclick();
  await w.menu(w.row("a.tfstate", `t.a["${markup}"]`), "Taint");
  await expect(w.value("id")).toContainText(markup);
  await expect(w.page.locator("img")).toHaveCount(0);
  expect(await w.page.evaluate(() => [typeof require, typeof process])).toEqual(["undefined", "undefined"]);

  await expect(w.bar).toContainText("1 staged change");
  await w.app.evaluate(({ app }) => {
    const engine = app.getAppMetrics().find(({ name }) => name === "Statecraft engine");
    if (engine) process.kill(engine.pid, "SIGKILL");
  });
  await expect(w.page.getByText("has been restarted")).toBeVisible();
  await w.applyStaged();
  await expect(w.pane("a.tfstate")).toContainText("serial 2");
});

test("a long list of roots is in number order, and can be narrowed", async ({ launch }) => {
  const names = Array.from({ length: 14 }, (_, at) => `svc-${at + 1}`);
  const w = await launch([scratch(Object.fromEntries(names.map((name) => [`${name}/main.tf`, ""])))]);
  const shown = w.page.locator(".root-name > .clip");
  await expect(shown).toHaveText(names);
  await w.page.getByLabel("Narrow the list of states").fill("C-12");
  await expect(shown).toHaveText(["svc-12"]);
});

test("long names that differ only at the end can be told apart in the tree", async ({ launch }) => {
  const name = `t.${"payments_".repeat(20)}`;
  const w = await launch([scratch({ "a.tfstate": stateText({ [`${name}primary`]: "1", [`${name}replica`]: "2" }) })]);
  for (const end of ["primary", "replica"]) {
    const shown = w.row("a.tfstate", name + end).getByText(new RegExp(`^\\w{0,9}${end}$`));
    await expect(shown).toBeInViewport({ ratio: 0.99 });
  }
});
