// Words what was recovered from a damaged file, and offers its repair.
import type { Action, StateId } from "../../changes/change.ts";
import { diffObjects, objectFinder, sameContent } from "../../reconcile/diff.ts";
import { mergeEntries } from "../../reconcile/merge.ts";
import { resolveMerge } from "../../reconcile/resolve.ts";
import { addressOfObject, targetOf } from "../../reconcile/tracks.ts";
import { areUnrelated, lostByOverwriting } from "../../reconcile/verdict.ts";
import { isOnlyInState } from "../../view/code.ts";
import { type Problem, type Repair, type Staging, type Surroundings, staging } from "../problem.ts";
import { isVouchedFor } from "../vouch.ts";
import type { Layer, Recovery, RecoveryWith } from "./recover.ts";
import { type Found, objectsOf, salvageRepair } from "./salvage-repair.ts";
import { spliceWarning } from "./splices.ts";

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
    "What follows the JSON is captured output, padding, or the tail of an older and longer state. Nothing is taken from it.",
  ],
  "trailing-comma": ["A comma is left before a closing bracket", "This usually follows an edit by hand."],
  "conflict-markers": [
    "The file holds git conflict markers",
    "Taking one side, or deleting only the markers, would lose objects.",
  ],
  "repeated-keys": [
    "The file mixes two versions",
    "Keys repeat, as after accepting both sides of a conflict. Where Terraform can read that, it silently keeps only the last.",
  ],
  "two-documents": ["The file holds two states", "One was appended to the other."],
  "cut-off": ["The file is cut off", "Every complete instance before the break is kept."],
  blank: [
    "The file has been wiped",
    "It holds only NUL bytes, white space or an empty value, as after a crash or a failed redirect.",
  ],
  hole: [
    "Part of the file is overwritten with NUL bytes",
    "That follows a crash or a disk fault. The tree shows what comes before them, and the repair keeps the complete instances after them too.",
  ],
  syntax: ["The file has a syntax error", "The tree shows only what comes before it."],
  encoding: ["The file is not saved as plain UTF-8", "It has a byte order mark or is UTF-16, which Terraform refuses."],
  "show-json": [
    "This is the output of show -json",
    "That is a report on a state, and state pull prints the state itself. A real copy is better, if you have one. A rebuilt state gets a new lineage, and lacks private data and provider aliases.",
  ],
};

/** What names a problem before any mere wrapping does. */
const GRAVEST_FIRST: Layer[] = [
  "conflict-markers",
  "repeated-keys",
  "two-documents",
  "cut-off",
  "hole",
  "syntax",
  "show-json",
];

const ALSO: Partial<Record<Layer, string>> = { "cut-off": ", and is cut off", syntax: ", and other damage" };

const PLAIN_REPAIRS: Partial<Record<Layer, string>> = {
  "show-json": "Rebuild a state from it",
  "trailing-comma": "Remove the comma",
  encoding: "Save it as plain UTF-8",
};

/** `start` is the repair of the first version, to which the second is then added. */
function mergeRepairs(
  state: StateId,
  recovery: RecoveryWith<"other">,
  { code }: Surroundings,
  start: Staging,
): Repair[] {
  const { document, other, layers } = recovery;
  if (sameContent(document, other.document)) return [start];
  const entries = mergeEntries(other.document, document, other.base && { content: other.base, proven: true });
  const [older, newer] =
    other.document.serial > document.serial ? [document, other.document] : [other.document, document];
  // Of two whole states, one is simply later: a union would revive what it removed.
  const isUnionSafe = !layers.includes("two-documents") || lostByOverwriting(older, newer).length === 0;
  const { changes, undecided } = resolveMerge(state, document, entries, new Map());
  const byHand: Repair = { kind: "compare", label: "Merge side by side…", local: { kind: "other-side", id: state } };
  const isCertain =
    other.base !== undefined ||
    layers.includes("two-documents") ||
    diffObjects(document, other.document).every(({ before, after }) =>
      before ? after || isVouchedFor(code, before, other.document) : after && isVouchedFor(code, after, document),
    );
  const isClean =
    undecided.size === 0 &&
    isCertain &&
    isUnionSafe &&
    !areUnrelated(document, other.document) &&
    !spliceWarning(recovery);
  const label = `Merge both versions${/, and take .*/.exec(start.label)?.[0] ?? ""}`;
  return isClean ? [staging(label, () => [...start.actions(), ...changes()], start.automatic), byHand] : [byHand];
}

function twoVersions(state: StateId, recovery: RecoveryWith<"other">, surroundings: Surroundings): Found {
  const { document, other, broken } = recovery;
  const mend: Action = { kind: "mend", serial: Math.max(document.serial, other.document.serial) };
  const salvaged = broken && salvageRepair(state, { ...recovery, broken }, surroundings);
  const start = salvaged?.repairs[0] ?? staging("Keep the state, on which both versions agree", () => [mend], true);
  const lostBySecond = `Anything that only ${other.name} had past the break cannot be recovered. Import it again.`;
  return {
    doubt: spliceWarning(recovery),
    repairs: mergeRepairs(state, recovery, surroundings, start),
    unrecoverable: salvaged?.unrecoverable ?? (other.isCut && broken?.reached !== "end" ? lostBySecond : undefined),
  };
}

/** An older state's tail holds what was destroyed since. After a stray bracket, or in a later state, it is alive. */
function tailRepair({ document, tail }: RecoveryWith<"tail">, { code }: Surroundings): Found {
  const left = objectsOf(tail.resources).filter((object) => !objectFinder(document)(targetOf(object)));
  const isDebris =
    !tail.startsDocument &&
    left.every(({ resource }) => code !== undefined && code.resources.size > 0 && isOnlyInState(code, resource));
  const names = [...new Set(left.map(addressOfObject))].slice(0, 12).join(", ");
  return {
    unrecoverable: isDebris
      ? undefined
      : `What follows the state ${tail.startsDocument ? "starts another one" : "may belong to it"}. Keeping only the state leaves out ${names || "all of that"}; edit the text to keep it.`,
    repairs: [staging("Keep only the state", () => [{ kind: "mend" }], isDebris)],
  };
}

export function damageProblem(state: StateId, recovery: Recovery, surroundings: Surroundings): Problem {
  const { layers, other, broken, tail, cause, checksumFails } = recovery;
  const [kind = "syntax", also] = GRAVEST_FIRST.filter((layer) => layers.includes(layer)).concat(layers[0] ?? []);
  const isShown = kind === "show-json";
  const explanations = [...new Set(layers)].map((layer) => LAYERS[layer][1]);
  const found: Found | undefined = other
    ? twoVersions(state, { ...recovery, other }, surroundings)
    : broken
      ? salvageRepair(state, { ...recovery, broken }, surroundings)
      : tail && !isShown
        ? tailRepair({ ...recovery, tail }, surroundings)
        : undefined;
  const plain = staging(PLAIN_REPAIRS[kind] ?? "Keep only the state", () => [{ kind: "mend" }], !isShown);
  const doubt = checksumFails ? "Its checksum does not match, so the body itself may be damaged." : found?.doubt;
  const repairs = (found?.repairs ?? [plain]).map((repair) => ({
    ...repair,
    automatic: repair.automatic && !doubt,
  }));
  const edit: Repair = { kind: "edit-text", label: "Reveal and edit the text…" };
  return {
    kind,
    severity: "error",
    title: LAYERS[kind][0] + ((also !== kind && also && ALSO[also]) || ""),
    detail: [
      // Of a wrapped state, the reader can only say that it is none.
      kind === "syntax" || /line \d/.test(cause) ? cause : "",
      ...explanations,
      doubt ?? "",
    ]
      .join(" ")
      .trim(),
    unrecoverable: found?.unrecoverable,
    repairs: layers.includes("syntax") ? [edit, ...repairs] : [...repairs, edit],
  };
}
