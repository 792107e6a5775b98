// Addresses that repeat, that Terraform cannot spell, or that no code can have together.

import { isSpellable } from "../../export/input.ts";
import { targetOf } from "../../reconcile/tracks.ts";
import { copiesIn } from "../../secrets/copies.ts";
import { visibleId } from "../../secrets/find.ts";
import { formatKey, formatResource, moduleSteps, normalModule } from "../../state/address.ts";
import { sameObject } from "../../state/content.ts";
import type { Instance, Resource, StateDocument } from "../../state/document.ts";
import { keyKind, repeatedObject } from "../../state/order.ts";
import { addressOf, formatTarget, objectSuffix, type ResourceTarget } from "../../state/target.ts";
import { onlyInCode } from "../../view/code.ts";
import { type Problem, type Surroundings, staging } from "../problem.ts";
import { putting, spareTarget } from "./edit.ts";
import { rekeyings } from "./rekeyings.ts";

export const wholeOf = (resource: Resource): ResourceTarget => ({ scope: "resource", ...addressOf(resource) });

function nameOf(document: StateDocument, instance: Instance, position: number): string {
  const id = visibleId(instance, copiesIn(document));
  return `${["the first", "the second", "the third"][position] ?? `number ${position + 1}`}${id ? ` (${id.slice(0, 80)})` : ""}`;
}

/** One keeps the address. The others are given spare ones, so that none becomes untracked unasked. */
const keepingEach = (document: StateDocument, resource: Resource, rivals: readonly Instance[], key: Instance["key"]) =>
  rivals.map((winner, position) =>
    staging(
      `Keep ${nameOf(document, winner, position)} ${key === rivals[0]?.key && key === rivals[1]?.key ? "here" : `at ${formatKey(key)}`}, and move the rest to ${formatTarget(spareTarget(document, { resource, instance: winner }))}`,
      () => [
        ...rivals
          .filter((other) => other !== winner)
          .map((instance, at) =>
            putting({ resource, instance }, instance, spareTarget(document, { resource, instance }, at)),
          ),
        putting({ resource, instance: winner }, winner, { ...targetOf({ resource, instance: winner }), key }),
        ...(rivals.some((instance) => instance.key !== key)
          ? [{ kind: "forget" as const, target: { scope: "instance" as const, ...addressOf(resource) } }]
          : []),
      ],
    ),
  );

function* repeatedInstances(document: StateDocument, resource: Resource): Generator<Problem> {
  if (!repeatedObject(resource.instances)) return;
  const bySuffix = new Map<string, Instance[]>();
  for (const instance of resource.instances)
    bySuffix.getOrInsertComputed(objectSuffix(instance), () => []).push(instance);
  for (const [suffix, [instance, ...others]] of bySuffix) {
    if (!instance || others.length === 0) continue;
    const object = { resource, instance };
    const areAlike = others.every((other) => sameObject(object, { resource, instance: other }));
    yield {
      kind: "duplicate-instance",
      severity: "error",
      title: `${resource.address}${suffix} is listed ${others.length + 1} times`,
      detail: `Terraform refuses the state. ${areAlike ? "The entries are the same." : "The entries differ, so they may be different real objects. Only you know which belongs here."}`,
      target: wholeOf(resource),
      repairs: areAlike
        ? [staging("Keep one", () => [putting(object, instance)], true)]
        : keepingEach(document, resource, [instance, ...others], instance.key),
    };
  }
}

function* mixedKeys(document: StateDocument, resource: Resource): Generator<Problem> {
  const current = resource.instances.filter(({ deposed }) => !deposed);
  if (current.every(({ key }) => keyKind(key) === keyKind(current[0]?.key))) return;
  const rivals = current.filter(({ key }) => key === undefined || key === 0);
  yield {
    kind: "mixed-keys",
    severity: "warning",
    title: `${resource.address} mixes kinds of key`,
    detail:
      "Its code can have count, for_each or neither, and the next run destroys the instances that do not fit. Give those the right keys with Rename, or with Change count to for_each.",
    target: wholeOf(resource),
    repairs:
      rivals.length === 2 && rivals[0]?.key !== rivals[1]?.key
        ? keepingEach(document, resource, rivals, 0)
        : rekeyings(document, resource),
  };
}

function* invalidAddress(document: StateDocument, resource: Resource, { code }: Surroundings): Generator<Problem> {
  if (isSpellable(resource.address)) return;
  const withoutControls = (text: string): string => text.replace(/\p{C}/gu, "");
  const cleaned = {
    ...addressOf(resource),
    module: normalModule(withoutControls(resource.module)),
    name: withoutControls(resource.name),
  };
  const renamed = {
    ...cleaned,
    name: cleaned.name.replace(/[^\p{ID_Continue}-]/gu, "_").replace(/^(?![\p{ID_Start}_])/u, "_"),
  };
  const inCode = code ? onlyInCode(code, document.resources).filter(({ type }) => type === resource.type) : [];
  const isCertain = isSpellable(formatResource(cleaned));
  yield {
    kind: "invalid-address",
    severity: "error",
    title: `${JSON.stringify(resource.address)} is not a valid address`,
    detail: moduleSteps(resource.module)
      ? "No code can declare it, so the next run destroys it, and state mv cannot name it."
      : "Terraform refuses the state, without saying where.",
    target: wholeOf(resource),
    repairs: (isCertain ? [cleaned] : [...inCode.slice(0, 3).map(addressOf), renamed])
      .filter((to) => isSpellable(formatResource(to)))
      .map((to) =>
        staging(
          `Rename to ${formatResource(to)}`,
          () => [{ kind: "move", target: wholeOf(resource), toState: "", to }],
          isCertain,
        ),
      ),
  };
}

export function* addressProblems(
  document: StateDocument,
  resource: Resource,
  surroundings: Surroundings,
): Generator<Problem> {
  yield* invalidAddress(document, resource, surroundings);
  if (resource.instances.length < 2) return;
  yield* repeatedInstances(document, resource);
  yield* mixedKeys(document, resource);
}
