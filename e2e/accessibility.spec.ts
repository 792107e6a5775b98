// Every screen and dialog, audited at 1100×700 in light and dark.

import { join } from "node:path";
import { execa } from "execa";
import { encryptionBlock } from "./backends/support/places.ts";
import { tour } from "./support/audit.ts";
import { moveOf } from "./support/changes.ts";
import { dataResources, initAndApply, runCli } from "./support/clis.ts";
import { expect, test } from "./support/fixtures.ts";
import { scratch, writeFiles } from "./support/scratch.ts";
import { FORMAT_3, stateText } from "./support/states.ts";

test.describe.configure({ timeout: 300_000 });

const NETWORK = "network / prod";

test("browsing", async ({ launch }) => {
  const w = await launch([], {
    PATH: "",
    KUBECONFIG: join(scratch({ config: "apiVersion: v1\nkind: Config\n" }), "config"),
  });
  const { screen, dialog, tab } = await tour(w);
  await screen("welcome", w.button(/Open folder/));
  await w.button(/Open Kubernetes/).click();
  await dialog("open-cluster", "no contexts");
  await w.page.getByText("Try the sample project").click();
  const pane = w.pane(NETWORK);
  await screen("opened", w.row(NETWORK, "module.vpc"));
  await w.row(NETWORK, "module.vpc").dblclick();
  await w.row(NETWORK, "aws_db_instance.orders").click({ button: "right" });
  await screen("resource-menu", w.page.getByRole("menu"));
  await w.page.keyboard.press("Escape");
  await screen("attributes", w.value("password"));
  await tab("JSON", w.inspector);
  await screen("json", w.inspector.getByText("db.r6g.large"));
  await tab("Dependencies", w.inspector);
  await screen("dependencies", w.inspector.getByText("Depends on"));
  await tab("Code", w.inspector);
  await screen("code", w.button("Copy", w.inspector));
  await tab("Graph", pane);
  await screen("graph", w.page.locator(".react-flow__node"));
  await tab("Outputs", pane);
  await screen("outputs", w.value("vpc_id"));
  await tab("Problems", pane);
  await w.button("Explain an error from Terraform…").click();
  await dialog("explain", "printed");
  await tab("Resources", pane);
  await pane.getByLabel("Filter").fill("no such thing");
  await screen("no-match", pane.getByText("Nothing matches"));
  await w.button("State actions").click();
  await screen("state-menu", w.page.getByRole("menu"));
  await w.page.keyboard.press("Escape");
  await w.button("Open a second pane").click();
  await screen("choose-state", w.page.getByText("Choose a state"));
  await w.button(/Search every state/).click();
  await screen("palette", w.dialog.getByRole("option"));
  await w.page.keyboard.insertText("no such thing");
  await screen("search-in-vain", w.dialog.getByText("0 matches"));
  await w.dialog.getByRole("combobox").fill("orders");
  await dialog("search", /\d\d matches/);
  await w.button("Keyboard shortcuts").click();
  await dialog("shortcuts", "Forget");
  await w.button("Settings").click();
  await w.button("Clear history…").click();
  await dialog("settings", "for good");
});

test("changing, reviewing and going back", async ({ launch }) => {
  const w = await launch([], { PATH: "" });
  const { screen, dialog, tab } = await tour(w);
  await w.page.getByText("Try the sample project").click();
  await w.row(NETWORK, "aws_db_instance.orders").click();
  for (const [command, name, text] of [
    ["Rename", "rename", "Type a new name"],
    ["Move to", "move", "network / staging"],
    ["Edit JSON", "edit", "db.r6g.large"],
    ["Move by pattern", "pattern", "as you type"],
    ["Import", "import", "as the provider imports it"],
    ["Replace provider", "provider", "hashicorp/aws"],
    ["Root settings", "root-settings", "Var files"],
    ["New workspace", "workspace", "Name"],
    ["Compare with another state", "compare-with", "Other state"],
  ] as const) {
    await w.command(command);
    await dialog(name, text);
  }
  await w.show("platform/data / default", "beside");
  await w.drag(w.row(NETWORK, "aws_s3_bucket.exports"), w.pane("platform/data / default").getByRole("tree"));
  await w.menu(w.row(NETWORK, "aws_db_subnet_group.orders"), "Forget");
  await screen("staged", w.bar.getByText("2 staged changes"));
  await w.button("Export as code").click();
  await dialog("export", "removed {");
  await w.command("Repeat in other");
  await dialog("repeat", "no further workspace");
  await w.review();
  await screen("review", w.dialog.locator(".view-line"));
  await w.button("Apply", w.dialog).click();
  await dialog("applied", "Done");

  await w.button("Close pane", w.pane("platform/data / default")).click();
  await w.show("platform/web / default");
  await w.row("platform/web / default", "aws_lb.public").click();
  await tab("History", w.inspector);
  await screen("life", w.page.getByRole("list", { name: "Changes over time" }));
  await w.inspector.getByRole("listitem").getByRole("button").first().click();
  await dialog("life-step", "idle_timeout");
  await w.show(NETWORK);
  await tab("History", w.pane(NETWORK));
  await screen("history", w.page.getByRole("list", { name: "Versions" }).getByText("serial 412"));
  await w.command("Restore from history");
  await expect(w.dialog.locator(".view-line").first()).toBeVisible();
  await dialog("versions", "serial 412");
  await w.show("network / staging");
  await w.command("Delete workspace");
  await dialog("delete-workspace", "to confirm");
});

test("conflicts and repairs", async ({ launch }) => {
  const w = await launch([], { PATH: "" });
  const { screen, dialog } = await tour(w);
  await w.page.getByText("Try the sample project").click();
  await w.show("platform/web / default");
  await screen("stray-file", w.button("Compare"));
  await w.button("conflict").click();
  await w.entry("aws_instance.worker").click();
  await w.button(/identical/).click();
  await screen("merge", w.page.locator(".line-insert"));
  await w.entry("aws_sqs_queue.jobs").click();
  await screen("one-sided", w.page.locator(".one-sided .line-delete"));
  await w.entry("aws_instance.worker").click();
  await w.command("Keep both");
  await dialog("keep-both", "New address");
  await w.command("Change the ancestor");
  await dialog("ancestor", "serial 40");
  await w.command("Show both states");
  await dialog("whole", "aws_eip");
  await w.command("Force push");
  await dialog("force-push", "to confirm");

  await w.show("tools / default");
  await screen("damaged", w.button("Repair…"));
  await w.button("Repair…").click();
  await screen("problems", w.button("Explain an error from Terraform…"));
});

test("waiting for backends, a refused review, and crashes", async ({ home, launch, backend }) => {
  const project = scratch({
    "a.tfstate": stateText({ "t.a": "a" }),
    "b.tfstate": stateText({ "t.b": "b" }),
    "local/main.tf": "",
    "remote/main.tf": backend.block,
    "remote/.terraform-version": "",
  });
  await runCli("terraform", join(project, "remote"), "init");
  writeFiles(home, { "settings.json": JSON.stringify({ version: 1, trusted: [project] }) });
  const before = await launch([project]);
  await before.show("remote / default");
  await expect(before.pane("remote / default")).toContainText("No state yet", { timeout: 30_000 });
  await before.app.close();

  const w = await launch();
  const { screen, dialog } = await tour(w);
  await screen("not-read-yet", w.button("Read it"));
  backend.interfere = () => new Promise(() => {});
  await w.command("Read every state");
  await screen("reading", w.page.getByText("0 of 1 backend read"));
  await w.button("Stop reading backends").click();
  await screen("reading-stopped", w.button("Try again", w.pane("remote / default")));
  await expect(w.button("Stop reading backends")).toBeHidden();

  await w.show("a.tfstate");
  await w.command("Compare with another state");
  await w.dialog.getByLabel("Other state").selectOption({ label: "b.tfstate" });
  await w.button("Compare", w.dialog).click();
  await expect(w.entry("t.b")).toBeVisible();
  writeFiles(project, { "b.tfstate": stateText({ "t.a": "another" }, { serial: 2 }) });
  await w.button("Review the merge").click();
  await dialog("nothing-written", "Nothing was written");
  await expect(w.entry("t.a")).toContainText("two objects");

  await w.killEngine();
  await screen("engine-restarted", w.page.getByText("has been restarted"));

  // The palette sorts as it draws.
  await w.page.evaluate(() => {
    Array.prototype.toSorted = () => {
      throw new Error("Drawing failed.");
    };
  });
  await w.button(/Search every state/).click();
  await screen("window-error", w.button("Reload"));
  expect(w.errors.splice(0).join()).toContain("Drawing failed.");
  await w.button("Reload").click();
  await expect(w.workspace("a.tfstate")).toBeVisible();
});

test("backends, plans and runs", async ({ launch, backend }) => {
  const project = scratch({
    "web/main.tf": backend.block + dataResources("a", "b"),
    "app/main.tf": dataResources("old"),
  });
  const [web, app] = [join(project, "web"), join(project, "app")];
  await initAndApply("terraform", web);
  await initAndApply("terraform", app);
  await runCli("terraform", app, "taint", "terraform_data.old");
  writeFiles(project, {
    "app/main.tf": dataResources("old").replace('"old" {', '"new" {'),
    "app/.terraform-version": "",
    "web/errored.tfstate": backend.state,
    "web/terraform.tfstate": backend.state,
    "old.tfstate": FORMAT_3,
    "newer.tfstate": '{"version": 5}',
    "blank/main.tf": "",
  });
  const w = await launch([project]);
  const { screen, dialog, tab } = await tour(w);
  for (const [label, name, text] of [
    ["old.tfstate", "old-format", "Upgrade…"],
    ["newer.tfstate", "unreadable", "format version 5"],
    ["blank / default", "blank", "Initialise…"],
    ["web / default", "trust", "Trust this folder"],
  ] as const) {
    await w.show(label);
    await screen(name, w.pane(label).getByText(text));
  }
  await w.button("Trust this folder").click();
  await expect(w.row("web / default", "terraform_data.a")).toBeVisible({ timeout: 30_000 });
  await w.button("2 conflicts").click();
  await dialog("choose-file", "errored.tfstate");
  backend.lock = JSON.stringify({
    ID: "7",
    Who: "ci@runner",
    Operation: "OperationTypeApply",
    Created: "2020-01-01T00:00:00Z",
  });
  await w.command("Show the lock");
  await dialog("lock", "ci@runner");

  await w.show("app / default");
  await w.row("app / default", "terraform_data.new").click();
  await screen("against-code", w.button("Import…", w.inspector));
  await w.command("Suggest moves");
  await dialog("suggest", "Move it to");
  await tab("Run", w.pane("app / default"));
  await screen("run", w.button("Plan"));
  await w.button("Plan").click();
  await screen("planned", w.button("Review the plan…"));
  await w.button("Review the plan…").click();
  await dialog("plan", "input");
  await tab("Resources", w.pane("app / default"));
  await w.drag(w.row("app / default", "terraform_data.old"), w.workspace("blank / default"));
  await w.review();
  await dialog("failed-plan", "The plan fails");
});

test("encryption, and a cluster that refuses", async ({ home, launch, backend }) => {
  const project = scratch({
    "vault/main.tf": encryptionBlock() + dataResources("key"),
    "plain.tfstate": stateText({}),
  });
  await initAndApply("tofu", join(project, "vault"));
  const server = /http:[^"]+/.exec(backend.block)?.[0];
  const kubeconfig = {
    clusters: [{ name: "test", cluster: { server, "insecure-skip-tls-verify": true } }],
    users: [{ name: "test", user: { token: "wrong" } }],
    contexts: [{ name: "test", context: { cluster: "test", user: "test" } }],
  };
  const namespace = "kubernetes:test/garden";
  writeFiles(home, { "settings.json": JSON.stringify({ version: 1, recents: [namespace], trusted: [project] }) });
  const w = await launch([project, namespace], {
    KUBECONFIG: join(scratch({ config: JSON.stringify(kubeconfig) }), "config"),
  });
  const { screen, dialog } = await tour(w);
  await expect(w.row("vault / default", "terraform_data.key")).toBeVisible({ timeout: 30_000 });
  await screen("cluster", w.button("Try again", w.page.getByRole("navigation")));
  await w.page.getByText("ConfigMaps", { exact: true }).hover();
  await w.button("New ConfigMap in garden").click();
  await w.dialog.getByLabel("Add an owner reference").check();
  await dialog("config-map", "UID");
  await w.drag(w.row("vault / default", "terraform_data.key"), w.workspace("plain.tfstate"));
  await dialog("exposure", "Keep it encrypted");
});

test("an interrupted Apply", async ({ home, launch }) => {
  const folder = scratch({ "a.tfstate": stateText({ "t.x": "x" }), "b.tfstate": stateText({}) });
  const files = ["a.tfstate", "b.tfstate"].map((name) => join(folder, name));
  const changes = [moveOf(`file:${files[0]}`, "t.x", "t.x", `file:${files[1]}`)];
  const crash = ["e2e/support/crash.ts", JSON.stringify({ home, files, changes, step: 3 })];
  await execa(process.execPath, crash, { reject: false, env: { STATECRAFT_KEY_STORE: "file" } });
  const w = await launch();
  const { screen, dialog } = await tour(w);
  await expect(w.row("a.tfstate", "t.x")).toBeVisible();
  await screen("interrupted", w.button("Finish…"));
  await w.button("Finish…").click();
  await dialog("finish", "schema_version");
});

test("very long addresses and names", async ({ launch }) => {
  const long = (word: string) => `${word}_${"with_a_very_long_name_".repeat(5)}end`;
  const module = `module.${long("outer")}["${long("key")}"].module.${long("inner")}`;
  const resource = `${module}.${long("type")}.${long("name")}`;
  const state = (id: string) =>
    stateText({
      [`${resource}[0]`]: {
        status: "tainted",
        attributes: { id, name: long("first"), [long("attribute")]: long("value") },
      },
      [`${resource}[1]`]: {
        attributes: { id: long("second"), name: long("second") },
        dependencies: [`${module}.t.${long("gone")}`],
      },
      [`${long("type")}.${long("top")}`]: long("top"),
    });
  const [root, file] = [long("root"), `${long("file")}.tfstate`];
  const label = `${root} / default`;
  const w = await launch(
    [
      scratch({
        [`${root}/main.tf`]: "",
        [`${root}/terraform.tfstate`]: state(long("id")),
        [`${root}/errored.tfstate`]: state(long("other")),
        [file]: stateText({}),
      }),
    ],
    { PATH: "" },
  );
  const { screen, dialog } = await tour(w);
  await w.show(file, "beside");
  await w.button(/Search every state/).click();
  await w.page.keyboard.insertText(long("first"));
  await screen("search", w.dialog.getByRole("option"));
  await w.page.keyboard.press("Enter");
  await screen("tree", w.value("id"));
  await w.command("Change count");
  await dialog("for-each", "2 moves");
  await w.command("Move to");
  await screen("move", w.dialog.getByRole("status").filter({ hasText: "Move" }));
  await w.button("Stage move").click();
  await screen("staged", w.bar.getByText("1 staged change"));
  await w.review();
  await screen("review", w.dialog.locator(".view-line"));
  await w.page.keyboard.press("Escape");
  await w.button("Discard").click();
  await w.show(label);
  await w.button("conflict").click();
  await screen("merge", w.page.locator(".line-insert"));
  await w.command("Force push");
  await dialog("force-push", "to confirm");
  await w.show(file);
  await w.command("Compare with another state");
  await w.button("Compare", w.dialog).click();
  await screen("two-states", w.page.locator(".line-delete"));
  await w.command("Force push");
  await dialog("long-confirmation", "to confirm");
});
