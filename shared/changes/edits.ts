// The changes that stay within one state.
import { fail } from "../failure.ts";
import { ONE_LINE } from "../json/layout.ts";
import { laidOut } from "../json/slice.ts";
import { encode } from "../json/text.ts";
import { formatResource } from "../state/address.ts";
import { withKey, withTaint } from "../state/instance.ts";
import { formatProvider, parseProvider, withoutProviderKey } from "../state/provider.ts";
import { readState } from "../state/read.ts";
import { formatTarget } from "../state/target.ts";
import type { ChangeOf } from "./change.ts";
import { createResource, type Draft, headersOf, objectsIn, openResource, resourcesIn, setObjects } from "./draft.ts";
import { instancePut } from "./put-change.ts";

export function forget(draft: Draft, { target }: Pick<ChangeOf<"forget">, "target">): void {
  const resources = resourcesIn(draft, target);
  const isWhole = target.scope === "module" || target.scope === "resource";
  if ((isWhole ? resources : objectsIn(draft, target)).length === 0) {
    fail("not-found", `${formatTarget(target)} is not in the state.`);
  }
  for (const resource of resources) {
    if (isWhole) draft.opened.set(resource.header.address, undefined);
    else {
      const { key } = target;
      const objects = target.scope === "object" ? (resource.objects.get(key) ?? []) : [];
      const remaining = objects.filter(
        ({ instance }) => target.scope === "object" && instance.deposed !== target.deposed,
      );
      setObjects(draft, resource, key, remaining);
    }
  }
}

export function taint(draft: Draft, { target, tainted }: ChangeOf<"taint">): void {
  const name = formatTarget(target);
  if (target.mode === "data") fail("refused", `${name} is a data source, which cannot be tainted.`);
  const objects = openResource(draft, formatResource(target))?.objects.get(target.key);
  const current =
    objects?.find(({ instance }) => !instance.deposed) ?? fail("not-found", `${name} has no current object.`);
  if (!tainted && !current.instance.tainted) fail("refused", `${name} is not tainted.`);
  current.instance = withTaint(current.instance, tainted);
}

export function replaceProvider(draft: Draft, { from, to }: ChangeOf<"replace-provider">): void {
  for (const { address, provider } of headersOf(draft)) {
    const parsed = parseProvider(provider);
    const resource = parsed?.source === from && openResource(draft, address);
    if (resource) resource.header = { ...resource.header, provider: formatProvider({ ...parsed, source: to }) };
  }
}

export function put(draft: Draft, change: ChangeOf<"put">): void {
  const { target, provider, json } = change;
  if (json === undefined) {
    if (objectsIn(draft, target).length > 0) forget(draft, { target });
    return;
  }
  const instance = withKey(instancePut(change, json), target.key);
  if (instance.deposed !== target.deposed) fail("refused", 'An edit cannot change "deposed".');
  const resourceProvider = withoutProviderKey(provider);
  const resource =
    openResource(draft, formatResource(target)) ?? createResource(draft, target, { provider: resourceProvider });
  const { key } = target;
  const objects = resource.objects.get(key) ?? [];
  const replaced = objects.find((object) => object.instance.deposed === target.deposed);
  const others = objects.filter((object) => object.instance.deposed !== target.deposed);
  // A newcomer joins the resource's provider; a replacement brings its own.
  if (replaced) resource.header = { ...resource.header, provider: resourceProvider };
  const joined = resource.header.provider === resourceProvider ? {} : { formerProvider: resourceProvider };
  setObjects(draft, resource, key, [...others, { ...replaced, ...joined, instance }]);
}

export function setProvider(draft: Draft, { target, provider }: ChangeOf<"set-provider">): void {
  const resource =
    openResource(draft, formatResource(target)) ?? fail("not-found", `${formatTarget(target)} is not in the state.`);
  resource.header = { ...resource.header, provider };
  draft.header ??= {};
}

export function mend(
  draft: Draft,
  { serial = draft.base.serial, lineage = draft.base.lineage, text }: ChangeOf<"mend">,
): void {
  if (text !== undefined) draft.replacement = readState(encode(text));
  else draft.header = { ...draft.header, damage: undefined, serial: serial + 1, lineage };
}

export function putOutput(draft: Draft, { name, json }: ChangeOf<"put-output">): void {
  draft.outputs ??= new Map(draft.base.outputs);
  if (json === undefined) draft.outputs.delete(name);
  else draft.outputs.set(name, laidOut(json, ONE_LINE, 0));
}
