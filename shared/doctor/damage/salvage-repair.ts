// The repair of a file that breaks off: what is whole, with the gaps filled from a backup.
import type { Action, StateId } from "../../changes/change.ts";
import { putChange, putOutputChange } from "../../changes/put-change.ts";
import { addressOfObject, targetOf } from "../../reconcile/tracks.ts";
import { identityOf, type StateObject } from "../../state/content.ts";
import type { Resource } from "../../state/document.ts";
import { stringAttribute } from "../../state/instance.ts";
import { compareInFile } from "../../state/order.ts";
import { onlyInCode } from "../../view/code.ts";
import { plural } from "../../words.ts";
import { type Backup, type Problem, type Staging, type Surroundings, staging } from "../problem.ts";
import { isVouchedFor } from "../vouch.ts";
import { liesIn, type Placement, placePieces } from "./placement.ts";
import type { Recovery, RecoveryWith } from "./recover.ts";

export type Found = Pick<Problem, "repairs" | "unrecoverable"> & {
  /** Why no repair can be trusted without a look. */
  doubt?: string;
};

type Salvaged = Omit<Found, "repairs"> & { repairs: Staging[] };

export const objectsOf = (resources: readonly Resource[]): StateObject[] =>
  resources.flatMap((resource) => resource.instances.map((instance) => ({ resource, instance })));

const isInOrder = (resources: readonly Resource[]): boolean =>
  resources.every((resource, at) => at === 0 || compareInFile(resources[at - 1] as Resource, resource) <= 0);

const listOf = (addresses: readonly string[]): string =>
  addresses.slice(0, 12).join(", ") + (addresses.length > 12 ? ` and ${addresses.length - 12} more` : "");

/** What a backup has outside the gaps was removed since, and stays so. */
function fillFrom(backup: Backup, { document, other }: Recovery, { objects, gaps }: Placement): StateObject[] {
  if (gaps.length === 0) return [];
  const whole = [...objectsOf([...document.resources, ...(other?.document.resources ?? [])]), ...objects];
  const cutIds = new Map(gaps.map(({ address, id }) => [address, id]));
  const [addresses, identities] = [new Set(whole.map(addressOfObject)), new Set(whole.map(identityOf))];
  identities.delete(undefined);
  const isSuperseded = (object: StateObject): boolean => {
    const address = addressOfObject(object);
    const id = stringAttribute(object.instance, "id");
    return addresses.has(address) || identities.has(identityOf(object)) || (cutIds.get(address) ?? id) !== id;
  };
  const areGapsKnown = isInOrder(document.resources) && isInOrder(backup.document.resources);
  return objectsOf(backup.document.resources).filter(
    (object) => !isSuperseded(object) && (!areGapsKnown || gaps.some((gap) => liesIn(gap, object))),
  );
}

function wordLosses(
  { document, other, broken, layers }: RecoveryWith<"broken">,
  { objects, gaps, unplaced }: Placement,
  filled: readonly StateObject[],
  backup: Backup | undefined,
  { code }: Surroundings,
): string | undefined {
  if (layers.includes("conflict-markers") && !other)
    return "The two sides cannot be merged until the text is mended. Keeping what is whole keeps only the first side.";
  if (layers.includes("blank") && backup)
    return `Anything created since ${backup.name} (serial ${backup.document.serial}) cannot be recovered. Import it again.`;
  if (gaps.length === 0 && unplaced === 0) return undefined;
  const kept = [...objectsOf([...document.resources, ...(other?.document.resources ?? [])]), ...objects, ...filled];
  const resources = [...new Set(kept.map(({ resource }) => resource))];
  const addresses = new Set([...kept.map(addressOfObject), ...resources.map(({ address }) => address)]);
  const cut = gaps.flatMap(({ address, after }) => address ?? (after && !after.instance ? after.resource.address : []));
  const unbuilt = code ? onlyInCode(code, resources).map(({ address }) => address) : [];
  const named = cut.filter((address) => !addresses.has(address));
  const isPartlyNamed = (address: string): boolean => named.some((instance) => instance.startsWith(`${address}[`));
  const lost = [
    ...new Set([...named, ...unbuilt.map((address) => (isPartlyNamed(address) ? `the rest of ${address}` : address))]),
  ];
  const where = broken.goesOn ? "in the damaged part" : "past the break";
  const since = backup ? ` created since ${backup.name} (serial ${backup.document.serial})` : "";
  return [
    `${lost.length > 0 ? `${listOf(lost)} and anything else` : "Anything"} ${where}${since}`,
    layers.includes("syntax")
      ? "would be left out. Editing the text may keep it."
      : "cannot be recovered. Import it again.",
    unplaced > 0 &&
      `${plural(unplaced, "whole instance", "whole instances")} cannot be placed, since the damage hides the resource. Editing the text can mend that.`,
    filled.length > 0 && `From the backup, and perhaps out of date: ${listOf(filled.map(addressOfObject))}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function salvageRepair(state: StateId, recovery: RecoveryWith<"broken">, surroundings: Surroundings): Salvaged {
  const { document, broken, other, layers } = recovery;
  const backup = surroundings.backups.find((old) => !document.lineage || old.document.lineage === document.lineage);
  const outputs =
    broken.reached === "outputs" || (broken.reached === "header" && document.outputs.size === 0)
      ? [...(backup?.document.outputs ?? [])].filter(([name]) => !document.outputs.has(name))
      : [];

  const repairWith = (placement: Placement): Salvaged => {
    const filled = backup ? fillFrom(backup, recovery, placement) : [];
    const taken = filled.length + outputs.length;
    const owners = [...new Set(placement.guessed.map(({ resource }) => resource.address))];
    const label = [
      "Keep what is whole",
      owners.length > 0 && `with ${plural(placement.guessed.length, "instance")} after the damage as ${listOf(owners)}`,
      taken > 0 && `and take ${plural(taken, "entry", "entries")} from ${backup?.name}`,
    ];
    const actions = (): Action[] => [
      {
        kind: "mend",
        serial: Math.max(document.serial, other?.document.serial ?? 0, backup?.document.serial ?? 0),
        lineage: document.lineage || backup?.document.lineage,
      },
      ...[...filled, ...placement.objects].map((object) => putChange(state, targetOf(object), object)),
      ...outputs.map(([name, output]) => putOutputChange(state, name, output)),
    ];
    const isBlank = layers.includes("blank");
    const isAutomatic = isBlank
      ? filled.length > 0
      : layers.includes("cut-off") &&
        document.lineage !== "" &&
        document.terraformVersion !== "" &&
        // Terraform refuses a broken file, but would take an empty state at its word and create everything anew.
        document.resources.length + filled.length > 0 &&
        !broken.goesOn &&
        filled.every((object) => isVouchedFor(surroundings.code, object, document));
    return {
      unrecoverable: wordLosses(recovery, placement, filled, backup, surroundings),
      repairs: [
        staging(isBlank && backup ? `Restore ${backup.name}` : label.filter(Boolean).join(", "), actions, isAutomatic),
      ],
    };
  };

  const certain = placePieces(document, broken.beyond, backup?.document, false);
  const likely = certain.unplaced > 0 ? placePieces(document, broken.beyond, backup?.document, true) : certain;
  if (likely.guessed.length === 0) return repairWith(certain);
  const { unrecoverable, repairs } = repairWith(likely);
  const doubt = `The damage may hide the start of another resource, so check that these are what they seem: ${listOf(likely.guessed.map(addressOfObject))}.`;
  return { unrecoverable: `${unrecoverable} ${doubt}`, repairs: [...repairs, ...repairWith(certain).repairs] };
}
