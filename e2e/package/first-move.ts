// One job that needs everything an install must carry: the HCL parser's wasm, the native lock, and a real plan.
import { join } from "node:path";
import { expect } from "@playwright/test";
import { dataResources, listed, runCli } from "../support/clis.ts";
import { backupsIn, scratch, writeFiles } from "../support/scratch.ts";
import type { InstalledWindow } from "./installed-window.ts";

const rootsOf = (project: string): string[] => [join(project, "a"), join(project, "b")];

/** `terraform_data.goes` has moved from a to b in the code, but not yet in the states. */
export async function projectAwaitingMove(): Promise<string> {
  const project = scratch({ "a/main.tf": dataResources("stays", "goes"), "b/main.tf": dataResources("there") });
  for (const root of rootsOf(project)) {
    writeFiles(root, { ".terraform-version": "latest\n" });
    await runCli("terraform", root, "init");
    await runCli("terraform", root, "apply", "-auto-approve");
  }
  return writeFiles(project, { "a/main.tf": dataResources("stays"), "b/main.tf": dataResources("there", "goes") });
}

export async function dragAndApply(w: InstalledWindow): Promise<void> {
  await w.show("b / default", "beside");
  const goes = w.row("a / default", "terraform_data.goes");
  await expect(goes).toContainText("only in state");
  await w.drag(goes, w.pane("b / default").getByRole("tree"));
  await w.review();
  await w.button("Trust this folder", w.dialog).click();
  await w.confirm();
}

export async function expectMoved(project: string): Promise<void> {
  const roots = rootsOf(project);
  expect(await Promise.all(roots.map((root) => listed("terraform", root)))).toEqual([
    ["terraform_data.stays"],
    ["terraform_data.goes", "terraform_data.there"],
  ]);
  for (const root of roots) {
    expect(backupsIn(root)).toHaveLength(1);
    await runCli("terraform", root, "plan", "-detailed-exitcode");
  }
}
