// A private copy of a root on a local backend. With a remote one, `plan -state` ignores its file and `import` writes for real.
import { existsSync } from "node:fs";
import { copyFile, mkdir, rm, symlink, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fail } from "../../../shared/failure.ts";
import { hclString } from "../../../shared/quoting.ts";
import { inWorkFolder } from "../data/work-folder.ts";
import { isInside, listFolder } from "../files.ts";
import { installedModules } from "../project/code.ts";
import type { Root } from "../project/root.ts";
import { DEFAULT_WORKSPACE } from "../project/workspaces.ts";
import { type Cli, isolated, isWrapped } from "../terraform/cli.ts";
import { run, shownWorkspace } from "../terraform/runner.ts";
import { supports, versionOf } from "../terraform/version.ts";
import { copyTree, mirroredPath } from "./copy-tree.ts";

export interface MirrorOptions {
  home: string;
  /** Their providers may be needed by what moves in, before the user has run init here. */
  neighbours?: readonly Root[];
  signal?: AbortSignal;
}

export interface PrivateRoot {
  statePath: string;
  planPath: string;
  run(args: string[], input?: Uint8Array): Promise<Buffer>;
  /** With only the providers that are installed already. */
  init(): Promise<unknown>;
}

async function copyRoot(base: string, root: Root, home: string): Promise<string> {
  const modules = [...(await installedModules(root)).values()].filter(
    (path) => !isInside(path, root.dataFolder) && existsSync(path),
  );
  await copyTree(
    base,
    root.workingFolder,
    [...new Set([root.workingFolder, ...modules])],
    [join(root.workingFolder, ".terraform"), home],
  );
  const folder = mirroredPath(base, root.workingFolder);
  const [from, to] = [join(root.dataFolder, "modules"), join(folder, ".terraform", "modules")];
  await mkdir(to, { recursive: true });
  for (const name of await listFolder(from)) {
    await (name === "modules.json"
      ? copyFile(join(from, name), join(to, name))
      : symlink(join(from, name), join(to, name), "junction"));
  }
  return folder;
}

/** Whatever `work` does, the user's folder and backend are not touched, and the copy is removed. */
export async function withPrivateRoot<T>(
  { root, workspace, cli: given }: { root: Root; workspace: string; cli: Cli },
  { home, neighbours = [], signal }: MirrorOptions,
  work: (copy: PrivateRoot) => Promise<T>,
): Promise<T> {
  const version = await versionOf(given, root.path);
  const cli = isolated(given);

  return inWorkFolder(home, async (base) => {
    const folder = await copyRoot(join(base, "tree"), root, home);
    const [defaultPath, workspaces] = [join(base, "default.tfstate"), join(base, "workspaces")];
    const statePath = workspace === DEFAULT_WORKSPACE ? defaultPath : join(workspaces, workspace, "terraform.tfstate");
    await mkdir(dirname(statePath), { recursive: true });
    // Overrides apply in name order, and this one must come last.
    const backend = `terraform {\n  backend "local" {\n    path = ${hclString(defaultPath)}\n    workspace_dir = ${hclString(workspaces)}\n  }\n}\n`;
    await writeFile(join(folder, "~statecraft_override.tf"), backend, { flag: "wx" });

    // Starting in the real folder keeps `path.cwd`, and lets wrappers such as direnv find their files.
    const [start, leading] = supports(version, "-chdir") ? [root.workingFolder, [`-chdir=${folder}`]] : [folder, []];
    const inMirror = (args: string[], input?: Uint8Array): Promise<Buffer> =>
      run(cli, start, [...leading, ...args], { workspace, signal, input });
    if (isWrapped(cli)) {
      // Only a CLI that uses the mirror's data folder can know this name.
      const marker = join(folder, ".terraform", "environment");
      await writeFile(marker, "statecraft-mirror");
      if ((await shownWorkspace(cli, start, leading)) !== "statecraft-mirror")
        fail(
          "refused",
          "This root's command sets TF_DATA_DIR or TF_WORKSPACE, so a private copy would not stay private. Stop it setting them.",
        );
      await rm(marker);
    }
    const plugins = [root, ...neighbours]
      .flatMap(({ dataFolder }) => ["providers", "plugins"].map((name) => join(dataFolder, name)))
      .filter(existsSync);

    const sources = (plugins.length > 0 ? plugins : [join(folder, ".terraform")]).map((path) => `-plugin-dir=${path}`);
    return work({
      statePath,
      planPath: join(base, "plan"),
      run: inMirror,
      // Without -get=false, init resolves the links, and `path.module` changes.
      init: () => inMirror(["init", "-no-color", "-input=false", "-get=false", ...sources]),
    });
  });
}
