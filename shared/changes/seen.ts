// A change remembers its target, so that a replay on a newer state notices when to ask again.
import { combineFingerprints, identityOf, sliceFingerprint } from "../state/content.ts";
import { settled } from "../state/instance.ts";
import { formatTarget, objectSuffix } from "../state/target.ts";
import type { Change } from "./change.ts";
import { type Draft, objectsIn } from "./draft.ts";

export function observe(draft: Draft, change: Change): string[] {
  switch (change.kind) {
    case "move":
    case "taint":
      return objectsIn(draft, change.target).flatMap((object) => identityOf(object) ?? []);
    case "forget":
    case "put": {
      const parts = objectsIn(draft, change.target).map(
        ({ resource, instance }) =>
          resource.address + objectSuffix(instance) + resource.provider + sliceFingerprint(settled(instance)),
      );
      return parts.length > 0 ? [combineFingerprints(parts)] : [];
    }
    case "put-output": {
      const output = (draft.outputs ?? draft.base.outputs).get(change.name);
      return output ? [sliceFingerprint(output)] : [];
    }
    case "mend":
      return [draft.base.damage ?? `${draft.base.lineage} ${draft.base.serial}`];
    default:
      return [];
  }
}

/** Why the user must be asked again, if so. */
export function staleness(draft: Draft, change: Change): string | undefined {
  const { seen } = change;
  const now = seen && observe(draft, change);
  if (!seen || !now) return undefined;
  if (change.kind === "mend")
    return now[0] === seen[0] ? undefined : "The file has changed since you staged its repair.";
  if (
    change.kind === "replace" ||
    change.kind === "replace-provider" ||
    change.kind === "set-provider" ||
    change.kind === "clear-checks"
  )
    return undefined;
  const name = change.kind === "put-output" ? `output.${change.name}` : formatTarget(change.target);
  if (change.kind === "move" || change.kind === "taint") {
    // These carry whatever the objects now hold. Only one object having taken another's place matters.
    const before = new Set(seen);
    const after = new Set(now);
    const replaced = seen.some((identity) => !after.has(identity)) && now.some((identity) => !before.has(identity));
    return replaced ? `${name} now tracks a different object than when you staged this.` : undefined;
  }
  if (now[0] === seen[0] || (change.kind === "forget" && now.length === 0)) return undefined;
  return `${name} has ${now.length === 0 ? "been removed" : "changed"} since you staged this.`;
}
