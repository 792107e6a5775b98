import type { DecisionRequest, Version } from "../../../shared/api/requests.ts";
import { fail } from "../../../shared/failure.ts";
import { ONE_LINE } from "../../../shared/json/layout.ts";
import { laidOut } from "../../../shared/json/slice.ts";
import { objectFinder } from "../../../shared/reconcile/diff.ts";
import type { MergeEntry, Side } from "../../../shared/reconcile/merge.ts";
import type { Decision } from "../../../shared/reconcile/resolve.ts";
import { type Guarded, guardInstance, guardOutput, withSecretsOf } from "../../../shared/secrets/find.ts";
import { editableJson, maskedPair, restoreMasked } from "../../../shared/secrets/mask.ts";
import { parseAddress } from "../../../shared/state/address.ts";
import type { StateDocument } from "../../../shared/state/document.ts";
import { parseInstance } from "../../../shared/state/instance.ts";
import { outputFault } from "../../../shared/state/output-type.ts";
import { instanceFault } from "../../../shared/state/validate.ts";
import { withProviders } from "../../../shared/view/differences.ts";
import { wholePair } from "../../../shared/view/whole.ts";
import { comparableDocument } from "../compare/sides.ts";
import { archiveFile } from "../compare/transfers.ts";
import { compareNow, comparisonIn, nameOfVersion, readingAt, resolutionOf } from "../session/comparison.ts";
import { comparisonView, copiesOf, entryView, summaryOf } from "../session/comparison-view.ts";
import type { OpenComparison, Session } from "../session/session.ts";
import type { Handlers } from "./handlers.ts";

const entryIn = ({ entries }: OpenComparison, id: string): MergeEntry =>
  entries.find((entry) => entry.id === id) ?? fail("not-found", "That difference is gone.");

/** What any version marks as secret is secret in all of them. */
function guardVersion(
  comparison: OpenComparison,
  entry: MergeEntry,
  which: Side | "ancestor" | "edited",
): Guarded | undefined {
  const isCopy = copiesOf(comparison);
  const decision = comparison.decisions.get(entry.id);
  const guard = (version: typeof which): Guarded | undefined => {
    const json = decision?.choice === "edited" ? decision.json : undefined;
    if (entry.objects) {
      const instance = version === "edited" ? json && parseInstance(json) : entry.objects[version]?.instance;
      return instance ? guardInstance(instance, isCopy) : undefined;
    }
    const output = version === "edited" ? json && laidOut(json, ONE_LINE, 0) : entry.outputs[version];
    return output ? guardOutput(entry.name, output, isCopy) : undefined;
  };
  const own = guard(which);
  return own && withSecretsOf(own, [guard("local"), guard("remote"), guard("ancestor")]);
}

/** An earlier edit is taken up where it was left. */
const guardForEditing = (comparison: OpenComparison, entry: MergeEntry, from: Side): Guarded =>
  guardVersion(comparison, entry, "edited") ??
  guardVersion(comparison, entry, from) ??
  fail("bad-request", "That side has nothing to edit.");

function checkDecision(comparison: OpenComparison, entry: MergeEntry, request: DecisionRequest): Decision | undefined {
  if (request.choice === "both") {
    const { local, remote } = comparison.pairing;
    const object = entry.objects?.local;
    if (entry.kind === "two-addresses") return { choice: "both" };
    if (entry.kind !== "two-objects" || !object || !request.rename)
      fail("refused", `Only one version of ${entry.address} can be kept.`);
    const to = parseAddress(request.rename.address);
    if (to.type !== object.resource.type || to.mode !== object.resource.mode)
      fail("refused", "The new address must have the same type.");
    if ([local.document, remote.reading.document].some((document) => document && objectFinder(document)(to)))
      fail("occupied", `${request.rename.address} already exists.`);
    return { choice: "both", rename: { side: request.rename.side, to } };
  }
  if (request.choice === "edited") {
    const json = restoreMasked(request.json, guardForEditing(comparison, entry, request.from));
    const fault = entry.objects ? instanceFault(parseInstance(json)) : outputFault(laidOut(json, ONE_LINE, 0));
    return fault
      ? fail("refused", `Terraform would refuse this: ${fault}.`)
      : { choice: "edited", from: request.from, json };
  }
  if (request.choice === "suggested") return entry.blend ? { choice: "suggested" } : comparison.decisions.get(entry.id);
  return request.choice === "undecided" ? undefined : { choice: request.choice };
}

async function ancestorAt(session: Session, version: Version): Promise<{ content: StateDocument; name: string }> {
  const content =
    (await comparableDocument(session.vault, await readingAt(session, version))) ??
    fail("refused", "That holds no state.");
  return { content, name: `serial ${content.serial}, from ${nameOfVersion(session, version)}` };
}

export const compareHandlers = {
  /** Coming back to the same two sides finds the decisions as they were left. */
  async compare(session, request) {
    const isSame = JSON.stringify(session.comparison?.request) === JSON.stringify(request);
    session.wantedComparison = request;
    const earlier = isSame ? comparisonIn(session) : { entries: [], decisions: new Map() };
    return comparisonView(session, await compareNow(session, { ...earlier, request }));
  },

  comparison: async (session) => comparisonView(session, await compareNow(session, comparisonIn(session))),

  closeComparison(session) {
    session.wantedComparison = undefined;
    if (session.comparison?.decisions.size === 0) session.comparison = undefined;
  },

  async chooseAncestor(session, { ancestor, proven }) {
    const comparison = comparisonIn(session);
    const named = typeof ancestor === "object" ? await ancestorAt(session, ancestor) : undefined;
    const chosen = ancestor === "current" ? comparison.pairing.ancestor : named;
    return comparisonView(
      session,
      await compareNow(session, { ...comparison, chosen: { ancestor: chosen && { ...chosen, proven } } }),
    );
  },

  entryDiff(session, { entry: id, left, right }) {
    const comparison = comparisonIn(session);
    const entry = entryIn(comparison, id);
    const [leftText, rightText] = maskedPair(
      guardVersion(comparison, entry, left),
      guardVersion(comparison, entry, right),
    );
    return withProviders(
      { left: leftText, right: rightText },
      entry.objects?.[left],
      right === "edited" ? undefined : entry.objects?.[right],
    );
  },

  entryJson(session, { entry, from }) {
    const comparison = comparisonIn(session);
    return editableJson(guardForEditing(comparison, entryIn(comparison, entry), from));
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

  /** Returns only the entries that now look different. */
  decide(session, { entries, decision: request }) {
    const comparison = comparisonIn(session);
    const ids = new Set(entries);
    const chosen = comparison.entries.filter(({ id }) => ids.has(id));
    for (const entry of chosen) {
      const decision = checkDecision(comparison, entry, request);
      if (decision) comparison.decisions.set(entry.id, decision);
      else comparison.decisions.delete(entry.id);
    }
    const before = comparison.clashing ?? [];
    const resolution = resolutionOf(comparison);
    return [...new Set([...chosen, ...before, ...resolution.clashing])].map((entry) =>
      entryView(comparison, entry, resolution),
    );
  },

  async archiveLocal(session) {
    const comparison = await compareNow(session, comparisonIn(session));
    const { local } = comparison.pairing;
    if (!local.file || !summaryOf(session, comparison).canArchive)
      fail("refused", "That file holds work that the state lacks. Merge it first.");
    return archiveFile(session.vault, local.file);
  },
} satisfies Partial<Handlers>;
