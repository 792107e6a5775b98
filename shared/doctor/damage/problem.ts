// Words what was recovered from a damaged file, and offers its repair.
import type { Action, StateId } from "../../changes/change.ts";
import { putChange, putOutputChange } from "../../changes/put-change.ts";
import { objectFinder, sameContent } from "../../reconcile/diff.ts";
import { mergeEntries } from "../../reconcile/merge.ts";
import { resolveMerge } from "../../reconcile/resolve.ts";
import { addressOfObject, targetOf } from "../../reconcile/tracks.ts";
import { areUnrelated, lostByOverwriting } from "../../reconcile/verdict.ts";
import { formatKey, formatResource } from "../../state/address.ts";
import type { StateObject } from "../../state/content.ts";
import type { Resource } from "../../state/document.ts";
import { compareInFile, compareInstances } from "../../state/order.ts";
import { onlyInCode } from "../../view/code.ts";
import { plural } from "../../words.ts";
import { type Problem, type Repair, type Surroundings, staging } from "../problem.ts";
import type { Layer, Recovery } from "./recover.ts";

const LAYERS: Record<Layer, [title: string, explanation: string]> = {
  "chunk-framing": [
    "Stored with S3 chunk framing",
    "The upload's framing was stored along with the state. It will recur until the backend has skip_s3_checksum = true.",
  ],
  "captured-output": [
    "Terminal output is saved around the state",
    "Text comes before the JSON, as when a command's output is redirected.",
  ],
  "trailing-text": [
    "Text follows the state",
    "It is captured output, padding, or the tail of an older and longer state. Nothing is taken from it.",
  ],
  "trailing-comma": ["A comma is left before a closing bracket", "This usually follows an edit by hand."],
  "conflict-markers": [
    "The file holds git conflict markers",
    "Taking one side, or deleting only the markers, would lose objects.",
  ],
  "repeated-keys": [
    "Two versions are mixed in the file",
    "Keys repeat, as after accepting both sides of a conflict. Where Terraform can read that, it silently keeps only the last.",
  ],
  "two-documents": ["The file holds two states", "One was appended to the other."],
  "cut-off": ["The file is cut off", "Every complete instance before the break is kept."],
  syntax: ["The file has a syntax error", "The tree shows only what comes before it."],
  "show-json": [
    "This is the output of show -json",
    "A real copy is better, if you have one. A rebuilt state gets a new lineage, and lacks private data and provider aliases.",
  ],
};

const objectsOf = (resources: readonly Resource[]): StateObject[] =>
  resources.flatMap((resource) => resource.instances.map((instance) => ({ resource, instance })));

function mergeRepairs(
  state: StateId,
  { document, other, layers }: Required<Pick<Recovery, "other">> & Recovery,
): Repair[] {
  const mend: Action = { kind: "mend", serial: Math.max(document.serial, other.document.serial) };
  if (sameContent(document, other.document)) return [staging("Keep one of them", () => [mend], true)];
  const entries = mergeEntries(other.document, document, other.base && { content: other.base, proven: true });
  const isNewer = layers.includes("two-documents") && other.document.serial > document.serial;
  // Of two whole states, one is simply later: a union would revive what it removed.
  const isUnionSafe =
    !layers.includes("two-documents") ||
    lostByOverwriting(
      ...((isNewer ? [document, other.document] : [other.document, document]) as [typeof document, typeof document]),
    ).length === 0;
  const { changes, undecided } = resolveMerge(state, document, entries, new Map());
  const byHand: Repair = { kind: "compare", label: "Merge side by side…", local: { kind: "other-side", id: state } };
  const isClean = undecided.size === 0 && isUnionSafe && !areUnrelated(document, other.document);
  return isClean ? [staging("Merge both versions", () => [mend, ...changes()], true), byHand] : [byHand];
}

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

function salvageRepair(
  state: StateId,
  recovery: Required<Pick<Recovery, "broken">> & Recovery,
  { backups, code }: Surroundings,
): Pick<Problem, "repairs" | "unrecoverable"> {
  const { document, broken } = recovery;
  const backup = backups.find(({ document: old }) => (document.lineage ? old.lineage === document.lineage : true));
  const last = objectsOf(document.resources.slice(-1)).at(-1);
  const next = broken.beyond[0];
  // What the backup has outside the gap was removed since, and stays so.
  const isInGap = ({ resource, instance }: StateObject): boolean =>
    broken.reached !== "end" &&
    (!last || (compareInFile(resource, last.resource) || compareInstances(instance, last.instance)) > 0) &&
    (!next || compareInFile(resource, next) < 0);
  const filled = objectsOf(backup?.document.resources ?? []).filter(
    (object) => isInGap(object) && !objectFinder(document)(targetOf(object)),
  );
  const outputs =
    broken.reached === "header" || broken.reached === "outputs"
      ? [...(backup?.document.outputs ?? [])].filter(([name]) => !document.outputs.has(name))
      : [];
  const restored = [...filled, ...objectsOf(broken.beyond)];

  const cut = brokenAddress(recovery);
  const unbuilt = code
    ? onlyInCode(code, [...document.resources, ...restored.map(({ resource }) => resource)]).map(
        ({ address }) => address,
      )
    : [];
  const lost = [...(cut && !restored.some((object) => addressOfObject(object) === cut) ? [cut] : []), ...unbuilt];
  const since = backup ? ` created since ${backup.name} (serial ${backup.document.serial})` : "";
  const unrecoverable =
    broken.reached === "end"
      ? undefined
      : `${lost.length > 0 ? `${lost.slice(0, 12).join(", ")}, and anything else` : "Anything"} past the break${since} cannot be recovered. Import it again.`;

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
  const isAutomatic = recovery.layers.includes("cut-off") && document.lineage !== "" && (!next || backup !== undefined);
  return { unrecoverable, repairs: [staging(`Keep what is whole${fill}`, actions, isAutomatic)] };
}

export function damageProblem(state: StateId, recovery: Recovery, surroundings: Surroundings): Problem {
  const { layers, other, broken, cause, checksumFails } = recovery;
  const kind = layers.findLast((layer) => layer === "syntax" || layer === "cut-off") ?? layers[0] ?? "syntax";
  const explanations = [...new Set(layers)].map((layer) => LAYERS[layer][1]);
  const found = other
    ? { repairs: mergeRepairs(state, { ...recovery, other }) }
    : broken
      ? salvageRepair(state, { ...recovery, broken }, surroundings)
      : undefined;
  const plain = staging(
    kind === "show-json" ? "Rebuild a state from it" : "Keep only the state",
    () => [{ kind: "mend" }],
    kind !== "show-json",
  );
  const repairs = (found?.repairs ?? [plain]).map((repair) => ({
    ...repair,
    automatic: repair.automatic && !checksumFails,
  }));
  const edit: Repair = { kind: "edit-text", label: "Reveal and edit the text…" };
  return {
    kind,
    severity: "error",
    title: LAYERS[kind][0],
    detail: [
      cause,
      ...explanations,
      ...(checksumFails ? ["Its checksum does not match, so the body itself may be damaged."] : []),
    ].join(" "),
    unrecoverable: found && "unrecoverable" in found ? found.unrecoverable : undefined,
    repairs: kind === "syntax" ? [edit, ...repairs] : [...repairs, edit],
  };
}
