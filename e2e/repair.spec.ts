import { join } from "node:path";
import { listed } from "./support/clis.ts";
import { copyOf } from "./support/doctor.ts";
import { expect, test } from "./support/fixtures.ts";
import { backupsIn, read, scratch, writeFiles } from "./support/scratch.ts";
import type { Window } from "./support/window.ts";

async function openDamaged(launch: (paths: string[], env: { PATH: string }) => Promise<Window>, name: string) {
  const root = copyOf(name, join(scratch(), "web"));
  const damaged = read(root, "terraform.tfstate");
  const w = await launch([root], { PATH: "" });
  await w.button("Repair…").click();
  await w.page.getByRole("list", { name: "Problems" }).getByRole("button").first().click();
  const expectRepaired = async (names: string[]) => {
    await expect(w.page.getByText("damaged", { exact: true })).toBeHidden();
    expect((await listed("terraform", root)).sort()).toEqual(names.map((name) => `terraform_data.${name}`));
    expect(backupsIn(root).map((path) => read(path))).toContain(damaged);
  };
  return { w, root, damaged, expectRepaired };
}

test("a truncated state is repaired as a staged change", async ({ launch }) => {
  const { w, root, damaged, expectRepaired } = await openDamaged(launch, "truncated");
  await expect(w.page.getByText("1 staged change")).toBeVisible();
  expect(read(root, "terraform.tfstate")).toBe(damaged);
  await w.button("Undo").click();
  await w.button("Keep what is whole").click();
  const goodBackup = read(root, "terraform.tfstate.backup");
  await w.review();
  await expect(w.dialog).toContainText("Recovered from the damaged file: 4 instances");
  await w.confirm();
  await expectRepaired(["crate[0]", "crate[1]", "orchard", "press"]);
  expect(read(root, "terraform.tfstate.backup")).toBe(goodBackup);
});

test("a git conflict over one address is settled in the merge", async ({ launch }) => {
  const { w, root, expectRepaired } = await openDamaged(launch, "git-conflict-same-address");
  await expect(w.button(/^Keep HEAD/)).toBeVisible();
  const unchanged = w.page.getByRole("list", { name: "Identical" }).getByText("terraform_data.orchard");
  await expect(unchanged).toBeHidden();
  await w.button("4 identical").click();
  await expect(unchanged).toBeVisible();
  await w.button(/^Keep other-laptop/).click();
  await w.button("Review the merge").click();
  await w.confirm();
  await expectRepaired(["crate[0]", "crate[1]", "ladder", "orchard", "wagon"]);
  expect(read(root, "terraform.tfstate")).toContain("db173b19-282a-92d4-cd0b-01543b80c6ba");
});

test("a syntax error opens at its line, and the corrected text is staged", async ({ launch }) => {
  const root = copyOf("s3-digest-mismatch", join(scratch(), "web"));
  const sound = read(root, "terraform.tfstate");
  writeFiles(root, { "terraform.tfstate": sound.replace('"name": "press",', '"name": "press",,') });
  const w = await launch([root], { PATH: "" });
  await w.button("Repair…").click();
  await w.button("Reveal and edit the text…").click();
  await expect(w.dialog.getByText('"press"').first()).toBeVisible();
  await w.page.keyboard.press("End");
  await w.page.keyboard.press("Backspace");
  await w.button("Stage repair").click();
  await w.applyStaged();
  expect(read(root, "terraform.tfstate")).toBe(sound.replace('"serial": 8', '"serial": 9'));
});

test("a damaged errored.tfstate is repaired on its own, and then merged", async ({ launch }) => {
  const root = copyOf("errored-tfstate", join(scratch(), "web"));
  writeFiles(root, { "errored.tfstate": read(root, "errored.tfstate").slice(0, -100) });
  const w = await launch([root], { PATH: "" });
  await w.button("Compare").click();
  await w.button("Open that file to repair it").click();
  await w.button("Repair…").click();
  await w.button("Keep what is whole").click();
  await w.applyStaged();
  await w.show("web / default");
  await w.button("Compare").click();
  await w.button("Review the merge").click();
  await w.confirm("Push");
  expect(await listed("terraform", root)).toContain('terraform_data.vat["dry"]');
});

test("in a narrow pane the tabs keep to one row, and a menu reaches them all", async ({ launch }) => {
  const w = await launch([copyOf("stuck-deposed", join(scratch(), "web"))], { PATH: "" });
  const pane = w.pane("web / default");
  await expect(pane.getByRole("tab", { name: "Problems 1" })).toBeVisible();
  await expect(w.button("All tabs", pane)).toBeHidden();
  await w.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.setSize(960, 700));
  await w.button("Open a second pane").click();
  await w.button("All tabs", pane).click();
  await w.page.getByRole("menuitem", { name: "History" }).click();
  await expect(pane.getByRole("tab", { name: "History", selected: true })).toBeInViewport({ ratio: 0.9 });
  const tops = await pane.getByRole("tab").evaluateAll((tabs) => tabs.map((tab) => tab.getBoundingClientRect().top));
  expect([tops.length, new Set(tops).size]).toEqual([6, 1]);
});
