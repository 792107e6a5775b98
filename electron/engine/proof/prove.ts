// Plans every affected root against the state that it would be given.
import type { Proof, StateProof } from "../../../shared/api/plans.ts";
import type { StateId } from "../../../shared/changes/change.ts";
import type { Plan } from "../../../shared/changes/plan.ts";
import { type Failure, toFailure } from "../../../shared/failure.ts";
import { addressesToRefresh, blame, unfinishedMoves } from "../../../shared/plan/blame.ts";
import { outputItems, plannedItems } from "../../../shared/plan/items.ts";
import type { PlannedChange, RunPlan } from "../../../shared/plan/read-plan.ts";
import { copiesInAny, type IsCopy } from "../../../shared/secrets/copies.ts";
import { maskedFailure } from "../../../shared/secrets/log.ts";
import type { StateDocument } from "../../../shared/state/document.ts";
import type { Difference } from "../../../shared/view/differences.ts";
import type { OpenState } from "../apply/proposal.ts";
import { type Mirror, type MirrorOptions, withMirror } from "./mirror.ts";

export { maskedFailure };

interface Planned {
  state: OpenState;
  candidate?: RunPlan;
  baseline?: readonly PlannedChange[];
  failure?: Failure;
}

async function planCandidate(
  mirror: Mirror,
  document: StateDocument,
  refreshing: readonly string[],
): Promise<RunPlan & { refreshed?: RunPlan }> {
  const quick = await mirror.plan(document);
  // What has no code here is reported already, and there may be no provider to refresh it with.
  const doomed = new Set(quick.changes.filter(({ action }) => action === "destroy").map(({ address }) => address));
  const addresses = new Set(refreshing.filter((address) => !doomed.has(address)));
  if (addresses.size === 0) return quick;
  // Terraform refuses targets that leave out an unapplied moved block.
  const refreshed = await mirror.plan(document, [...addresses]).catch((error) => {
    if (!/excluded by targeting/.test(toFailure(error).message)) throw error;
    return mirror.plan(document, []);
  });
  const changes = [
    ...quick.changes.filter(({ address }) => !addresses.has(address)),
    ...refreshed.changes.filter(({ address }) => addresses.has(address)),
  ];
  return { ...quick, changes, refreshed };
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
      const candidate = await planCandidate(mirror, document, addressesToRefresh(store.id, plan.effects));
      for (const { before, after } of [candidate, candidate.refreshed ?? candidate]) documents.push(before, after);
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
    return [await planned.catch((error) => ({ state, failure: maskedFailure(error, isCopy) }))];
  };
  const results = (await Promise.all(states.map(planState))).flat();
  options.signal?.throwIfAborted();

  const baselines = new Map<StateId, readonly PlannedChange[]>(
    results.map(({ state, baseline = [] }) => [state.store.id, baseline]),
  );
  const differences: Difference[] = [];
  const allPending: PlannedChange[][] = [];
  const proofs = results.map(({ state: { store, label }, candidate, failure }): StateProof => {
    const { caused, intended, pending } = blame(store.id, candidate?.changes ?? [], baselines, plan.effects);
    allPending.push(pending);
    const items = (changes: PlannedChange[]) => plannedItems(store.id, changes, differences);
    const outputs = candidate ? outputItems(store.id, candidate, differences) : [];
    return {
      state: store.id,
      label,
      failure,
      caused: items(caused),
      intended: items(intended),
      pending: items(pending),
      outputs,
    };
  });
  const leftBehind = unfinishedMoves(allPending.flat(), plan.effects);
  return {
    passed: leftBehind.length === 0 && proofs.every(({ failure, caused }) => !failure && caused.length === 0),
    leftBehind,
    states: proofs,
    differences,
    isCopy,
  };
}
