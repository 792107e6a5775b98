import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { listFolder } from "../files.ts";
import { installedModules } from "../project/code.ts";
import type { Root } from "../project/root.ts";

/** Of the code and variable files that a plan read, so that a pass does not outlive a switch of branch. */
export async function codeFingerprint(roots: readonly Root[]): Promise<string> {
  const hash = createHash("sha256");
  for (const root of roots) {
    const files = root.varFiles.map((file) => resolve(root.path, file));
    for (const folder of new Set([
      root.path,
      root.unit?.source ?? root.path,
      ...(await installedModules(root)).values(),
    ])) {
      const names = (await listFolder(folder)).filter((name) =>
        /(\.(tf|tofu|tfvars)|^terragrunt\.hcl)(\.json)?$/.test(name),
      );
      files.push(...names.sort().map((name) => join(folder, name)));
    }
    for (const file of files) hash.update(`${file}\0`).update(await readFile(file).catch(() => ""));
  }
  return hash.digest("hex");
}
