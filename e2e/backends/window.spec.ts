import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { tour } from "../support/audit.ts";
import { dataResources, expectCleanPlan, holdLock, initAndApply, listed, runCli } from "../support/clis.ts";
import { read, removeScratch, scratch, writeFiles } from "../support/scratch.ts";
import { idsOf, stateText } from "../support/states.ts";
import { Window } from "../support/window.ts";
import { freshNamespace } from "./support/cluster.ts";
import { startHcp } from "./support/hcp.ts";
import { encryptionBlock, hcpBlock, PLACES } from "./support/places.ts";

let window: Window;

test.afterEach(async () => {
  await window.app.close();
  removeScratch();
  expect(window.errors).toEqual([]);
});

async function openTrusted(project: string): Promise<void> {
  window = await Window.launch(scratch(), [project]);
  await window.button("Trust this folder").first().click();
}

test("a resource is dragged from S3 to PostgreSQL, past a dead run's lock", async () => {
  const [s3, pg] = [PLACES.s3().block, PLACES.pg().block];
  const project = scratch({
    "bucket/main.tf": s3 + dataResources("db", "vpc"),
    "database/main.tf": pg + dataResources("web"),
  });
  const [bucket, database] = [join(project, "bucket"), join(project, "database")];
  await Promise.all([bucket, database].map((root) => initAndApply("terraform", root)));
  await (await holdLock("terraform", bucket))("killed");
  await openTrusted(project);

  await window.button(/^locked/, window.workspace("bucket / default")).click();
  await expect(window.dialog).toContainText("apply");
  await window.dialog.getByRole("textbox").fill("unlock");
  await window.button("Force-unlock").click();
  await expect(window.dialog).toContainText("The lock is released.");
  await window.button("Close", window.dialog).click();

  await window.show("database / default", "beside");
  await expect(window.row("database / default", "terraform_data.web")).toBeVisible();
  await window.drag(
    window.row("bucket / default", "terraform_data.db"),
    window.pane("database / default").getByRole("tree"),
  );
  writeFiles(project, {
    "bucket/main.tf": s3 + dataResources("vpc"),
    "database/main.tf": pg + dataResources("db", "web"),
  });
  await window.applyStaged();
  expect([await listed("terraform", bucket), await listed("terraform", database)]).toEqual([
    ["terraform_data.vpc"],
    ["terraform_data.db", "terraform_data.web"],
  ]);
  for (const root of [bucket, database]) await expectCleanPlan("terraform", root);

  await window.pane("bucket / default").getByRole("tab", { name: "History" }).click();
  await expect(window.page.getByRole("list", { name: "Versions" })).toContainText("S3 version");
});

test("a drag out of an encrypted state asks first, and can be declined", async () => {
  const project = scratch({
    "vault/main.tf": encryptionBlock() + dataResources("key"),
    "plain.tfstate": stateText({ "t.a": "a" }),
  });
  await initAndApply("tofu", join(project, "vault"));
  await openTrusted(project);
  await window.show("plain.tfstate", "beside");
  const drag = () =>
    window.drag(window.row("vault / default", "terraform_data.key"), window.pane("plain.tfstate").getByRole("tree"));
  await drag();
  await expect(window.dialog).toContainText("vault / default is encrypted, and plain.tfstate is not");
  await window.button("Keep it encrypted").click();
  await expect(window.bar).toContainText("No staged changes");
  await drag();
  await window.button("Store in plain text").click();
  await window.applyStaged("unproven");
  expect(Object.keys(idsOf(read(project, "plain.tfstate")))).toEqual(["t.a", "terraform_data.key"]);
});

test("a namespace is opened from the kubeconfig, and a resource dragged into a new ConfigMap", async () => {
  const { namespace, addState, get } = await freshNamespace();
  await addState("shoot.infra.tf-state", stateText({ "t.a": "a", "t.b": "b" }));
  window = await Window.launch(scratch());
  await window.page.getByRole("button", { name: "Open Kubernetes ConfigMaps" }).click();
  await window.dialog.getByLabel("Namespace").fill(namespace);
  await window.button("Open", window.dialog).click();
  await window.page.getByText("ConfigMaps", { exact: true }).hover();
  await window.button(`New ConfigMap in ${namespace}`).click();
  await window.dialog.getByLabel("Name").fill("shoot.dns");
  await window.button("Create").click();
  await expect(window.pane("shoot.dns.tf-state")).toContainText("No state yet");
  await window.show("shoot.infra.tf-state", "beside");
  await window.drag(
    window.row("shoot.infra.tf-state", "t.b"),
    window.pane("shoot.dns.tf-state").getByText("No state yet", { exact: true }),
  );
  await window.applyStaged();
  expect(idsOf((await get("shoot.dns.tf-state"))?.data?.["terraform.tfstate"] ?? "")).toEqual({ "t.b": "b" });
});

test("a remote run is linked to, and waits for its confirmation", async () => {
  const hcp = await startHcp();
  const local = scratch({ "main.tf": dataResources("a") });
  await initAndApply("terraform", local);
  hcp.store(hcp.add("web", { attributes: { "execution-mode": "remote" } }), read(local, "terraform.tfstate"));
  writeFiles(local, { "main.tf": dataResources("a", "b") });
  const log = `${await runCli("terraform", local, "plan", "-out=plan")}\n`;
  const json = await runCli("terraform", local, "show", "-json", "plan");
  await runCli("terraform", local, "apply", "plan");
  hcp.outcome = { log, json, state: read(local, "terraform.tfstate") };
  const code = hcpBlock("cloud", hcp, { name: "web" }) + dataResources("a", "b");
  await openTrusted(scratch({ "app/main.tf": code, "app/.terraform-version": "" }));
  await window.button("Run init").click();
  await window.page.getByRole("tab", { name: "Run" }).click();
  await window.button("Plan").click();
  const { screen, dialog } = await tour(window);
  await screen("speculative", window.button("Start a run to apply"));
  await window.button("Review the plan…").click();
  await expect(window.entry("terraform_data.b")).toContainText("create");
  await dialog("listed-plan", "known after apply");

  // A host may withhold the plan's JSON.
  hcp.outcome.json = undefined;
  await window.button("Start a run to apply").click();
  await screen("waiting", window.button("Discard the run"));
  await expect(window.workspace("app / web")).toContainText("confirm run");
  await expect(window.button("run-2")).toHaveAttribute("title", `https://${hcp.hostname}/app/acme/web/runs/run-2`);
  await window.button("Review the plan…").click();
  await screen("text-plan", window.dialog.getByText("terraform_data.b will be created"));
  expect(hcp.runs[1]?.status).toBe("planned");
  await window.button("Apply this plan").click();
  await expect(window.pane("app / web")).toContainText("2 instances", { timeout: 30_000 });
  await hcp.close();
});
