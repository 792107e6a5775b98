// Whether the host, or a workspace that runs remotely, would take a state from this version of the CLI.
import semver from "semver";
import type { CliVersion } from "../../terraform/version.ts";
import type { Constraints, Resource } from "./api.ts";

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

export function hostFault({ minimum, maximum, excluding = [] }: Constraints, local: CliVersion): string | undefined {
  if (!minimum || !maximum || !semver.valid(minimum) || !semver.valid(maximum)) return undefined;
  const advice = semver.lt(local.number, minimum)
    ? `Upgrade the CLI to ${minimum} or newer`
    : semver.gt(local.number, maximum)
      ? `Downgrade the CLI to ${maximum} or older`
      : excluding.includes(local.number) && `Upgrade the CLI to newer than ${semver.rsort([...excluding])[0]}`;
  return advice ? `${advice}: the host does not support ${local.name}.` : undefined;
}
