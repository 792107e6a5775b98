// Verdicts and merge entries in the user's terms.
import type { IsCopy } from "../secrets/copies.ts";
import { visibleId } from "../secrets/find.ts";
import { areTwoObjects, type StateObject, sameObject } from "../state/content.ts";
import { plural } from "../words.ts";
import type { MergeEntry, OneSided, Side } from "./merge.ts";
import { addressOfObject } from "./tracks.ts";
import { lostByOverwriting, type Sides, type Verdict } from "./verdict.ts";

export type Labels = Record<Side, string>;

function whatPushingLoses({ local, remote }: Sides, labels: Labels): string {
  const lost = local && remote ? lostByOverwriting(remote, local) : [];
  const outputs = lost.filter((address) => address.startsWith("output.")).length;
  const counts = [
    lost.length > outputs && plural(lost.length - outputs, "resource"),
    outputs > 0 && plural(outputs, "output"),
  ].filter(Boolean);
  return counts.length > 0 ? ` Pushing ${labels.local} as it is would lose ${counts.join(" and ")}.` : "";
}

export function wordVerdict(
  { kind, newer }: Verdict,
  sides: Sides,
  labels: Labels,
): { headline: string; advice: string } {
  const { local, remote } = labels;
  const [winner, loser, verb] = newer === "remote" ? [remote, local, "Pull"] : [local, remote, "Push"];
  const serials = `${local} is serial ${sides.local?.serial} and ${remote} is serial ${sides.remote?.serial}`;
  switch (kind) {
    case "nothing":
      return {
        headline: "There is no state yet",
        advice: `Neither ${local} nor ${remote} exists. Initialise makes a blank state.`,
      };
    case "only-one":
      return { headline: `Only ${winner} exists`, advice: `${verb} it to create ${loser}.` };
    case "in-sync":
      return {
        headline: "In sync",
        advice: `${local} and ${remote} have the same content, so there is nothing to do.`,
      };
    case "newer":
      return {
        headline: `${winner} is newer`,
        advice: `${loser} has not changed since they were last the same. ${verb} to bring it up to date.`,
      };
    case "probably-newer":
      return {
        headline: `${winner} is probably newer`,
        advice: `${serials}, and the higher holds every object of the lower. A ${verb.toLowerCase()} would keep them all, with its values.`,
      };
    case "same-serial":
      return {
        headline: `Conflict: two different states are both serial ${sides.local?.serial}`,
        advice: `${local} and ${remote} were each changed without the other. Merge them.${whatPushingLoses(sides, labels)}`,
      };
    case "forked":
      return {
        headline: "Forked: each side has work that the other lacks",
        advice: `${serials}, but the higher is not simply newer. Merge them.${whatPushingLoses(sides, labels)}`,
      };
    case "unrelated":
      return {
        headline: "Unrelated: these states have different lineages",
        advice: `${local} does not descend from ${remote}, nor the reverse. Check that both are right; they can be merged by address.`,
      };
  }
}

/** Where the remote side is the newer, and the local one is not a file that can be brought up to date. */
export function adviceWithoutPull({ kind }: Verdict, { local, remote }: Labels): string {
  if (kind === "only-one") return `${local} holds no state, so there is nothing to merge into ${remote}.`;
  return kind === "newer"
    ? `${local} has not changed since they were last the same, so it holds no work that ${remote} lacks.`
    : `${remote} has the higher serial, and holds every object of ${local}. Their values may differ.`;
}

const LONGEST_NAME = 20;

/** A rebase puts a commit's subject after its hash. */
const bare = (name: string): string => name.replace(/ \(.*/, "");

/** Names that fit a button: "network / prod" and "network / staging" are "prod" and "staging". */
export function shortNames({ local, remote }: Labels): Labels {
  const shorten = (name: string, other: string): string => {
    const others = other.split(" / ");
    const whole = name.split(" / ").find((part, at) => part !== others[at]) ?? name;
    const plain = others.map(bare).includes(bare(whole)) ? whole : bare(whole);
    // Branches and paths tend to differ at their ends.
    return plain.length > LONGEST_NAME ? `…${plain.slice(1 - LONGEST_NAME)}` : plain;
  };
  const names = { local: shorten(local, remote), remote: shorten(remote, local) };
  return names.local === names.remote ? { local: "the left", remote: "the right" } : names;
}

/** For two versions out of one damaged file, of which neither is pushed or pulled. */
export function wordVersions(
  { kind }: Verdict,
  { local, remote }: Labels,
  doubt?: string,
): { headline: string; advice: string } {
  return {
    headline: `The file holds two versions: ${remote} and ${local}`,
    advice:
      doubt ??
      (kind === "unrelated"
        ? "They have different lineages, so they may track different infrastructure. They can be merged by address."
        : "The merge replaces the file with one state. Its present text is kept as a backup."),
  };
}

const WHERE: Record<Side, string> = { local: "locally", remote: "remotely" };

function tagOf(kind: OneSided, side: Side, titles: Labels | undefined): string {
  if (titles) return `${kind} in ${titles[side]}`;
  return kind === "only" ? `only ${side}` : `${kind} ${WHERE[side]}`;
}

/** `titles` are short names for sides that are not a local and a remote one. */
export function wordEntry(
  entry: MergeEntry,
  labels: Labels,
  isCopy: IsCopy,
  titles?: Labels,
): { tag: string; explanation: string } {
  const { local, remote } = entry.objects ?? {};
  const isRunning = entry.objects && (local ?? remote)?.resource.mode === "managed";
  if (entry.side) {
    const side = labels[entry.side];
    const guess = entry.needsConfirming ? " The ancestor is only a guess, so confirm this." : "";
    const replaced = local && remote && areTwoObjects(local, remote);
    const explanations = {
      only: `Only ${side} has it. With no ancestor to tell an addition from a removal, it is kept.`,
      added: `${side} added it, so it is kept.`,
      removed: `${side} removed it, and the other side left it as it was.${isRunning ? " If it still exists, it goes on running, untracked." : ""}`,
      changed: `Only ${side} ${replaced ? "replaced it with another object" : "changed it"}.`,
      renamed: `${side} renamed it: it is ${local && addressOfObject(local)} in ${labels.local} and ${remote && addressOfObject(remote)} in ${labels.remote}.`,
    };
    return {
      tag: tagOf(entry.kind, entry.side, titles),
      explanation: explanations[entry.kind] + guess,
    };
  }
  const [keeper, remover] = (entry.objects ?? entry.outputs).local
    ? [labels.local, labels.remote]
    : [labels.remote, labels.local];
  const idOf = (object: StateObject | undefined): string =>
    (object && visibleId(object.instance, isCopy)) || "another object";
  const { address, content } = entry.settled;
  const isRenamed = local && remote && addressOfObject(local) !== addressOfObject(remote);
  const names = isRenamed
    ? ` It is ${addressOfObject(local)} in ${labels.local} and ${addressOfObject(remote)} in ${labels.remote}`
    : "";
  const addresses =
    names &&
    `${names}, and takes ${address ? `its address from ${labels[address]} either way` : "the address of the side that you keep"}.`;
  const values = content
    ? ` Either way it has the values of ${labels[content]}, which alone changed them.`
    : local && remote && !sameObject(local, remote)
      ? " Their values differ too, and come from the side that you keep."
      : "";
  switch (entry.kind) {
    case "both-changed":
      return {
        tag: "both changed",
        explanation: `The two sides hold different values. Choose which to keep.${addresses}`,
      };
    case "changed-removed":
      return { tag: "changed or removed", explanation: `${keeper} changed it, but ${remover} removed it.` };
    case "two-objects":
      return {
        tag: "two objects",
        explanation: `${labels.local} tracks ${idOf(local)} here, and ${labels.remote} tracks ${idOf(remote)}. The one that you do not keep goes on running, untracked.`,
      };
    case "two-addresses":
      return {
        tag: "two addresses",
        explanation: `One object is ${local && addressOfObject(local)} in ${labels.local} and ${remote && addressOfObject(remote)} in ${labels.remote}. Keep the address that the code uses, or both if they are really two objects.${values}`,
      };
  }
}
