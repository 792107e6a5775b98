// The three-way merge. An entry states a difference and never changes; what the user decides is a separate value.
import type { Slice } from "../json/slice.ts";
import { areTwoObjects, type StateObject, sameObject, sameOutput } from "../state/content.ts";
import type { Content } from "../state/document.ts";
import { compareText } from "../state/order.ts";
import { diffOutputs, objectFinder } from "./diff.ts";
import { addressOfObject, type Track, targetOf, trackObjects } from "./tracks.ts";

export type Side = "local" | "remote";

export interface Ancestor {
  content: Content;
  /** Otherwise it is a guess from lineage and serial, and may really date from after the fork. */
  proven: boolean;
  /** Our own pull or push shows the sides related, even where a backend gave that push a new lineage. */
  isOurRecord?: boolean;
}

export type OneSided = "only" | "added" | "removed" | "changed" | "renamed";
export type Conflict = "both-changed" | "changed-removed" | "two-objects" | "two-addresses";

/** Which side each half of an object comes from: one side may have renamed it while the other changed it. */
export interface Blend {
  address: Side;
  content: Side;
}

type Judgement =
  | { kind: OneSided; side: Side; blend: Blend; needsConfirming: boolean }
  | { kind: Conflict; side?: undefined; blend?: undefined; needsConfirming: true; settled: Partial<Blend> };

export type MergeEntry = Judgement & {
  id: string;
  address: string;
} & ({ objects: Track; outputs?: undefined } | { objects?: undefined; outputs: Track<Slice>; name: string });

const otherSide = (side: Side): Side => (side === "local" ? "remote" : "local");
const wholly = (side: Side): Blend => ({ address: side, content: side });
/** `settled` is the half that only one side touched, which a choice about the other half must not undo. */
const conflict = (kind: Conflict, settled: Partial<Blend> = {}): Judgement => ({
  kind,
  needsConfirming: true,
  settled,
});

interface Comparison<T> {
  sameContent(a: T, b: T): boolean;
  sameAddress(a: T, b: T): boolean;
  areTwoObjects(a: T, b: T): boolean;
}

function judge<T>(track: Track<T>, how: Comparison<T>, known: Ancestor | undefined): Judgement {
  const { local, remote, ancestor } = track;
  const needsConfirming = !known?.proven;
  if (!local || !remote) {
    const holder = local ? "local" : "remote";
    const held = track[holder] as T;
    if (!ancestor)
      return { kind: known ? "added" : "only", side: holder, blend: wholly(holder), needsConfirming: false };
    if (!how.sameContent(held, ancestor) || !how.sameAddress(held, ancestor)) return conflict("changed-removed");
    return { kind: "removed", side: otherSide(holder), blend: wholly(otherSide(holder)), needsConfirming };
  }

  const changer = (same: (a: T, b: T) => boolean): Side | "neither" | "both" => {
    if (same(local, remote)) return "neither";
    if (ancestor && same(remote, ancestor)) return "local";
    return ancestor && same(local, ancestor) ? "remote" : "both";
  };
  const content = changer(how.sameContent);
  const address = changer(how.sameAddress);
  const sideOf = (who: typeof content): Side | undefined =>
    known?.proven && (who === "local" || who === "remote") ? who : undefined;
  if (address === "both") return conflict("two-addresses", { content: sideOf(content) });
  if (content === "both")
    return conflict(how.areTwoObjects(local, remote) ? "two-objects" : "both-changed", { address: sideOf(address) });
  const side = address !== "neither" ? address : content === "local" ? "local" : "remote";
  const blend = { address: side, content: content === "neither" ? side : content };
  return { kind: address === "neither" ? "changed" : "renamed", side, blend, needsConfirming };
}

const OBJECTS: Comparison<StateObject> = {
  sameContent: sameObject,
  sameAddress: (a, b) => addressOfObject(a) === addressOfObject(b),
  areTwoObjects,
};
const OUTPUTS: Comparison<Slice> = { sameContent: sameOutput, sameAddress: () => true, areTwoObjects: () => false };

/** `earlier` is the remote as first read for this merge. What it had, and the remote now lacks, was removed meanwhile. */
export function mergeEntries(
  local: Content,
  remote: Content,
  ancestor: Ancestor | undefined,
  earlier = remote,
): MergeEntry[] {
  const removedMeanwhile = ({ local: held, remote: still, ancestor: old }: Track): StateObject | undefined =>
    held && !still && !old && !objectFinder(remote)(targetOf(held)) ? objectFinder(earlier)(targetOf(held)) : undefined;
  const objects = trackObjects(local, remote, ancestor?.content).map((found): MergeEntry => {
    const lost = removedMeanwhile(found);
    const track = lost ? { ...found, ancestor: lost } : found;
    const judgement = judge(track, OBJECTS, lost ? { content: earlier, proven: false } : ancestor);
    const shown = track[judgement.side ?? "remote"] ?? track.local ?? (track.remote as StateObject);
    const id = [track.local, track.remote].map((object) => object && addressOfObject(object)).join("\n");
    return { ...judgement, id, address: addressOfObject(shown), objects: track };
  });
  const outputs = diffOutputs(local, remote).map(({ name, before, after }): MergeEntry => {
    const lost = after ? undefined : earlier.outputs.get(name);
    const track = { local: before, remote: after, ancestor: ancestor?.content.outputs.get(name) ?? lost };
    return {
      ...judge(track, OUTPUTS, lost ? undefined : ancestor),
      id: `output.${name}`,
      address: `output.${name}`,
      name,
      outputs: track,
    };
  });
  return [...objects.sort((a, b) => compareText(a.address, b.address)), ...outputs];
}

/** Whether a decision about one entry still answers the other, which was found after a side was read again. */
export const isSameQuestion = (a: MergeEntry, b: MergeEntry): boolean =>
  (["local", "remote"] as const).every(
    (side) => sameObject(a.objects?.[side], b.objects?.[side]) && sameOutput(a.outputs?.[side], b.outputs?.[side]),
  );
