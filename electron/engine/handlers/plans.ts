import type { Change } from "../../../shared/changes/change.ts";
import { FailureError, fail } from "../../../shared/failure.ts";
import { pairPlans } from "../../../shared/plan/pairing.ts";
import { addressOfObject, identityFinder } from "../../../shared/reconcile/tracks.ts";
import { maskedFailure } from "../../../shared/secrets/log.ts";
import { quotesSecretOf } from "../../../shared/secrets/quoted.ts";
import { parseAddress } from "../../../shared/state/address.ts";
import { describeTargets, formatTarget } from "../../../shared/state/target.ts";
import { codeFingerprint } from "../proof/code-fingerprint.ts";
import { importObject } from "../proof/import-object.ts";
import { withMirror } from "../proof/mirror.ts";
import { prove } from "../proof/prove.ts";
import { addListing } from "../session/listings.ts";
import { startPlanning } from "../session/planning.ts";
import { slotOf } from "../session/session.ts";
import { sharedCode } from "../session/shared-code.ts";
import { copiesFor, shownDocument } from "../session/shown.ts";
import { withoutSiblings } from "../session/siblings.ts";
import { expectChangeable, stage } from "../session/staging.ts";
import { freshState, load } from "../session/states.ts";
import type { Handlers } from "./handlers.ts";

export const planHandlers = {
  async prove(session, { review: id }) {
    const { review } = session;
    if (review?.id !== id) fail("changed", "This review is out of date.");
    review.isProven = false;
    // Trust or settings may have changed since the review opened.
    const states = review.proposal.states.map((state) => ({ ...state, site: session.slots.get(state.store.id)?.site }));
    const options = startPlanning(session);
    const roots = states.flatMap(({ site }) => site?.root ?? []);
    const fingerprint = await codeFingerprint(roots);
    const { differences, isCopy, ...proof } = await prove(states, review.plan, options);
    review.isProven = proof.passed;
    review.planned = { roots, fingerprint };
    return {
      id: addListing(session, differences, isCopy),
      ...proof,
      sharedCode: await sharedCode(session, review.plan),
    };
  },

  stopPlanning: (session) => session.planning?.abort(),

  async suggestMoves(session, { states }) {
    const options = {
      ...startPlanning(session),
      neighbours: states.flatMap((id) => slotOf(session, id).site?.root ?? []),
    };
    const plans = states.map(async (id) => {
      const { site, label } = await freshState(session, id);
      const planning = withMirror(
        site ?? fail("refused", `${label} belongs to no root, so it has no code to plan.`),
        options,
        (mirror) => mirror.plan(shownDocument(session, id)),
      );
      const { changes } = await planning.catch((error) => {
        const tests = [copiesFor(session, id), quotesSecretOf([shownDocument(session, id)])];
        const failure = maskedFailure(error, (text) => tests.some((isSecret) => isSecret(text)));
        throw new FailureError({ ...failure, state: id, message: `${label}: ${failure.message}` });
      });
      return [id, changes] as const;
    });
    const planned = await Promise.all(plans);
    // Workspaces of one root plan alike, so together they would be nothing but equals.
    return withoutSiblings(session, states).flatMap((group) =>
      pairPlans(new Map(planned.filter(([id]) => group.includes(id)))),
    );
  },

  stagePairs(session, { pairs }) {
    const changes = pairs.map(({ state, toState, target, address }): Change => {
      if (target.scope === "object") fail("refused", "A deposed object moves only with its instance.");
      return { kind: "move", state, toState, target, to: parseAddress(address) };
    });
    return stage(session, {
      label: `Move ${describeTargets(pairs.map(({ target }) => target))} to match the code`,
      changes,
    });
  },

  async stageImport(session, request) {
    const state = await freshState(session, request.state);
    expectChangeable(session, [request.state]);
    const { change, object } = await importObject(
      state,
      shownDocument(session, request.state),
      request,
      startPlanning(session),
    );
    const alsoIn: string[] = [];
    for (const [id, slot] of session.slots) {
      if (!slot.store.remote) await load(session, slot);
      const twin = slot.reading && identityFinder(shownDocument(session, id))(object);
      if (twin) alsoIn.push(`${slotOf(session, id).label}, as ${addressOfObject(twin)}`);
    }
    await stage(session, { label: `Import ${formatTarget(change.target)}`, changes: [change] });
    return { target: { ...change.target, scope: "instance" }, alsoIn };
  },
} satisfies Partial<Handlers>;
