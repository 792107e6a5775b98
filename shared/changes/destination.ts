// Works out where dragged or chosen rows would go.
import { formatInstance, formatStep, isWithinModule, joinModule, moduleSteps, parentModule } from "../state/address.ts";
import { addressOf, type Target, targetId } from "../state/target.ts";
import type { Destination, Movable } from "./change.ts";

export function ancestorIds(target: Target): string[] {
  const ids: string[] = [];
  if (target.scope === "object") ids.push(targetId({ ...target, scope: "instance" }));
  if (target.scope === "object" || target.scope === "instance")
    ids.push(targetId({ scope: "resource", ...addressOf(target) }));
  let module = target.scope === "module" ? parentModule(target.module) : target.module;
  for (; module; module = parentModule(module)) ids.push(targetId({ scope: "module", module }));
  return ids;
}

/** Leaves out whatever goes along with another of the targets anyway. */
export function outermost(targets: readonly Target[]): Target[] {
  const byId = new Map(targets.map((target) => [targetId(target), target]));
  return [...byId.values()].filter((target) => !ancestorIds(target).some((id) => byId.has(id)));
}

/** Under `module` if one is given (empty for the root module), else at the address that it has. */
export function destinationOf(target: Movable, module: string | undefined): Destination {
  if (target.scope !== "module") {
    return {
      ...addressOf(target),
      module: module ?? target.module,
      key: target.scope === "instance" ? target.key : undefined,
    };
  }
  const last = moduleSteps(target.module)?.at(-1);
  return { module: module === undefined || !last ? target.module : joinModule(module, formatStep(last)) };
}

export const formatDestination = (to: Destination): string => (to.type === undefined ? to.module : formatInstance(to));

export const isInsideItself = (target: Movable, module: string | undefined): boolean =>
  target.scope === "module" && module !== undefined && isWithinModule(module, target.module);

/** The same destination with `_2`, `_3`… after its name. */
export function numbered(to: Destination, number: number): Destination {
  if (to.type !== undefined) return { ...to, name: `${to.name}_${number}` };
  const last = moduleSteps(to.module)?.at(-1);
  return last
    ? { module: joinModule(parentModule(to.module), formatStep({ ...last, name: `${last.name}_${number}` })) }
    : to;
}
