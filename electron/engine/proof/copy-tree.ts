// Recreates a root at its own absolute path under another folder, so that every `../` in its code still resolves.
import { constants, type Dirent } from "node:fs";
import { copyFile, mkdir, readdir, stat, symlink } from "node:fs/promises";
import { join, parse } from "node:path";
import { errorCode, isInside } from "../files.ts";

/** Beyond these, files are linked instead of copied, and a plan that rewrote one would reach the original. */
const LARGEST_COPY = 16 << 20;
const MOST_COPIES = 5000;

const isState = (name: string): boolean => /\.tfstate(\.|$)/.test(name);

/** A Windows drive or share becomes a folder, so that like paths on two of them stay apart. */
export function mirroredPath(base: string, path: string): string {
  const { root } = parse(path);
  return join(base, root.replace(/[:?/\\]/g, ""), path.slice(root.length));
}

/** Windows lets ordinary users link folders, as junctions, but not files. Those are copied, if they are small enough. */
async function linkOrCopy(path: string, link: string, entry: Dirent): Promise<void> {
  await symlink(path, link, entry.isDirectory() ? "junction" : "file").catch(async (error) => {
    if (errorCode(error) !== "EPERM" || entry.isDirectory()) throw error;
    const stats = await stat(path).catch(() => undefined);
    if (stats?.isDirectory()) await symlink(path, link, "junction");
    else if (stats?.isFile() && stats.size <= LARGEST_COPY) await copyFile(path, link).catch(() => {});
  });
}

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
      } else await linkOrCopy(path, mirroredPath(base, path), entry);
    }
  };
  await visit(parse(root).root);
}
