// `state mv`. Each move checks everything before it alters anything.
import { fail } from "../failure.ts";
import { formatInstance, formatResource, type InstanceAddress, type ResourceAddress } from "../state/address.ts";
import { sameProvider } from "../state/content.ts";
import { withKey } from "../state/instance.ts";
import { formatTarget, type InstanceTarget } from "../state/target.ts";
import type { ChangeOf } from "./change.ts";
import { createResource, type Draft, type DraftResource, openResource, resourcesIn, setObjects } from "./draft.ts";

function moveResources(from: Draft, to: Draft, moves: [DraftResource, ResourceAddress][]): void {
  for (const [{ header }] of moves) from.opened.set(header.address, undefined);
  for (const [{ header, objects }, address] of moves) createResource(to, address, header).objects = objects;
}

function moveModule(from: Draft, to: Draft, resources: DraftResource[], module: string, toModule: string): void {
  const moves = resources.map((resource): [DraftResource, ResourceAddress] => [
    resource,
    { ...resource.header, module: toModule + resource.header.module.slice(module.length) },
  ]);
  const resulting = new Set(moves.map(([, address]) => address.module));
  const inTheWay = resourcesIn(to, { scope: "module", module: toModule }).find(({ header }) =>
    resulting.has(header.module),
  );
  if (inTheWay) fail("occupied", `${inTheWay.header.module} already holds resources.`);
  moveResources(from, to, moves);
}

function moveInstance(
  from: Draft,
  to: Draft,
  source: DraftResource,
  target: InstanceTarget,
  address: InstanceAddress,
): void {
  const { key } = target;
  const objects = source.objects.get(key) ?? fail("not-found", `${formatTarget(target)} is not in the state.`);
  const existing = openResource(to, formatResource(address));
  if (existing?.objects.has(address.key)) fail("occupied", `${formatInstance(address)} already exists.`);

  const { provider, stored } = source.header;
  // A resource that moves whole under the same key keeps its fields, unknown ones too.
  const movesWhole = source.objects.size === 1 && target.key === address.key;
  const destination = existing ?? createResource(to, address, { provider, stored: movesWhole ? stored : undefined });
  const adopts = !sameProvider(destination.header.provider, provider);
  const arriving = objects.map((object) => ({
    ...object,
    instance: withKey(object.instance, address.key),
    formerProvider: object.formerProvider ?? (adopts ? provider : undefined),
  }));
  setObjects(to, destination, address.key, arriving);
  setObjects(from, source, key, []);
}

export function move(from: Draft, to: Draft, { target, to: address }: ChangeOf<"move">): void {
  const name = formatTarget(target);
  const resources = resourcesIn(from, target);
  const source = resources[0] ?? fail("not-found", `${name} is not in the state.`);

  if (target.scope === "module") {
    if (address.type !== undefined || !address.module)
      fail("refused", `${name} can only move to another module address.`);
    moveModule(from, to, resources, target.module, address.module);
    return;
  }
  if (address.type === undefined)
    fail(
      "refused",
      `${name} needs a resource address, such as ${formatResource({ ...target, module: address.module })}.`,
    );
  if (address.mode !== target.mode) fail("refused", "A data source and a managed resource cannot become each other.");
  if (address.type !== target.type)
    fail("refused", `A move cannot change the type, from ${target.type} to ${address.type}.`);

  if (target.scope === "instance") moveInstance(from, to, source, target, address);
  else if (address.key !== undefined) fail("refused", `${name} is a whole resource, so its new address takes no key.`);
  else if (openResource(to, formatResource(address))) fail("occupied", `${formatResource(address)} already exists.`);
  else moveResources(from, to, [[source, address]]);
}
