// A workspace that runs remotely takes state only from a CLI whose version it could read back.
import semver from "semver";
import type { CliVersion } from "../../terraform/version.ts";
import type { Resource } from "./api.ts";

export const runsRemotely = ({ attributes }: Resource): boolean =>
  attributes["execution-mode"] ? attributes["execution-mode"] !== "local" : Boolean(attributes.operations);

function allowedRange(required: string): string | null {
  const exact = semver.parse(required);
  if (exact && semver.satisfies(exact, ">=0.14.0 <1.3.0")) return ">=0.14.0 <1.3.0";
  if (exact && semver.gte(exact, "1.3.0")) return `${exact.major}.${exact.minor}.x`;
  const constraints = required.split(",").map((part) =>
    part
      .trim()
      .replace(/^~>\s*(\d+)\.(\d+)$/, (_, major, minor) => `>=${major}.${minor}.0 <${Number(major) + 1}.0.0`)
      .replace(/^~>\s*/, "~"),
  );
  return semver.validRange(constraints.join(" "));
}

export function versionFault(workspace: Resource, local: CliVersion): string | undefined {
  const required = String(workspace.attributes["terraform-version"] ?? "latest");
  const range = required !== "latest" && runsRemotely(workspace) ? allowedRange(required) : null;
  if (!range || semver.satisfies(local.number, range)) return undefined;
  const direction = semver.gtr(local.number, range) ? "Downgrade" : "Upgrade";
  return `${direction} the CLI to ${required}: the workspace is set to that version, and this root uses ${local.name}.`;
}
