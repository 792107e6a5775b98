import { join } from "node:path";
import { execa } from "execa";
import { updateSettings } from "../electron/engine/data/settings.ts";
import { runCli } from "./support/clis.ts";
import { expect, test } from "./support/fixtures.ts";
import { read, scratch } from "./support/scratch.ts";
import { idsOf, stateText } from "./support/states.ts";
import { APP_FOLDER } from "./support/window.ts";

test("an engine that dies in mid-Apply is restarted, and the window offers to finish", async ({
  launch,
  backend,
  home,
}) => {
  const folder = scratch({ "remote/main.tf": backend.block, "local.tfstate": stateText({ "t.mine": "mine" }) });
  const root = join(folder, "remote");
  await runCli("terraform", root, "init");
  await updateSettings(home, () => ({ trusted: [folder], roots: { [root]: { cli: "terraform" } } }));
  backend.state = stateText({ "t.a": "a" });
  const w = await launch([folder]);
  await w.show("local.tfstate");
  await w.show("remote / default", "beside");
  await expect(w.row("remote / default", "t.a")).toBeVisible();
  await w.drag(w.row("local.tfstate", "t.mine"), w.pane("remote / default").getByRole("tree"));
  await w.review();

  backend.interfere = async (method, moment) => {
    if (method !== "UNLOCK" || moment !== "after" || !backend.state.includes("mine")) return undefined;
    backend.interfere = undefined;
    await w.killEngine();
  };
  await w.button("Apply", w.dialog).click();
  await expect(w.page.getByText("has been restarted")).toBeVisible();
  await expect(w.page.getByText("An Apply was interrupted")).toBeVisible();
  expect(idsOf(read(folder, "local.tfstate"))).toEqual({ "t.mine": "mine" });

  await w.button("Finish…").click();
  await w.confirm("Finish");
  await expect(w.page.getByText("An Apply was interrupted")).toBeHidden();
  expect([idsOf(read(folder, "local.tfstate")), idsOf(backend.state)]).toEqual([{}, { "t.a": "a", "t.mine": "mine" }]);
});

test("a second launch opens its project in the first window, which keeps its staged changes", async ({
  launch,
  home,
}) => {
  const folder = scratch({ "a.tfstate": stateText({ "t.a": "a" }) });
  const w = await launch([folder]);
  await w.menu(w.row("a.tfstate", "t.a"), "Taint");
  await expect(w.bar).toContainText("1 staged change");

  const another = scratch({ "b.tfstate": stateText({ "t.b": "b" }) });
  const sandbox = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  await execa(await w.app.evaluate(() => process.execPath), [APP_FOLDER, ...sandbox, folder, another], {
    env: { STATECRAFT_HOME: home },
  });
  await expect(w.workspace("b.tfstate")).toBeVisible();
  expect(w.app.windows()).toHaveLength(1);
  await w.applyStaged();
  expect(read(folder, "a.tfstate")).toContain("tainted");
});
