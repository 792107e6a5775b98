// Recreates a root at its own absolute path under another folder, so that every `../` in its code still resolves.
import { constants } from "node:fs";
import { copyFile, mkdir, readdir, stat, symlink } from "node:fs/promises";
import { join, parse } from "node:path";
import { isInside } from "../files.ts";

/** Beyond these, files are linked instead of copied, and a plan that rewrote one would reach the original. */
const LARGEST_COPY = 16 << 20;
const MOST_COPIES = 5000;

const isState = (name: string): boolean => /\.tfstate(\.|$)/.test(name);

export const mirroredPath = (base: string, path: string): string => join(base, path.slice(parse(path).root.length));

/** The `copied` folders are real copies, because data sources such as archive_file write into them. All else is linked. */
export async function copyTree(
  base: string,
  root: string,
  copied: readonly string[],
  leftOut: readonly string[],
): Promise<void> {
  let copies = 0;
  const visit = async (folder: string): Promise<void> => {
    await mkdir(mirroredPath(base, folder), { recursive: true });
    const isCopied = copied.some((top) => isInside(folder, top));
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
    // A folder that cannot be listed may still be passed through.
    const onward = copied
      .filter((top) => top !== folder && isInside(top, folder))
      .map((top) => join(folder, top.slice(folder.length).split(/[/\\]/).find(Boolean) ?? ""));
    for (const next of new Set(onward)) await visit(next);
    for (const entry of entries) {
      const path = join(folder, entry.name);
      if (onward.includes(path) || leftOut.includes(path) || (folder === root && isState(entry.name))) continue;
      const mayCopy = isCopied && copies < MOST_COPIES;
      const stats = mayCopy ? await stat(path).catch(() => undefined) : undefined;
      if (
        mayCopy &&
        entry.isDirectory() &&
        !/^(\.(git|hg|terraform.*|terragrunt-cache|direnv|venv)|node_modules)$/.test(entry.name)
      )
        await visit(path);
      else if (stats?.isFile() && stats.size <= LARGEST_COPY) {
        copies++;
        await copyFile(path, mirroredPath(base, path), constants.COPYFILE_FICLONE).catch(() => {});
      } else await symlink(path, mirroredPath(base, path), entry.isDirectory() ? "junction" : "file");
    }
  };
  await visit(parse(root).root);
}
