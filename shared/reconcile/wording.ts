// Verdicts and merge entries in the user's terms.
import { areTwoObjects } from "../state/content.ts";
import { plural } from "../words.ts";
import type { MergeEntry, Side } from "./merge.ts";
import { addressOfObject } from "./tracks.ts";
import { lostByOverwriting, type Sides, type Verdict } from "./verdict.ts";

export type Labels = Record<Side, string>;

function whatPushingLoses({ local, remote }: Sides, labels: Labels): string {
  const lost = local && remote ? lostByOverwriting(remote, local).length : 0;
  return lost > 0 ? ` Pushing ${labels.local} as it is would lose ${plural(lost, "entry", "entries")}.` : "";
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
        advice: `${serials}, and the higher holds every object of the lower. Check what it adds and changes, then ${verb.toLowerCase()}.`,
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
        advice: `${local} does not descend from ${remote}, nor the reverse. Check that it is the right file; they can be merged by address.`,
      };
  }
}

const WHERE: Record<Side, string> = { local: "locally", remote: "remotely" };

export function wordEntry(entry: MergeEntry, labels: Labels): { tag: string; explanation: string } {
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
      tag: entry.kind === "only" ? `only ${entry.side}` : `${entry.kind} ${WHERE[entry.side]}`,
      explanation: explanations[entry.kind] + guess,
    };
  }
  const [keeper, remover] = (entry.objects ?? entry.outputs).local
    ? [labels.local, labels.remote]
    : [labels.remote, labels.local];
  switch (entry.kind) {
    case "both-changed":
      return { tag: "both changed", explanation: "The two sides hold different values. Choose which to keep." };
    case "changed-removed":
      return { tag: "changed or removed", explanation: `${keeper} changed it, but ${remover} removed it.` };
    case "two-objects":
      return {
        tag: "two objects",
        explanation:
          "Each side tracks a different object here. The one that you do not keep goes on running, untracked.",
      };
    case "two-addresses":
      return {
        tag: "two addresses",
        explanation: `One object is ${local && addressOfObject(local)} in ${labels.local} and ${remote && addressOfObject(remote)} in ${labels.remote}. Keep the address that the code uses.`,
      };
  }
}
