// A private copy of a root on a local backend. With a remote one, `plan -state` ignores its file and `import` writes for real.
import { existsSync } from "node:fs";
import { copyFile, mkdir, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { hclString } from "../../../shared/export/input.ts";
import { fail } from "../../../shared/failure.ts";
import { bytesOf } from "../../../shared/json/slice.ts";
import { type RunPlan, readPlan } from "../../../shared/plan/read-plan.ts";
import type { StateDocument } from "../../../shared/state/document.ts";
import { readState } from "../../../shared/state/read.ts";
import { writeState } from "../../../shared/state/write.ts";
import { inWorkFolder } from "../data/work-folder.ts";
import { createFile, isInside, listFolder } from "../files.ts";
import { installedModules } from "../project/code.ts";
import type { Root } from "../project/root.ts";
import type { Site } from "../project/site.ts";
import { DEFAULT_WORKSPACE } from "../project/workspaces.ts";
import { isolated, isWrapped, run, shownWorkspace } from "../terraform/runner.ts";
import { expectSupport, supports, versionOf } from "../terraform/version.ts";
import { copyTree, mirroredPath } from "./copy-tree.ts";

export interface Mirror {
  /** Refreshes nothing, or else only the given addresses, which are then all that is planned. An empty list means all. */
  plan(document: StateDocument, refreshing?: readonly string[]): Promise<RunPlan>;
  import(document: StateDocument, address: string, id: string): Promise<StateDocument>;
}

export interface MirrorOptions {
  home: string;
  /** Their providers may be needed by what moves in, before the user has run init here. */
  neighbours?: readonly Root[];
  signal?: AbortSignal;
}

/** Beyond this many, everything is refreshed, since a command line has a limit. */
const MOST_TARGETS = 200;

export const varFileArguments = ({ varFiles }: Root): string[] => varFiles.map((file) => `-var-file=${file}`);

async function copyRoot(base: string, root: Root, home: string): Promise<string> {
  const modules = [...(await installedModules(root)).values()].filter(
    (path) => !isInside(path, root.dataFolder) && existsSync(path),
  );
  await copyTree(base, root.path, [...new Set([root.path, ...modules])], [join(root.path, ".terraform"), home]);
  const folder = mirroredPath(base, root.path);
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
export async function withMirror<T>(
  { root, workspace, cli: findCli }: Site,
  options: MirrorOptions,
  work: (mirror: Mirror) => Promise<T>,
): Promise<T> {
  const { home, neighbours = [], signal } = options;
  // A mirror writes nothing, so a new root may be planned with the CLI of the one that it is split from.
  const cli = await findCli(neighbours.find(({ uses }) => uses)?.uses);
  const version = await versionOf(cli, root.path);
  expectSupport(version, "saved plans as JSON");

  return inWorkFolder(home, async (base) => {
    const folder = await copyRoot(join(base, "tree"), root, home);
    const [defaultPath, workspaces] = [join(base, "default.tfstate"), join(base, "workspaces")];
    const statePath = workspace === DEFAULT_WORKSPACE ? defaultPath : join(workspaces, workspace, "terraform.tfstate");
    await mkdir(dirname(statePath), { recursive: true });
    // Overrides apply in name order, and this one must come last.
    const backend = `terraform {\n  backend "local" {\n    path = ${hclString(defaultPath)}\n    workspace_dir = ${hclString(workspaces)}\n  }\n}\n`;
    await writeFile(join(folder, "~statecraft_override.tf"), backend, { flag: "wx" });

    // Starting in the real folder keeps `path.cwd`, and lets wrappers such as direnv find their files.
    const [start, leading] = supports(version, "-chdir") ? [root.path, [`-chdir=${folder}`]] : [folder, []];
    const inMirror = (...args: string[]): Promise<Buffer> =>
      run(isolated(cli), start, [...leading, ...args], { workspace, signal });
    if (isWrapped(cli)) {
      // Only a CLI that uses the mirror's data folder can know this name.
      const marker = join(folder, ".terraform", "environment");
      await writeFile(marker, "statecraft-mirror");
      if ((await shownWorkspace(isolated(cli), start, leading)) !== "statecraft-mirror")
        fail(
          "refused",
          "This root's command sets TF_DATA_DIR or TF_WORKSPACE, so a private copy would not stay private. Stop it setting them.",
        );
      await rm(marker);
    }
    const plugins = [root, ...neighbours]
      .flatMap(({ dataFolder }) => ["providers", "plugins"].map((name) => join(dataFolder, name)))
      .filter(existsSync);

    let seeded: StateDocument | undefined;
    const seed = async (document: StateDocument): Promise<void> => {
      if (seeded === document) return;
      await rm(statePath, { force: true });
      await createFile(statePath, writeState(document).map(bytesOf));
      // Without -get=false, init resolves the links, and `path.module` changes.
      await inMirror(
        "init",
        "-no-color",
        "-input=false",
        "-get=false",
        ...(plugins.length > 0 ? plugins : [join(folder, ".terraform")]).map((path) => `-plugin-dir=${path}`),
      );
      seeded = document;
    };

    return work({
      async plan(document, refreshing) {
        await seed(document);
        const scope = refreshing
          ? refreshing.length > MOST_TARGETS
            ? []
            : refreshing.map((address) => `-target=${address}`)
          : ["-refresh=false"];
        await inMirror(
          "plan",
          "-no-color",
          "-input=false",
          `-out=${join(base, "plan")}`,
          ...scope,
          ...varFileArguments(root),
        );
        const plan = readPlan(await inMirror("show", "-json", join(base, "plan")));
        // The code's own moved and import blocks harm nothing.
        return { ...plan, changes: plan.changes.filter(({ action }) => action !== "move" && action !== "import") };
      },

      async import(document, address, id) {
        await seed(document);
        seeded = undefined;
        await inMirror("import", "-no-color", "-input=false", ...varFileArguments(root), "--", address, id);
        return readState(await readFile(statePath));
      },
    });
  });
}
