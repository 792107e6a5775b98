import { relative, sep } from "node:path";
import type { CliKind } from "../../../shared/api/overview.ts";
import type { ExportedRoot } from "../../../shared/export/input.ts";
import { commandOf } from "../project/command.ts";
import type { Site } from "../project/site.ts";
import { environmentFor } from "../terraform/cli.ts";
import { supports, versionOf } from "../terraform/version.ts";

/** How a root is run, for an export that will be run from `project`. It needs no CLI and no trust. */
export async function exportedRoot(
  { root, workspace, cli }: Site,
  project: string,
  otherwise: CliKind | undefined,
): Promise<ExportedRoot> {
  const version = await cli(otherwise)
    .then((found) => versionOf(found, root.path))
    .catch(() => undefined);
  const kind = version?.kind ?? root.uses ?? otherwise ?? "terraform";
  // What is kept from our own commands as unsafe is kept from the export's too.
  const passed = environmentFor({ kind, command: [kind], env: root.env }, undefined);
  const isWanted = ([name, value]: [string, string]): boolean =>
    passed[name] === value && name !== "TFMIGRATE_EXEC_PATH" && !/^\d/.test(name);
  const [program = root.isUnit ? "terragrunt" : kind, ...rest] = commandOf(root);
  return {
    folder: relative(project, root.path).replaceAll(sep, "/") || ".",
    workspace,
    command: root.isUnit
      ? [program, ...rest, "run", `--tf-path=${kind}`, "--tf-forward-stdout", "--"]
      : [program, ...rest],
    plainCommand: root.isUnit ? [kind] : undefined,
    env: Object.fromEntries(
      Object.entries(root.env)
        .filter(isWanted)
        .filter(([name]) => !root.unit?.env[name]),
    ),
    varFiles: root.varFiles,
    backendConfig: root.target ? root.backendConfig : undefined,
    cli: version && { ...version, hasChdir: supports(version, "-chdir") },
  };
}
