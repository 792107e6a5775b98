// Words differences for the review and the history, and prints their two sides with secrets masked.
import type { Tally } from "../api/overview.ts";
import type { DiffItem, TextPair } from "../api/review.ts";
import type { StateId } from "../changes/change.ts";
import type { Effect, OutputEffect } from "../changes/outcome.ts";
import type { Slice } from "../json/slice.ts";
import { addressOfObject } from "../reconcile/tracks.ts";
import type { IsCopy } from "../secrets/copies.ts";
import { guardInstance, guardOutput } from "../secrets/find.ts";
import { maskedPair } from "../secrets/mask.ts";
import { areTwoObjects, providerOf, type StateObject, sameProvider } from "../state/content.ts";
import { describeProvider, providerSource } from "../state/provider.ts";
import { formatCount } from "../words.ts";

export type Difference = Effect | OutputEffect;

/** A provider is no part of an instance's JSON, so one that differs is put above it. */
export function withProviders(
  { left, right }: TextPair,
  before: StateObject | undefined,
  after: StateObject | undefined,
): TextPair {
  if (!before || !after || sameProvider(providerOf(before), providerOf(after))) return { left, right };
  return { left: `// ${providerOf(before)}\n${left}`, right: `// ${providerOf(after)}\n${right}` };
}

export function objectPair(before: StateObject | undefined, after: StateObject | undefined, isCopy: IsCopy): TextPair {
  const [left, right] = maskedPair(
    before && guardInstance(before.instance, isCopy),
    after && guardInstance(after.instance, isCopy),
  );
  return withProviders({ left, right }, before, after);
}

export function outputPair(
  name: string,
  before: Slice | undefined,
  after: Slice | undefined,
  isCopy: IsCopy,
): TextPair {
  const [left, right] = maskedPair(
    before && guardOutput(name, before, isCopy),
    after && guardOutput(name, after, isCopy),
  );
  return { left, right };
}

export const pairOf = (difference: Difference, isCopy: IsCopy): TextPair =>
  "name" in difference
    ? outputPair(difference.name, difference.before, difference.after, isCopy)
    : objectPair(difference.before, difference.after, isCopy);

const FOLLOWS = "dependencies follow the move";

function changeNote(before: StateObject, after: StateObject): string {
  const [was, is] = [providerOf(before), providerOf(after)];
  if (!sameProvider(was, is))
    return `provider becomes ${providerSource(was) === providerSource(is) ? describeProvider(is) : providerSource(is)}`;
  if (areTwoObjects(before, after)) return "another object; the present one becomes untracked";
  if (before.instance.tainted !== after.instance.tainted)
    return after.instance.tainted ? "tainted: the next run replaces it" : "untainted";
  return after.instance.source === before.instance.source ? FOLLOWS : "edited";
}

type Words = Omit<DiffItem, "item">;

function wordsFor(difference: Difference, state: StateId, labelOf: (state: StateId) => string): Words | undefined {
  if ("name" in difference) {
    const kind = !difference.before ? "added" : difference.after ? "changed" : "removed";
    return difference.state === state ? { kind, address: `output.${difference.name}`, note: "" } : undefined;
  }
  const { kind, before, after } = difference;
  if (before?.state !== state && after?.state !== state) return undefined;
  if (kind === "added") return { kind, address: addressOfObject(after), note: "" };
  const from = addressOfObject(before);
  if (kind === "removed") {
    const { twin } = difference;
    if (twin)
      return { kind, address: from, note: `still tracked in ${labelOf(twin.state)}, as ${addressOfObject(twin)}` };
    return {
      kind,
      address: from,
      note: difference.isRepeat
        ? "a repeat of an entry that stays"
        : before.resource.mode === "data"
          ? "read again by the next run"
          : "goes on running, untracked",
    };
  }
  if (kind === "changed")
    return { kind: areTwoObjects(before, after) ? "replaced" : kind, address: from, note: changeNote(before, after) };
  const to = addressOfObject(after);
  if (before.state === after.state) return { kind: "renamed", address: to, note: `was ${from}` };
  return after.state === state
    ? { kind: "arrives", address: to, note: `from ${labelOf(before.state)}${from === to ? "" : `, was ${from}`}` }
    : { kind: "leaves", address: from, note: `to ${labelOf(after.state)}${from === to ? "" : ` as ${to}`}` };
}

/** How many in a row, from `first`, are one resource's instances that get the very same edit and no other change. */
function countAlike(differences: readonly Difference[], first: number): number {
  const { before, after } = differences[first] as Effect;
  const isAlike = (other: Difference | undefined): boolean =>
    other !== undefined &&
    "kind" in other &&
    other.kind === "changed" &&
    other.before.resource === before?.resource &&
    other.after.resource === after?.resource &&
    other.after.instance.source === other.before.instance.source &&
    other.after.instance.edits === after.instance.edits;
  let count = 1;
  while (after?.instance.edits && isAlike(differences[first + count])) count++;
  return count;
}

const ORDER: DiffItem["kind"][] = ["removed", "replaced", "leaves", "arrives", "renamed", "added", "changed"];

/** `plain` leaves out what a difference would lead to, which is no use in an account of the past. */
export function itemsFor(
  differences: readonly Difference[],
  state: StateId,
  labelOf: (state: StateId) => string,
  tone?: "plain",
): DiffItem[] {
  const items: DiffItem[] = [];
  for (let item = 0; item < differences.length; item++) {
    const words = wordsFor(differences[item] as Difference, state, labelOf);
    if (!words) continue;
    const { kind, address, note } = words;
    const count = note === FOLLOWS ? countAlike(differences, item) : 1;
    const named = count > 1 ? `${address} and ${formatCount(count - 1)} more` : address;
    items.push({ kind, address: named, note: tone && kind !== "renamed" ? "" : note, item });
    item += count - 1;
  }
  return items.sort((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind));
}

export function tallyOf(differences: readonly Difference[], state: StateId): Tally {
  const tally = { added: 0, changed: 0, removed: 0 };
  for (const difference of differences) {
    const isHere = (side: "before" | "after"): boolean =>
      "name" in difference
        ? difference.state === state && Boolean(difference[side])
        : difference[side]?.state === state;
    if (isHere("before")) tally[isHere("after") ? "changed" : "removed"]++;
    else if (isHere("after")) tally.added++;
  }
  return tally;
}
