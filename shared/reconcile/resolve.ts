// Turns merge entries and the user's decisions into changes to the remote side.
import type { Change, StateId } from "../changes/change.ts";
import { putChange, putOutputChange } from "../changes/put-change.ts";
import type { InstanceAddress } from "../state/address.ts";
import { type StateObject, sameObject } from "../state/content.ts";
import type { Content } from "../state/document.ts";
import { parseInstance } from "../state/instance.ts";
import { formatTarget, type ObjectTarget } from "../state/target.ts";
import { objectFinder } from "./diff.ts";
import { type Blend, isSameQuestion, type MergeEntry, type Side } from "./merge.ts";
import { type Track, targetOf } from "./tracks.ts";

export type Decision =
  | { choice: Side }
  /** Accepts what a guessed ancestor suggests. */
  | { choice: "suggested" }
  /** Where the two share an address, one of them is given another. */
  | { choice: "both"; rename?: { side: Side; to: InstanceAddress } }
  | { choice: "edited"; from: Side; json: string };

export type Decisions = ReadonlyMap<string, Decision>;

interface Kept {
  target: ObjectTarget;
  object: StateObject;
}

export interface Resolution {
  /** Only of use once nothing is undecided. */
  changes(): Change[];
  undecided: Set<MergeEntry>;
  /** Entries whose results would share an address. They count as undecided too. */
  clashing: Set<MergeEntry>;
}

/** Those of the decisions about `before` that still stand for `now`. */
export function carryDecisions(
  decisions: Decisions,
  before: readonly MergeEntry[],
  now: readonly MergeEntry[],
): Map<string, Decision> {
  const asked = new Map(before.map((entry) => [entry.id, entry]));
  return new Map(
    now.flatMap((entry) => {
      const [earlier, decision] = [asked.get(entry.id), decisions.get(entry.id)];
      const suggestionMoved =
        decision?.choice === "suggested" && JSON.stringify(earlier?.blend) !== JSON.stringify(entry.blend);
      return earlier && decision && !suggestionMoved && isSameQuestion(earlier, entry) ? [[entry.id, decision]] : [];
    }),
  );
}

export function blendOf(entry: MergeEntry, decision: Decision | undefined): Blend | undefined {
  if (!decision) return entry.needsConfirming ? undefined : entry.blend;
  if (decision.choice === "suggested") return entry.blend;
  const side = decision.choice === "edited" ? decision.from : decision.choice === "both" ? "remote" : decision.choice;
  const settled = entry.side ? {} : entry.settled;
  return { address: settled.address ?? side, content: settled.content ?? side };
}

function keptObjects(track: Track, blend: Blend, decision: Decision | undefined): Kept[] {
  if (decision?.choice === "both") {
    return (["local", "remote"] as const).flatMap((side) => {
      const object = track[side];
      const target =
        side === decision.rename?.side
          ? { scope: "object" as const, ...decision.rename.to }
          : object && targetOf(object);
      return object && target ? [{ target, object }] : [];
    });
  }
  const placed = track[blend.address];
  const object = track[blend.content];
  if (!placed || !object) return [];
  const instance = decision?.choice === "edited" ? parseInstance(decision.json) : object.instance;
  return [{ target: targetOf(placed), object: { ...object, instance } }];
}

function outputChanges(state: StateId, entry: MergeEntry, decision: Decision | undefined): Change[] {
  if (!entry.outputs) return [];
  if (decision?.choice === "edited") return [{ kind: "put-output", state, name: entry.name, json: decision.json }];
  return blendOf(entry, decision)?.content === "local" ? [putOutputChange(state, entry.name, entry.outputs.local)] : [];
}

export function resolveMerge(
  state: StateId,
  remote: Content,
  entries: readonly MergeEntry[],
  decisions: Decisions,
): Resolution {
  const undecided = new Set<MergeEntry>();
  const vacated = new Map<string, ObjectTarget>();
  const claims = new Map<string, (Kept & { entry: MergeEntry })[]>();
  for (const entry of entries) {
    const decision = decisions.get(entry.id);
    const blend = blendOf(entry, decision);
    const leaving = entry.objects?.remote && targetOf(entry.objects.remote);
    if (leaving) vacated.set(formatTarget(leaving), leaving);
    if (!blend) undecided.add(entry);
    for (const kept of blend && entry.objects ? keptObjects(entry.objects, blend, decision) : []) {
      claims.getOrInsertComputed(formatTarget(kept.target), () => []).push({ ...kept, entry });
    }
  }

  const inRemote = objectFinder(remote);
  const clashing = new Set<MergeEntry>();
  for (const [address, claimants] of claims) {
    for (const { entry, target } of claimants)
      if (claimants.length > 1 || (!vacated.has(address) && inRemote(target))) clashing.add(entry);
  }
  for (const entry of clashing) undecided.add(entry);

  const changes = (): Change[] => [
    ...[...claims.values()]
      .flat()
      .flatMap(({ target, object }) =>
        sameObject(inRemote(target), object) ? [] : [putChange(state, target, object)],
      ),
    ...[...vacated].flatMap(([address, target]) => (claims.has(address) ? [] : [putChange(state, target, undefined)])),
    ...entries.flatMap((entry) => outputChanges(state, entry, decisions.get(entry.id))),
  ];
  return { changes, undecided, clashing };
}
