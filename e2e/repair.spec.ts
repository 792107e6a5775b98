import { cpSync } from "node:fs";
import { join } from "node:path";
import { listed } from "./support/clis.ts";
import { expect, test } from "./support/fixtures.ts";
import { backupsIn, read, scratch } from "./support/scratch.ts";
import type { Window } from "./support/window.ts";

async function openDamaged(launch: (paths: string[], env: { PATH: string }) => Promise<Window>, name: string) {
  const root = join(scratch(), "web");
  cpSync(join(import.meta.dirname, "../electron/engine/doctor/fixtures", name), root, { recursive: true });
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
  await w.applyStaged();
  await expectRepaired(["crate[0]", "crate[1]", "orchard", "press"]);
});

test("a git conflict over one address is settled in the merge", async ({ launch }) => {
  const { w, root, expectRepaired } = await openDamaged(launch, "git-conflict-same-address");
  await w.button(/Keep local/).click();
  await w.button("Review and push").click();
  await w.confirm("Push");
  await expectRepaired(["crate[0]", "crate[1]", "ladder", "orchard", "wagon"]);
  expect(read(root, "terraform.tfstate")).toContain("db173b19-282a-92d4-cd0b-01543b80c6ba");
});
