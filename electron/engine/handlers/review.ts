import type { Review, StateReview, Trouble } from "../../../shared/api/review.ts";
import type { StateId, Step } from "../../../shared/changes/change.ts";
import type { Effect } from "../../../shared/changes/outcome.ts";
import type { Plan } from "../../../shared/changes/plan.ts";
import { fail, toFailure } from "../../../shared/failure.ts";
import { identityFinder } from "../../../shared/reconcile/tracks.ts";
import { copiesInAny } from "../../../shared/secrets/copies.ts";
import { type Difference, itemsFor, tallyOf } from "../../../shared/view/differences.ts";
import { applyPlan, prepareSnapshots } from "../apply/apply.ts";
import { expectAccepted, exposuresIn } from "../apply/exposure.ts";
import { interruptedJournals } from "../apply/journal.ts";
import { type Proposal, planProposal, stateIn, storeNotices } from "../apply/proposal.ts";
import { codeFingerprint } from "../proof/code-fingerprint.ts";
import { isActive } from "../runs/run.ts";
import { cautionsFor } from "../session/cautions.ts";
import { addListing } from "../session/listings.ts";
import { consultCode } from "../session/planning.ts";
import { scanProject } from "../session/projects.ts";
import { propose } from "../session/proposals.ts";
import type { Session } from "../session/session.ts";
import { saveStaged } from "../session/staged-file.ts";
import { refresh } from "../session/states.ts";
import type { Handlers } from "./handlers.ts";

const SHOWING_MS = 300;

function troublesOf(steps: readonly Step[], { troubles }: Plan): Trouble[] {
  return steps.flatMap(({ label, changes }, step) => {
    const failures = changes.flatMap((change) => troubles.get(change) ?? []);
    const canKeep = failures.every(({ code }) => code === "changed");
    return failures.length > 0 ? [{ step, label, messages: failures.map(({ message }) => message), canKeep }] : [];
  });
}

/** A removal untracks nothing where another of the states ends up with the object, as after an interrupted move. */
function withTwins({ states }: Proposal, { effects, documents }: Plan): Effect[] {
  const finders = states.map(({ store: { id }, reading }) => ({
    state: id,
    find: identityFinder(documents.get(id) ?? reading.document),
  }));
  return effects.map((effect) => {
    if (effect.kind !== "removed") return effect;
    for (const { state, find } of finders) {
      const twin = state !== effect.before.state && find(effect.before);
      if (twin) return { ...effect, twin: { state, ...twin } };
    }
    return effect;
  });
}

function stateReview(proposal: Proposal, plan: Plan, differences: readonly Difference[], state: StateId): StateReview {
  const { label, store, reading } = stateIn(proposal, state);
  const next = plan.writes.findLast((write) => write.state === state)?.document.serial;
  // A backend may add more than one to the serial, so no number is promised for it.
  const now = reading.exists ? `serial ${reading.document.serial}` : "new state";
  return {
    state,
    label,
    location: store.location,
    serials: store.remote || proposal.removes || !reading.exists ? now : `${now} → ${next}`,
    tally: tallyOf(differences, state),
    items: itemsFor(differences, state, (id) => stateIn(proposal, id).label),
  };
}

function reviewOf(
  session: Session,
  proposal: Proposal,
  plan: Plan,
  isStaged: boolean,
  code: Awaited<ReturnType<typeof consultCode>>,
): Review {
  const differences = [...withTwins(proposal, plan), ...plan.outputEffects];
  const documents = [
    ...proposal.states.map(({ reading }) => reading.document),
    ...plan.documents.values(),
    ...(proposal.sources ?? []),
  ];
  const labelOf = (state: StateId): string => stateIn(proposal, state).label;
  return {
    id: addListing(session, differences, copiesInAny(documents)),
    title: proposal.title,
    action: proposal.action,
    mustType: proposal.mustType,
    states: [...plan.documents.keys()].map((state) => stateReview(proposal, plan, differences, state)),
    ...code,
    notices: [
      ...exposuresIn(proposal),
      ...storeNotices(proposal, plan),
      ...(proposal.notices ?? []),
      ...plan.notices,
      ...code.notices,
      ...cautionsFor(session, plan),
    ],
    droppedDependencies: plan.dropped.map(
      ({ state, dependant, dependency, reason }) =>
        `${dependant} in ${labelOf(state)} no longer depends on ${dependency}: ${reason === "cut" ? "they are in different states" : "that would be a cycle"}.`,
    ),
    troubles: isStaged ? troublesOf(session.staging.steps, plan) : [],
    faults: [
      ...plan.faults.map(({ state, message }) => `${labelOf(state)}: ${message}`),
      ...(isStaged ? [] : [...plan.troubles.values()].map(({ message }) => message)),
    ],
  };
}

async function catchUp(session: Session, { states }: Proposal, isCancelled: boolean): Promise<void> {
  session.interrupted = await interruptedJournals(session.vault).catch(() => session.interrupted);
  const slots = states.flatMap(({ store }) => session.slots.get(store.id) ?? []);
  // A backend that did not answer the Apply would not answer this either.
  const reads = Promise.all(slots.map((slot) => refresh(session, slot)));
  if (!isCancelled) await reads;
  session.applying = false;
  for (const project of session.projects.values()) void scanProject(session, project).catch(() => {});
}

export const reviewHandlers = {
  async review(session, subject) {
    if (session.applying) fail("refused", "Wait until the Apply has finished.");
    const { staging } = session;
    const proposal = await propose(session, subject);
    const plan = await planProposal(proposal, session.settings.readOnly);
    const isStaged = subject.kind === "staged";
    if (!isStaged) expectAccepted(exposuresIn(proposal), (exposure) => session.acceptedExposures.has(exposure));
    const code = isStaged ? await consultCode(session, plan) : { needsProof: false, movedCode: [], notices: [] };
    if (isStaged && staging !== session.staging) fail("changed", "The staged changes have changed. Review them again.");
    const review = reviewOf(session, proposal, plan, isStaged, code);
    session.review = { id: review.id, proposal, plan, isStaged, isProven: !review.needsProof };
    // After the review has been shown.
    setTimeout(
      () => session.review?.id === review.id && prepareSnapshots(session.vault, proposal, plan),
      SHOWING_MS,
    ).unref();
    return review;
  },

  acceptExposure: ({ acceptedExposures }, { text }) => void acceptedExposures.add(text),

  cancelApply: ({ review }) => review?.stop?.abort(),

  itemDiff: ({ listings }, { listing, item }) =>
    (listings.get(listing) ?? fail("not-found", "This list is out of date. Open it again.")).pair(item),

  /** Writes exactly the plan that was reviewed, once. */
  async apply(session, { review: id, typed, unproven }) {
    const planned = unproven ? undefined : session.review?.planned;
    if (planned && (await codeFingerprint(planned.roots)) !== planned.fingerprint)
      fail("changed", "The code has changed since the plan. Plan again.");
    const { review, staging } = session;
    if (review?.id !== id || session.applying) fail("changed", "This review is out of date.");
    const { proposal, plan, isStaged } = review;
    if (proposal.mustType !== undefined && typed !== proposal.mustType)
      fail("refused", `Type ${proposal.mustType} to confirm.`);

    if (!review.isProven && !unproven) fail("refused", "No plan has passed for these changes.");
    const running = proposal.states.find(({ store }) => isActive(session.slots.get(store.id)?.run));
    if (running) fail("refused", `Terraform is running on ${running.label}. Wait for it, or stop it.`);
    session.planning?.abort();

    // Once the journal holds the intent, the staged changes must not be offered again, even after a crash.
    const journalled = isStaged ? () => saveStaged(session, []) : undefined;
    let isSpent = true;
    review.stop = new AbortController();
    session.applying = true;
    try {
      return {
        lines: await applyPlan(session.vault, proposal, plan, {
          progressed: session.progressed,
          journalled,
          signal: review.stop.signal,
        }),
      };
    } catch (error) {
      isSpent = toFailure(error).code === "interrupted";
      throw error;
    } finally {
      if (isSpent) session.review = undefined;
      if (isSpent) session.acceptedExposures.clear();
      if (isSpent && proposal.sources) session.comparison = undefined;
      if (isStaged) session.staging = isSpent ? { steps: [], undone: [] } : staging;
      if (isStaged) await saveStaged(session, session.staging.steps);
      session.progressed({ message: "Reading the states again", done: 1, total: 1 });
      await catchUp(session, proposal, !isSpent && review.stop.signal.aborted);
      session.changed();
    }
  },
} satisfies Partial<Handlers>;
