// Words an open comparison for the window.
import type { Comparison, EntryView } from "../../../shared/api/compare.ts";
import { formatDestination, numbered } from "../../../shared/changes/destination.ts";
import { diffObjects, objectFinder } from "../../../shared/reconcile/diff.ts";
import type { MergeEntry } from "../../../shared/reconcile/merge.ts";
import { blendOf, type Resolution } from "../../../shared/reconcile/resolve.ts";
import { targetOf } from "../../../shared/reconcile/tracks.ts";
import { wordEntry } from "../../../shared/reconcile/wording.ts";
import { copiesInAny, type IsCopy } from "../../../shared/secrets/copies.ts";
import type { InstanceAddress } from "../../../shared/state/address.ts";
import { countInstances, type StateDocument } from "../../../shared/state/document.ts";
import { judgePairing } from "../compare/sides.ts";
import { foundSide, resolutionOf } from "./comparison.ts";
import type { OpenComparison, Session } from "./session.ts";

/** Monaco's diff slows badly beyond this. */
const LARGEST_WHOLE_DIFF = 2 << 20;

const documentsOf = ({ pairing: { local, remote, ancestor } }: OpenComparison): StateDocument[] =>
  [local.document, remote.reading.document, ancestor?.content].filter((document) => document !== undefined);

export const copiesOf = (comparison: OpenComparison): IsCopy => copiesInAny(documentsOf(comparison));

function spareAddress(comparison: OpenComparison, { kind, objects }: MergeEntry): string | undefined {
  for (let number = 2; kind === "two-objects" && objects?.local; number++) {
    const spare = numbered(targetOf(objects.local), number) as InstanceAddress;
    if (documentsOf(comparison).every((document) => !objectFinder(document)(spare))) return formatDestination(spare);
  }
  return undefined;
}

const CLASH = {
  tag: "address clash",
  explanation: "Another object would end up at the same address. Choose differently for one of them.",
};

export function entryView(
  comparison: OpenComparison,
  entry: MergeEntry,
  { undecided, clashing }: Resolution,
): EntryView {
  const { pairing, decisions } = comparison;
  const choice = decisions.get(entry.id)?.choice;
  const blend = blendOf(entry, decisions.get(entry.id));
  const track = entry.objects ?? entry.outputs;
  return {
    id: entry.id,
    address: entry.address,
    kind: entry.kind,
    ...(clashing.has(entry)
      ? CLASH
      : wordEntry(entry, { local: pairing.local.label, remote: pairing.remote.label }, copiesOf(comparison))),
    needsDecision: entry.needsConfirming || clashing.has(entry),
    undecided: undecided.has(entry),
    result:
      choice && choice !== "suggested" ? choice : blend && (blend.address === blend.content ? blend.content : "blend"),
    hasSuggestion: entry.blend !== undefined,
    has: { local: Boolean(track.local), remote: Boolean(track.remote), ancestor: Boolean(track.ancestor) },
    spareAddress: spareAddress(comparison, entry),
  };
}

export function summaryOf(session: Session, comparison: OpenComparison): Omit<Comparison, "entries"> {
  const { pairing, request } = comparison;
  const { local, remote, ancestor } = pairing;
  const { document, exists } = remote.reading;
  const named = (label: string, side: StateDocument | undefined): string =>
    `${label}, ${side ? `serial ${side.serial}` : "no state"}`;
  const judgement = judgePairing(pairing);
  const { kind, newer } = judgement.verdict;
  const isFound = foundSide(session, request) !== undefined;
  return {
    ...judgement,
    state: request.state,
    names: { local: named(local.label, local.document), remote: named(remote.label, exists ? document : undefined) },
    ancestor: ancestor && { name: ancestor.name, proven: ancestor.proven },
    identical: local.document
      ? countInstances(document.resources) - diffObjects(local.document, document).filter(({ after }) => after).length
      : 0,
    canPull:
      newer === "remote" && !isFound && local.file !== undefined && !local.file.store.location.endsWith(".backup"),
    // "Probably newer" may still have changed a value that only the file holds, so that takes a merge.
    canArchive: isFound && ((kind === "newer" && newer === "remote") || kind === "in-sync"),
    canShowWhole: documentsOf(comparison).every(({ stored }) => stored.end <= LARGEST_WHOLE_DIFF),
  };
}

export function comparisonView(session: Session, comparison: OpenComparison): Comparison {
  const resolution = resolutionOf(comparison);
  return {
    ...summaryOf(session, comparison),
    entries: comparison.entries.map((entry) => entryView(comparison, entry, resolution)),
  };
}
