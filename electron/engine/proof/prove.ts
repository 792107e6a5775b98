// Plans every affected root against the state that it would be given.

import type { Proof, StateProof } from "../../../shared/api/plans.ts";
import type { StateId } from "../../../shared/changes/change.ts";
import type { Located } from "../../../shared/changes/draft.ts";
import type { Plan } from "../../../shared/changes/plan.ts";
import type { Failure } from "../../../shared/failure.ts";
import { blame, excuseDrift, rehomedInto, unfinishedMoves } from "../../../shared/plan/blame.ts";
import { outputItems, plannedItems } from "../../../shared/plan/items.ts";
import type { PlannedChange, RunPlan } from "../../../shared/plan/read-plan.ts";
import { copiesInAny, type IsCopy } from "../../../shared/secrets/copies.ts";
import { maskedFailure } from "../../../shared/secrets/log.ts";
import { quotesSecretOf } from "../../../shared/secrets/quoted.ts";
import type { StateDocument } from "../../../shared/state/document.ts";
import type { Difference } from "../../../shared/view/differences.ts";
import type { OpenState } from "../apply/proposal.ts";
import { driftedEarlier, type Suspect } from "./earlier-drift.ts";
import { type Mirror, withMirror } from "./mirror.ts";
import type { MirrorOptions } from "./private-root.ts";
import { planRefreshing } from "./refresh.ts";

/** What is planned for a rehomed object once it is refreshed. */
interface Revealed extends Suspect {
  change: PlannedChange;
}

interface Candidate {
  quick: RunPlan;
  /** The quick plan's changes, but the refreshed plan's for what is rehomed. */
  changes: PlannedChange[];
  refreshed?: RunPlan;
  revealed: Revealed[];
}

interface Planned {
  state: OpenState;
  candidate?: Candidate;
  baseline?: readonly PlannedChange[];
  failure?: Failure;
}

async function planCandidate(
  mirror: Mirror,
  document: StateDocument,
  rehomed: ReadonlyMap<string, Located>,
): Promise<Candidate> {
  const quick = await mirror.plan(document);
  // What has no code here is reported already, and there may be no provider to refresh it with.
  const doomed = new Set(quick.changes.filter(({ action }) => action === "destroy").map(({ address }) => address));
  const addresses = new Set(rehomed.keys()).difference(doomed);
  if (addresses.size === 0) return { quick, changes: quick.changes, revealed: [] };
  const refreshed = await planRefreshing(mirror, document, [...addresses]);
  const fresh = refreshed.changes.filter(({ address }) => addresses.has(address));
  return {
    quick,
    refreshed,
    changes: [...quick.changes.filter(({ address }) => !addresses.has(address)), ...fresh],
    revealed: fresh.map((change) => ({
      change,
      before: rehomed.get(change.address) as Located,
      found: refreshed.found(change.address),
    })),
  };
}

export interface Proved extends Omit<Proof, "id"> {
  differences: Difference[];
  isCopy: IsCopy;
}

export async function prove(states: readonly OpenState[], plan: Plan, options: MirrorOptions): Promise<Proved> {
  const neighbours = states.flatMap(({ site }) => site?.root ?? []);
  const documents: StateDocument[] = [...states.map(({ reading }) => reading.document), ...plan.documents.values()];
  const isCopy = copiesInAny(documents);

  const planState = async (state: OpenState): Promise<Planned[]> => {
    const { site, store, reading } = state;
    const document = plan.writes.findLast((write) => write.state === store.id)?.document;
    if (!site || !document) return [];
    const planned = withMirror(site, { ...options, neighbours }, async (mirror): Promise<Planned> => {
      const candidate = await planCandidate(mirror, document, rehomedInto(store.id, plan.effects));
      for (const { before, after } of [candidate.quick, candidate.refreshed ?? candidate.quick])
        documents.push(before, after);
      const isNeeded =
        candidate.changes.length > 0 ||
        plan.effects.some(({ before, after }) => before?.state === store.id && after && after.state !== store.id);
      // The state as it is may not plan at all, as with legacy provider addresses. Then nothing counts as pending.
      const baseline = isNeeded
        ? await mirror.plan(reading.document).then(
            ({ changes }) => changes,
            () => [],
          )
        : [];
      return { state, candidate, baseline };
    });
    return [await planned.catch((error) => ({ state, failure: maskedFailure(error, quotesSecretOf(documents)) }))];
  };
  const results = (await Promise.all(states.map(planState))).flat();
  const revealed = results.flatMap(({ candidate }) => candidate?.revealed ?? []);
  const drifted = new Set(
    (await driftedEarlier(revealed, states, { ...options, neighbours })).map(({ change }) => change),
  );
  options.signal?.throwIfAborted();

  const baselines = new Map<StateId, readonly PlannedChange[]>(
    results.map(({ state, baseline = [] }) => [state.store.id, baseline]),
  );
  const differences: Difference[] = [];
  const pendingItems = new Map<PlannedChange, number>();
  const proofs = results.map(({ state: { store, label }, candidate, failure }): StateProof => {
    const blamed = (changes: readonly PlannedChange[] = []) => blame(store.id, changes, baselines, plan.effects);
    const { caused, intended, pending } = excuseDrift(
      blamed(candidate?.changes),
      blamed(candidate?.quick.changes),
      drifted,
    );
    const items = (changes: PlannedChange[]) => plannedItems(store.id, changes, differences);
    const outputs = candidate ? outputItems(store.id, candidate.quick, differences) : [];
    const listed = items(pending);
    for (const [at, { item }] of listed.entries()) pendingItems.set(pending[at] as PlannedChange, item);
    return {
      state: store.id,
      label,
      failure,
      caused: items(caused),
      intended: items(intended),
      pending: listed,
      outputs,
    };
  });
  const unfinished = unfinishedMoves([...pendingItems.keys()], plan.effects);
  const leftBehind = unfinished.filter(({ action }) => action === "destroy").map(({ address }) => address);
  return {
    passed: leftBehind.length === 0 && proofs.every(({ failure, caused }) => !failure && caused.length === 0),
    leftBehind,
    unmoved: unfinished.flatMap((change) => pendingItems.get(change) ?? []),
    states: proofs,
    differences,
    isCopy,
  };
}
