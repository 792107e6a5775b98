import { formatTarget } from "../state/target.ts";
import type { Change } from "./change.ts";

/** Such as "moving t.a", for a sentence about a change that is left out. */
export function describeChange(change: Change): string {
  if (change.kind === "replace-provider") return `replacing the provider ${change.from}`;
  if (change.kind === "put-output") return "changing outputs";
  if (!("target" in change)) return "repairing the file";
  const verbs = {
    move: "moving",
    forget: "forgetting",
    put: "editing",
    "set-provider": "changing the provider of",
    taint: "tainting or untainting",
  };
  return `${verbs[change.kind]} ${formatTarget(change.target)}`;
}
