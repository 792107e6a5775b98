// The repair of a file that breaks off: what is whole, with the gap filled from a backup.
import type { Action, StateId } from "../../changes/change.ts";
import { putChange, putOutputChange } from "../../changes/put-change.ts";
import { addressOfObject, targetOf } from "../../reconcile/tracks.ts";
import { formatKey, formatResource } from "../../state/address.ts";
import { identityOf, type StateObject } from "../../state/content.ts";
import type { Resource } from "../../state/document.ts";
import { stringAttribute } from "../../state/instance.ts";
import { compareInFile, compareInstances } from "../../state/order.ts";
import { onlyInCode } from "../../view/code.ts";
import { plural } from "../../words.ts";
import { type Problem, type Surroundings, staging } from "../problem.ts";
import { isVouchedFor } from "../vouch.ts";
import type { Recovery } from "./recover.ts";

export type Found = Pick<Problem, "repairs" | "unrecoverable">;

export const objectsOf = (resources: readonly Resource[]): StateObject[] =>
  resources.flatMap((resource) => resource.instances.map((instance) => ({ resource, instance })));

const isInOrder = (resources: readonly Resource[]): boolean =>
  resources.every((resource, at) => at === 0 || compareInFile(resources[at - 1] as Resource, resource) <= 0);

const listOf = (addresses: readonly string[]): string =>
  addresses.slice(0, 12).join(", ") + (addresses.length > 12 ? ` and ${addresses.length - 12} more` : "");

/** The instance that the break falls in, as far as its resource can be told. */
function brokenAddress({ document, broken }: Recovery): string | undefined {
  const remainder = broken?.reached === "resources" ? broken.remainder : "";
  const [header = "", instances = remainder] = remainder.includes('"instances"')
    ? remainder.split('"instances"')
    : /"mode"|"module"/.test(remainder.slice(0, 60))
      ? [remainder, ""]
      : [];
  const field = (text: string, name: string) =>
    JSON.parse(
      new RegExp(`"${name}":\\s*("(?:[^"\\\\\\0-\\x1f]|\\\\["\\\\])*"|\\d+(?=\\D))`).exec(text)?.[1] ?? "null",
    ) ?? undefined;
  const named = field(header, "name") && {
    module: field(header, "module") ?? "",
    mode: field(header, "mode"),
    type: field(header, "type"),
    name: field(header, "name"),
  };
  const resource = named
    ? formatResource(named)
    : !header && instances.includes('"')
      ? document.resources.at(-1)?.address
      : undefined;
  return resource && resource + formatKey(field(instances, "index_key"));
}

export function salvageRepair(
  state: StateId,
  recovery: Required<Pick<Recovery, "broken">> & Recovery,
  { backups, code }: Surroundings,
): Found {
  const { document, broken } = recovery;
  const backup = backups.find(({ document: old }) => (document.lineage ? old.lineage === document.lineage : true));
  const last = objectsOf(document.resources.slice(-1)).at(-1);
  const next = broken.beyond[0];
  // What the backup has outside the gap was removed since, and stays so.
  const isInGap = ({ resource, instance }: StateObject): boolean =>
    broken.reached !== "end" &&
    (!last || (compareInFile(resource, last.resource) || compareInstances(instance, last.instance)) > 0) &&
    (!next || compareInFile(resource, next) < 0);
  const isGapKnown = isInOrder(document.resources) && isInOrder(backup?.document.resources ?? []);
  const whole = objectsOf([...document.resources, ...broken.beyond]);
  const [addresses, identities] = [new Set(whole.map(addressOfObject)), new Set(whole.map(identityOf))];
  identities.delete(undefined);
  const cut = brokenAddress(recovery);
  const cutId = /"id":\s*"([^"\\]*)"/.exec(broken.remainder)?.[1];
  const isSuperseded = (object: StateObject): boolean =>
    addresses.has(addressOfObject(object)) ||
    identities.has(identityOf(object)) ||
    (addressOfObject(object) === cut && cutId !== undefined && cutId !== stringAttribute(object.instance, "id"));
  const filled = objectsOf(backup?.document.resources ?? []).filter(
    (object) => (isGapKnown ? isInGap(object) : broken.reached !== "end") && !isSuperseded(object),
  );
  const outputs =
    broken.reached === "header" || broken.reached === "outputs"
      ? [...(backup?.document.outputs ?? [])].filter(([name]) => !document.outputs.has(name))
      : [];
  const restored = [...filled, ...objectsOf(broken.beyond)];

  const unbuilt = code
    ? onlyInCode(code, [...document.resources, ...restored.map(({ resource }) => resource)]).map(
        ({ address }) => address,
      )
    : [];
  const isCutLost = cut && !restored.some((object) => addressOfObject(object) === cut);
  const lost = [...new Set([...(isCutLost ? [cut] : []), ...unbuilt])];
  const since = backup ? ` created since ${backup.name} (serial ${backup.document.serial})` : "";
  const fate = broken.goesOn
    ? "is left out. The text goes on after the break, so editing it may keep more."
    : "cannot be recovered. Import it again.";
  const taken =
    filled.length > 0 ? ` From the backup, and perhaps out of date: ${listOf(filled.map(addressOfObject))}.` : "";
  const unrecoverable =
    broken.reached === "end"
      ? undefined
      : `${lost.length > 0 ? `${listOf(lost)}, and anything else` : "Anything"} past the break${since} ${fate}${taken}`;

  const fill =
    filled.length + outputs.length > 0
      ? `, and take ${plural(filled.length + outputs.length, "entry", "entries")} from ${backup?.name}`
      : "";
  const actions = (): Action[] => [
    {
      kind: "mend",
      serial: Math.max(document.serial, backup?.document.serial ?? 0),
      lineage: document.lineage || backup?.document.lineage,
    },
    ...restored.map((object) => putChange(state, targetOf(object), object)),
    ...outputs.map(([name, output]) => putOutputChange(state, name, output)),
  ];
  const isAutomatic =
    recovery.layers.includes("cut-off") &&
    document.lineage !== "" &&
    !broken.goesOn &&
    filled.every((object) => isVouchedFor(code, object, document));
  return { unrecoverable, repairs: [staging(`Keep what is whole${fill}`, actions, isAutomatic)] };
}
