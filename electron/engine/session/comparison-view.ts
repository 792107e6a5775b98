// Words an open comparison for the window.
import type { Comparison, EntryView } from "../../../shared/api/compare.ts";
import { formatDestination, numbered } from "../../../shared/changes/destination.ts";
import { spliceWarning } from "../../../shared/doctor/damage/splices.ts";
import { diffObjects, objectFinder } from "../../../shared/reconcile/diff.ts";
import type { MergeEntry } from "../../../shared/reconcile/merge.ts";
import { blendOf, type Resolution } from "../../../shared/reconcile/resolve.ts";
import { targetOf } from "../../../shared/reconcile/tracks.ts";
import {
  adviceWithoutPull,
  type Labels,
  shortNames,
  wordEntry,
  wordVersions,
} from "../../../shared/reconcile/wording.ts";
import { copiesInAny, type IsCopy } from "../../../shared/secrets/copies.ts";
import type { InstanceAddress } from "../../../shared/state/address.ts";
import type { StateDocument } from "../../../shared/state/document.ts";
import { objectSuffix } from "../../../shared/state/target.ts";
import { judgePairing } from "../compare/sides.ts";
import { foundSide, resolutionOf } from "./comparison.ts";
import type { OpenComparison, Session } from "./session.ts";

/** Monaco's diff slows badly beyond this. */
const LARGEST_WHOLE_DIFF = 2 << 20;
const MOST_IDENTICAL_LISTED = 2000;

/** What a damaged file calls its two versions, if they are what is compared. */
function versionNames({ request, pairing }: OpenComparison): Labels | undefined {
  const other = request.local.kind === "other-side" ? pairing.remote.reading.recovery?.other : undefined;
  return other && { local: other.name, remote: other.firstName };
}

const labelsOf = (comparison: OpenComparison): Labels =>
  versionNames(comparison) ?? { local: comparison.pairing.local.label, remote: comparison.pairing.remote.label };

function titlesOf(comparison: OpenComparison): Labels | undefined {
  const { request, pairing } = comparison;
  if (request.local.kind === "file") return undefined;
  if (request.local.kind === "state" || request.local.kind === "other-side") return shortNames(labelsOf(comparison));
  return { local: `serial ${pairing.local.document?.serial}`, remote: "current" };
}

function identicalAddresses({ pairing: { local, remote } }: OpenComparison): string[] {
  if (!local.document) return [];
  const { document } = remote.reading;
  const differing = new Set(diffObjects(local.document, document).map(({ after }) => after?.instance));
  return document.resources.flatMap(({ address, instances }) =>
    instances.flatMap((instance) => (differing.has(instance) ? [] : [address + objectSuffix(instance)])),
  );
}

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
  const { decisions } = comparison;
  const choice = decisions.get(entry.id)?.choice;
  const blend = blendOf(entry, decisions.get(entry.id));
  const track = entry.objects ?? entry.outputs;
  return {
    id: entry.id,
    address: entry.address,
    kind: entry.kind,
    ...(clashing.has(entry)
      ? CLASH
      : wordEntry(entry, labelsOf(comparison), copiesOf(comparison), titlesOf(comparison))),
    needsDecision: entry.needsConfirming || clashing.has(entry),
    undecided: undecided.has(entry),
    result:
      choice && choice !== "suggested" ? choice : blend && (blend.address === blend.content ? blend.content : "blend"),
    hasSuggestion: entry.blend !== undefined,
    has: { local: Boolean(track.local), remote: Boolean(track.remote), ancestor: Boolean(track.ancestor) },
    spareAddress: spareAddress(comparison, entry),
  };
}

export function summaryOf(
  session: Session,
  comparison: OpenComparison,
): Omit<Comparison, "entries" | "identical" | "identicalAddresses"> {
  const { pairing, request } = comparison;
  const { local, remote, ancestor } = pairing;
  const { document, exists, recovery } = remote.reading;
  const named = (label: string, side: StateDocument | undefined): string =>
    `${label}, ${side ? `serial ${side.serial}` : "no state"}`;
  const judgement = judgePairing(pairing);
  const { kind, newer } = judgement.verdict;
  const isFound = foundSide(session, request) !== undefined;
  const [labels, versions] = [labelsOf(comparison), versionNames(comparison)];
  const canPull =
    newer === "remote" && !isFound && local.file !== undefined && !local.file.store.location.endsWith(".backup");
  return {
    ...judgement,
    ...(newer === "remote" && !canPull && { advice: adviceWithoutPull(judgement.verdict, labels) }),
    ...(versions && wordVersions(judgement.verdict, versions, recovery && spliceWarning(recovery))),
    state: request.state,
    names: { local: named(labels.local, local.document), remote: named(labels.remote, exists ? document : undefined) },
    ancestor: ancestor && { name: ancestor.name, proven: ancestor.proven },
    isWithFile: request.local.kind === "file",
    canPush: !versions,
    canPull,
    // "Probably newer" may still have changed a value that only the file holds, so that takes a merge.
    canArchive: isFound && ((kind === "newer" && newer === "remote") || kind === "in-sync"),
    canShowWhole: documentsOf(comparison).every(({ stored }) => stored.end <= LARGEST_WHOLE_DIFF),
  };
}

export function comparisonView(session: Session, comparison: OpenComparison): Comparison {
  const resolution = resolutionOf(comparison);
  const identical = identicalAddresses(comparison);
  return {
    ...summaryOf(session, comparison),
    titles: titlesOf(comparison),
    identical: identical.length,
    identicalAddresses: identical.slice(0, MOST_IDENTICAL_LISTED),
    entries: comparison.entries.map((entry) => entryView(comparison, entry, resolution)),
  };
}
