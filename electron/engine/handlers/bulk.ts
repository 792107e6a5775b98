import type { BulkMove, MoveRequest } from "../../../shared/api/requests.ts";
import { type Change, type StateId, statesOf } from "../../../shared/changes/change.ts";
import { describeChange } from "../../../shared/changes/describe.ts";
import { matchPattern } from "../../../shared/changes/pattern.ts";
import { possibleKeys } from "../../../shared/changes/rekey.ts";
import { attempt } from "../../../shared/changes/replay.ts";
import { fail } from "../../../shared/failure.ts";
import { formatInstance, formatResource } from "../../../shared/state/address.ts";
import { type Resource, resourcesByAddress } from "../../../shared/state/document.ts";
import { addressOf, formatTarget, type Target, targetId } from "../../../shared/state/target.ts";
import type { Session } from "../session/session.ts";
import { copiesFor, shownDocument } from "../session/shown.ts";
import { repeatable } from "../session/siblings.ts";
import { replaySteps, stage } from "../session/staging.ts";
import { loadedState } from "../session/states.ts";
import type { Handlers } from "./handlers.ts";
import { moveHandlers } from "./moves.ts";

/** Enough to tell which attributes the instances share. */
const SAMPLED = 200;

function resourceAt(session: Session, state: StateId, target: Target): Resource {
  const found =
    target.scope !== "module" &&
    resourcesByAddress(shownDocument(session, state).resources).get(formatResource(target));
  return found || fail("not-found", `${formatTarget(target)} is not a resource of this state.`);
}

function asMoveRequest(session: Session, bulk: BulkMove): MoveRequest {
  const { state } = bulk;
  const rekeyed = (resource: Resource, attribute: string) =>
    resource.instances
      .filter(({ deposed }) => !deposed)
      .map((instance) => {
        const target: Target = { scope: "instance", ...addressOf(resource), key: instance.key };
        const key =
          possibleKeys(instance, copiesFor(session, state)).get(attribute) ??
          fail("refused", `${formatTarget(target)} has no ${attribute} that could be a key.`);
        return { target, to: formatInstance({ ...resource, key }) };
      });
  const matches =
    bulk.kind === "pattern"
      ? matchPattern(shownDocument(session, state).resources, bulk.from, bulk.to)
      : rekeyed(resourceAt(session, state, bulk.target), bulk.attribute);
  if (matches.length === 0) fail("not-found", "Nothing matches.");
  const addresses = Object.fromEntries(matches.map(({ target, to }) => [targetId(target), to]));
  return {
    state,
    toState: bulk.kind === "pattern" ? bulk.toState : state,
    targets: matches.map(({ target }) => target),
    addresses,
  };
}

export const bulkHandlers = {
  previewBulk: (session, bulk) => moveHandlers.previewMove(session, asMoveRequest(session, bulk)),

  stageBulk: (session, bulk) => moveHandlers.stageMove(session, asMoveRequest(session, bulk)),

  /** Those that differ for every instance come first. */
  keyAttributes(session, { state, target }) {
    const sample = resourceAt(session, state, target)
      .instances.filter(({ deposed }) => !deposed)
      .slice(0, SAMPLED);
    const keys = sample.map((instance) => possibleKeys(instance, copiesFor(session, state)));
    const rank = (path: string): number =>
      new Set(keys.map((each) => each.get(path))).size < keys.length ? 2 : /^(id|arn)$/.test(path) ? 1 : 0;
    return [...(keys[0]?.keys() ?? [])]
      .filter((path) => keys.every((each) => each.has(path)))
      .sort((a, b) => rank(a) - rank(b));
  },

  otherWorkspaces: (session) => [...repeatable(session).keys()],

  async repeatChanges(session, { workspaces }) {
    const offered = repeatable(session);
    const skipped: string[] = [];
    for (const workspace of workspaces) {
      const twins =
        offered.get(workspace) ??
        fail("refused", `Not every root in the changeset has a workspace named ${workspace} that lacks these changes.`);
      await Promise.all(statesOf(twins).map((state) => loadedState(session, state)));
      const replay = replaySteps(session);
      const changes = twins.flatMap((change): Change[] => {
        const problem =
          change.kind === "put" || change.kind === "put-output" || change.kind === "mend"
            ? "it holds one workspace's values."
            : attempt(replay, change)?.message;
        if (problem) skipped.push(`In ${workspace}, ${describeChange(change)} is skipped: ${problem}`);
        return problem ? [] : [change];
      });
      if (changes.length > 0) await stage(session, { label: `Repeat the changes in ${workspace}`, changes });
    }
    return { skipped };
  },
} satisfies Partial<Handlers>;
