import type { Change } from "../../../shared/changes/change.ts";
import { outermost } from "../../../shared/changes/destination.ts";
import { objectsIn } from "../../../shared/changes/draft.ts";
import { fail } from "../../../shared/failure.ts";
import { guardInstance } from "../../../shared/secrets/find.ts";
import { editBasis, restoreMasked } from "../../../shared/secrets/mask.ts";
import { providerOf, sameObject } from "../../../shared/state/content.ts";
import { parseInstance } from "../../../shared/state/instance.ts";
import { parseSource, registryFor } from "../../../shared/state/provider.ts";
import {
  addressOf,
  describeTargets,
  formatTarget,
  type InstanceTarget,
  objectTarget,
} from "../../../shared/state/target.ts";
import { instanceFault } from "../../../shared/state/validate.ts";
import { isDeparted } from "../../../shared/view/tree.ts";
import { slotOf } from "../session/session.ts";
import { copiesFor, findShownObject, shownDocument } from "../session/shown.ts";
import { setStaging, settleTrouble, stage } from "../session/staging.ts";
import type { Handlers } from "./handlers.ts";

export const editHandlers = {
  stageForget(session, { state, targets }) {
    const forgotten = outermost(targets);
    return stage(session, {
      label: `Forget ${describeTargets(forgotten)}`,
      changes: forgotten.map((target) => ({ kind: "forget", state, target })),
    });
  },

  stageTaint(session, { state, targets, tainted }) {
    const shown = { state, base: shownDocument(session, state), opened: new Map() };
    const instances = outermost(targets)
      .flatMap((target) => objectsIn(shown, target))
      .filter(
        ({ resource, instance }) => resource.mode === "managed" && !instance.deposed && instance.tainted !== tainted,
      )
      .map(
        ({ resource, instance }): InstanceTarget => ({ scope: "instance", ...addressOf(resource), key: instance.key }),
      );
    if (instances.length === 0) {
      fail(
        "refused",
        tainted
          ? "Nothing here can be tainted: it is tainted already, deposed, or a data source."
          : "Nothing here is tainted.",
      );
    }
    const changes = instances.map((target): Change => ({ kind: "taint", state, target, tainted }));
    return stage(session, { label: `${tainted ? "Taint" : "Untaint"} ${describeTargets(instances)}`, changes });
  },

  stageProvider(session, { state, from, to: typed }) {
    const to = parseSource(typed, registryFor(slotOf(session, state).site?.root.uses, [from]));
    if (to === from) fail("refused", "That is the same provider.");
    return stage(session, {
      label: `Replace provider ${from} with ${to}`,
      changes: [{ kind: "replace-provider", state, from, to }],
    });
  },

  stageEdit(session, { state, target: chosen, json: edited, basis }) {
    const { resource, instance, markOf } = findShownObject(session, state, chosen);
    const target = objectTarget(resource, instance);
    const name = formatTarget(target);
    if (isDeparted(markOf(instance))) fail("refused", `${name} is staged to leave this address.`);
    const guarded = guardInstance(instance, copiesFor(session, state));
    // The masks are numbered by the version that was opened, and would stand for other values in a newer one.
    if (basis !== editBasis(guarded))
      fail("changed", `${name} has changed since you opened it. Copy your edit, and open it again.`);

    const json = restoreMasked(edited, guarded);
    const result = parseInstance(json);
    if (result.key !== instance.key) fail("refused", 'To change "index_key", use Rename.');
    if (result.provider !== instance.provider) fail("refused", 'To change "provider", use Replace provider.');
    const fault = instanceFault(result);
    if (fault) fail("refused", `Terraform would refuse this: ${fault}.`);
    if (sameObject({ resource, instance }, { resource, instance: result }))
      fail("refused", "Nothing that Terraform reads has been changed.");
    return stage(session, {
      label: `Edit ${name}`,
      changes: [{ kind: "put", state, target, provider: providerOf({ resource, instance }), json }],
    });
  },

  cancelStaging({ stagingRequests }) {
    for (const stop of stagingRequests) stop.abort();
  },

  undo(session) {
    const { steps, undone } = session.staging;
    return setStaging(session, { steps: steps.slice(0, -1), undone: [...undone, ...steps.slice(-1)] });
  },

  redo(session) {
    const { steps, undone } = session.staging;
    return setStaging(session, { steps: [...steps, ...undone.slice(-1)], undone: undone.slice(0, -1) });
  },

  /** Redo brings them back, one by one. */
  discard(session) {
    const { steps, undone } = session.staging;
    return setStaging(session, { steps: [], undone: [...undone, ...steps.toReversed()] });
  },

  settleTrouble: (session, { step, keep }) => settleTrouble(session, step, keep),
} satisfies Partial<Handlers>;
