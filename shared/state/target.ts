import { plural } from "../words.ts";
import { formatInstance, formatKey, formatResource, type InstanceAddress, type ResourceAddress } from "./address.ts";
import type { Instance } from "./document.ts";

export type ModuleTarget = { scope: "module"; module: string };
export type ResourceTarget = { scope: "resource" } & ResourceAddress;
/** An instance with all its objects, current and deposed. */
export type InstanceTarget = { scope: "instance" } & InstanceAddress;
/** Only the current object, or one deposed one. */
export type ObjectTarget = { scope: "object"; deposed?: string } & InstanceAddress;

/** What a row shows or a change acts on. Unlike an address, it is never ambiguous. */
export type Target = ModuleTarget | ResourceTarget | InstanceTarget | ObjectTarget;

export const addressOf = ({ module, mode, type, name }: ResourceAddress): ResourceAddress => ({
  module,
  mode,
  type,
  name,
});

export const objectTarget = (
  { module, mode, type, name }: ResourceAddress,
  { key, deposed }: Instance,
): ObjectTarget => ({ scope: "object", module, mode, type, name, key, deposed });

/** Tells one resource's objects apart. */
export const objectSuffix = ({ key, deposed }: Pick<ObjectTarget, "key" | "deposed">): string =>
  deposed ? `${formatKey(key)} (deposed ${deposed})` : formatKey(key);

export function formatTarget(target: Target): string {
  if (target.scope === "module") return target.module;
  return target.scope === "object" ? formatResource(target) + objectSuffix(target) : formatInstance(target);
}

export const targetId = (target: Target): string => `${target.scope} ${formatTarget(target)}`;

/** The address of one, or a count of several. */
export function describeTargets(targets: readonly Target[]): string {
  if (targets.length === 1 && targets[0]) return formatTarget(targets[0]);
  const nouns = new Set(
    targets.map((target) =>
      target.scope === "module"
        ? "module"
        : target.scope !== "resource" && target.key !== undefined
          ? "instance"
          : "resource",
    ),
  );
  return plural(targets.length, nouns.size === 1 ? [...nouns].join() : "item");
}
