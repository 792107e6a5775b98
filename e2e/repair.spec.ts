import { cpSync } from "node:fs";
import { join } from "node:path";
import { listed } from "./support/clis.ts";
import { expect, test } from "./support/fixtures.ts";
import { backupsIn, read, scratch } from "./support/scratch.ts";

async function openDamaged(launch, name: string) {
  const root = join(scratch(), "web");
  cpSync(join(import.meta.dirname, "../electron/engine/doctor/fixtures", name), root, { recursive: true });
  const damaged = read(root, "terraform.tfstate");
  const w = await launch([root], { PATH: "" });
  await w.button("Repair…").click();
  await w.page.getByRole("list", { name: "Problems" }).getByRole("button").first().click();
  const expectRepaired = async () => {
    await expect(w.page.getByText("damaged", { exact: true })).toBeHidden();
    expect((await listed("terraform", root)).sort()).toEqual(JSON.parse(read(root, "expected.json")).addresses.sort());
    expect(backupsIn(root).map((path) => read(path))).toContain(damaged);
  };
  return { w, root, damaged, expectRepaired };
}

test("a truncated state is repaired as a staged change", async ({ launch }) => {
  const { w, root, damaged, expectRepaired } = await openDamaged(launch, "truncated");
  await expect(w.page.getByText("1 staged change")).toBeVisible();
  expect(read(root, "terraform.tfstate")).toBe(damaged);
  await w.applyStaged();
  await expectRepaired();
});

test("a git conflict over one address is settled in the merge", async ({ launch }) => {
  const { w, expectRepaired } = await openDamaged(launch, "git-conflict-same-address");
  await w.page.waitForTimeout(1500); await w.page.screenshot({ path: "/tmp/shots/g.png" });
  await w.button(/Keep local/).click();
  await w.button(/^Review and/).click();
  await w.dialog.getByRole("button").last().click();
  await expect(w.dialog).toBeHidden();
  await expectRepaired();
});
