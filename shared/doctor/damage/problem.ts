// Words what was recovered from a damaged file, and offers its repair.
import type { Action, StateId } from "../../changes/change.ts";
import { diffObjects, objectFinder, sameContent } from "../../reconcile/diff.ts";
import { mergeEntries } from "../../reconcile/merge.ts";
import { resolveMerge } from "../../reconcile/resolve.ts";
import { addressOfObject, targetOf } from "../../reconcile/tracks.ts";
import { areUnrelated, lostByOverwriting } from "../../reconcile/verdict.ts";
import { isOnlyInState } from "../../view/code.ts";
import { type Problem, type Repair, type Surroundings, staging } from "../problem.ts";
import { isVouchedFor } from "../vouch.ts";
import type { Layer, Recovery } from "./recover.ts";
import { type Found, objectsOf, salvageRepair } from "./salvage-repair.ts";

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

function mergeRepairs(
  state: StateId,
  { document, other, layers }: Required<Pick<Recovery, "other">> & Recovery,
  { code }: Surroundings,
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
  const isCertain =
    other.base !== undefined ||
    layers.includes("two-documents") ||
    diffObjects(document, other.document).every(({ before, after }) =>
      before ? after || isVouchedFor(code, before, other.document) : after && isVouchedFor(code, after, document),
    );
  const isClean = undecided.size === 0 && isCertain && isUnionSafe && !areUnrelated(document, other.document);
  return isClean ? [staging("Merge both versions", () => [mend, ...changes()], true), byHand] : [byHand];
}

/** An older state's tail holds what was destroyed since. After a stray bracket, or in a later state, it is alive. */
function tailRepair({ document, tail }: Required<Pick<Recovery, "tail">> & Recovery, { code }: Surroundings): Found {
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
  const kind = layers.findLast((layer) => layer === "syntax" || layer === "cut-off") ?? layers[0] ?? "syntax";
  const explanations = [...new Set(layers)].map((layer) => LAYERS[layer][1]);
  const found: Found | undefined = other
    ? { repairs: mergeRepairs(state, { ...recovery, other }, surroundings) }
    : broken
      ? salvageRepair(state, { ...recovery, broken }, surroundings)
      : tail && kind !== "show-json"
        ? tailRepair({ ...recovery, tail }, surroundings)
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
    unrecoverable: found?.unrecoverable,
    repairs: kind === "syntax" ? [edit, ...repairs] : [...repairs, edit],
  };
}
