import { relative, sep } from "node:path";
import type { CliKind } from "../../../shared/api/overview.ts";
import type { ExportedRoot } from "../../../shared/export/input.ts";
import { environmentOf } from "../project/setup.ts";
import type { Site } from "../project/site.ts";
import { splitCommand } from "../terraform/find-cli.ts";
import { environmentFor } from "../terraform/runner.ts";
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
  return {
    folder: relative(project, root.path).replaceAll(sep, "/") || ".",
    workspace,
    command: root.isUnit
      ? [
          ...splitCommand(root.settings.command || "terragrunt"),
          "run",
          `--tf-path=${kind}`,
          "--tf-forward-stdout",
          "--",
        ]
      : splitCommand(root.settings.command || environmentOf(root).TFMIGRATE_EXEC_PATH || kind),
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
