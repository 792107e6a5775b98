import type { Comparison, EntryView } from "../../../shared/api/compare.ts";
import type { DecisionRequest, Version } from "../../../shared/api/requests.ts";
import { formatDestination, numbered } from "../../../shared/changes/destination.ts";
import { fail } from "../../../shared/failure.ts";
import { encode } from "../../../shared/json/text.ts";
import { childOf, parseTree } from "../../../shared/json/tree.ts";
import { diffObjects, objectFinder } from "../../../shared/reconcile/diff.ts";
import type { MergeEntry, Side } from "../../../shared/reconcile/merge.ts";
import { blendOf, type Decision, type Resolution } from "../../../shared/reconcile/resolve.ts";
import { targetOf } from "../../../shared/reconcile/tracks.ts";
import { wordEntry } from "../../../shared/reconcile/wording.ts";
import { copiesInAny, type IsCopy } from "../../../shared/secrets/copies.ts";
import { type Guarded, guardInstance, guardOutput } from "../../../shared/secrets/find.ts";
import { editableJson, restoreMasked } from "../../../shared/secrets/mask.ts";
import { type InstanceAddress, parseAddress } from "../../../shared/state/address.ts";
import { countInstances, type StateDocument } from "../../../shared/state/document.ts";
import { parseInstance } from "../../../shared/state/instance.ts";
import { instanceFault } from "../../../shared/state/validate.ts";
import { objectPair, outputPair } from "../../../shared/view/differences.ts";
import { wholePair } from "../../../shared/view/whole.ts";
import { comparableDocument, judgePairing } from "../compare/sides.ts";
import { archiveFile } from "../compare/transfers.ts";
import { compareNow, comparisonIn, foundSide, nameOfVersion, readingAt, resolutionOf } from "../session/comparison.ts";
import type { OpenComparison, Session } from "../session/session.ts";
import type { Handlers } from "./handlers.ts";

/** Monaco's diff slows badly beyond this. */
const LARGEST_WHOLE_DIFF = 2 << 20;

const documentsOf = ({ pairing: { local, remote, ancestor } }: OpenComparison): StateDocument[] =>
  [local.document, remote.reading.document, ancestor?.content].filter((document) => document !== undefined);

const copiesOf = (comparison: OpenComparison): IsCopy => copiesInAny(documentsOf(comparison));

const entryIn = ({ entries }: OpenComparison, id: string): MergeEntry =>
  entries.find((entry) => entry.id === id) ?? fail("not-found", "That difference is gone.");

function spareAddress(comparison: OpenComparison, { kind, objects }: MergeEntry): string | undefined {
  for (let number = 2; kind === "two-objects" && objects?.local; number++) {
    const spare = numbered(targetOf(objects.local), number) as InstanceAddress;
    if (documentsOf(comparison).every((document) => !objectFinder(document)(spare))) return formatDestination(spare);
  }
  return undefined;
}

function entryView(comparison: OpenComparison, entry: MergeEntry, { undecided, clashing }: Resolution): EntryView {
  const { pairing, decisions } = comparison;
  const decision = decisions.get(entry.id);
  const blend = blendOf(entry, decision);
  const track = entry.objects ?? entry.outputs;
  const own = decision?.choice === "both" || decision?.choice === "edited" ? decision.choice : undefined;
  return {
    id: entry.id,
    address: entry.address,
    kind: entry.kind,
    ...wordEntry(entry, { local: pairing.local.label, remote: pairing.remote.label }),
    ...(clashing.has(entry)
      ? {
          tag: "address clash",
          explanation: "Another object would end up at the same address. Choose differently for one of them.",
        }
      : {}),
    needsDecision: entry.needsConfirming || clashing.has(entry),
    undecided: undecided.has(entry),
    result: own ?? (blend && (blend.address === blend.content ? blend.content : "blend")),
    hasSuggestion: entry.blend !== undefined,
    has: { local: Boolean(track.local), remote: Boolean(track.remote), ancestor: Boolean(track.ancestor) },
    spareAddress: spareAddress(comparison, entry),
  };
}

const judged = new WeakMap<OpenComparison, Omit<Comparison, "entries">>();

function summaryOf(session: Session, comparison: OpenComparison): Omit<Comparison, "entries"> {
  const { pairing, request } = comparison;
  const { local, remote, ancestor } = pairing;
  const { document, exists } = remote.reading;
  const named = (label: string, side: StateDocument | undefined): string =>
    `${label}, ${side ? `serial ${side.serial}` : "no state"}`;
  const judgement = judgePairing(pairing);
  const isFound = foundSide(session, request) !== undefined;
  return {
    ...judgement,
    state: request.state,
    names: { local: named(local.label, local.document), remote: named(remote.label, exists ? document : undefined) },
    ancestor: ancestor && { name: ancestor.name, proven: ancestor.proven },
    identical: local.document
      ? countInstances(document.resources) - diffObjects(local.document, document).filter(({ after }) => after).length
      : 0,
    canPull: judgement.verdict.newer === "remote" && Boolean(local.file) && !isFound,
    canArchive: isFound && (judgement.verdict.newer === "remote" || judgement.verdict.kind === "in-sync"),
    canShowWhole: documentsOf(comparison).every(({ stored }) => stored.end <= LARGEST_WHOLE_DIFF),
  };
}

function viewOf(session: Session, comparison: OpenComparison): Comparison {
  const summary = judged.get(comparison) ?? summaryOf(session, comparison);
  judged.set(comparison, summary);
  const resolution = resolutionOf(comparison);
  return { ...summary, entries: comparison.entries.map((entry) => entryView(comparison, entry, resolution)) };
}

function guardSide(comparison: OpenComparison, entry: MergeEntry, side: Side): Guarded {
  const object = entry.objects?.[side];
  if (object) return guardInstance(object.instance, copiesOf(comparison));
  const output = entry.outputs?.[side];
  return entry.outputs && output
    ? guardOutput(entry.name, output, copiesOf(comparison))
    : fail("bad-request", "That side has nothing to edit.");
}

function checkDecision(comparison: OpenComparison, entry: MergeEntry, request: DecisionRequest): Decision | undefined {
  if (request.choice === "both") {
    const object = entry.kind === "two-objects" ? entry.objects?.local : undefined;
    const to = parseAddress(request.address);
    if (!object || to.type !== object.resource.type || to.mode !== object.resource.mode)
      fail("refused", "The new address must have the same type.");
    if (
      documentsOf(comparison)
        .slice(0, 2)
        .some((document) => objectFinder(document)(to))
    )
      fail("occupied", `${request.address} already exists.`);
    return { choice: "both", renamed: request.renamed, to };
  }
  if (request.choice === "edited") {
    const json = restoreMasked(request.json, guardSide(comparison, entry, request.from));
    const tree = parseTree(encode(json));
    const outputFault =
      childOf(tree, "value") && childOf(tree, "type") ? undefined : 'an output needs a "value" and a "type"';
    const fault = entry.objects ? instanceFault(parseInstance(json)) : outputFault;
    return fault
      ? fail("refused", `Terraform would refuse this: ${fault}.`)
      : { choice: "edited", from: request.from, json };
  }
  if (request.choice === "suggested") return entry.blend ? { choice: "suggested" } : comparison.decisions.get(entry.id);
  return request.choice === "undecided" ? undefined : { choice: request.choice };
}

async function ancestorAt(session: Session, version: Version): Promise<{ content: StateDocument; name: string }> {
  const content =
    (await comparableDocument(await readingAt(session, version))) ?? fail("refused", "That holds no state.");
  return { content, name: `serial ${content.serial}, from ${nameOfVersion(session, version)}` };
}

export const compareHandlers = {
  compare: async (session, request) =>
    viewOf(session, await compareNow(session, { request, entries: [], decisions: new Map() })),

  comparison: async (session) => viewOf(session, await compareNow(session, comparisonIn(session))),

  closeComparison(session) {
    session.comparison = undefined;
  },

  async chooseAncestor(session, { ancestor, proven }) {
    const comparison = comparisonIn(session);
    const chosen =
      ancestor === "none"
        ? undefined
        : ancestor === "current"
          ? comparison.pairing.ancestor
          : await ancestorAt(session, ancestor);
    return viewOf(
      session,
      await compareNow(session, { ...comparison, chosen: { ancestor: chosen && { ...chosen, proven } } }),
    );
  },

  entryDiff(session, { entry: id, left, right }) {
    const comparison = comparisonIn(session);
    const entry = entryIn(comparison, id);
    return entry.objects
      ? objectPair(entry.objects[left], entry.objects[right], copiesOf(comparison))
      : outputPair(entry.name, entry.outputs[left], entry.outputs[right], copiesOf(comparison));
  },

  entryJson(session, { entry, from }) {
    const comparison = comparisonIn(session);
    return editableJson(guardSide(comparison, entryIn(comparison, entry), from));
  },

  wholeDiff(session) {
    const comparison = comparisonIn(session);
    const { local, remote } = comparison.pairing;
    if (!summaryOf(session, comparison).canShowWhole) fail("refused", "These states are too large to show whole.");
    return wholePair(
      local.document ?? { resources: [], outputs: new Map() },
      remote.reading.document,
      copiesOf(comparison),
    );
  },

  decide(session, { entries, decision: request }) {
    const comparison = comparisonIn(session);
    const chosen = new Set(entries);
    for (const entry of comparison.entries.filter(({ id }) => chosen.has(id))) {
      const decision = checkDecision(comparison, entry, request);
      if (decision) comparison.decisions.set(entry.id, decision);
      else comparison.decisions.delete(entry.id);
    }
    return viewOf(session, comparison);
  },

  async archiveLocal(session) {
    const comparison = await compareNow(session, comparisonIn(session));
    const { file } = comparison.pairing.local;
    if (!file || !summaryOf(session, comparison).canArchive)
      fail("refused", "That file holds work that the state lacks. Merge it first.");
    return archiveFile(file);
  },
} satisfies Partial<Handlers>;
