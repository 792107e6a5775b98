// From changes to the exact documents to write. The review shows a plan, and Apply writes that same plan.
import type { StateDocument } from "../state/document.ts";
import { outputFault } from "../state/output-type.ts";
import { formatTarget, objectTarget } from "../state/target.ts";
import { documentFaults, instanceFault } from "../state/validate.ts";
import type { Change, StateId } from "./change.ts";
import { type DroppedDependency, followDependencies } from "./dependencies.ts";
import { noticesOf } from "./notices.ts";
import { type Outcome, outcomeOf } from "./outcome.ts";
import { type BaseOf, type Replay, replayChanges } from "./replay.ts";
import { orderWrites, type Write, type WriteOrder } from "./write-order.ts";

export interface Plan extends Outcome, WriteOrder {
  troubles: Replay["troubles"];
  dropped: DroppedDependency[];
  notices: string[];
  /** Any of these forbids the write. */
  faults: { state: StateId; message: string }[];
}

export interface PlanOptions {
  /** For a state that has none yet. */
  newLineage(): string;
  /** States to write even if no change alters them. */
  alsoWrite?: readonly StateId[];
  /** Keeps a replacement's own serial, as a pull must. */
  keepsSerial?: boolean;
}

function faultsOf({ documents, effects, outputEffects }: Outcome): Plan["faults"] {
  const faults = [...documents].flatMap(([state, document]) =>
    documentFaults(document).map((message) => ({ state, message })),
  );
  for (const { before, after } of effects) {
    // JSON that stays in its state, with only our own edits to it, is as valid as it was.
    const isNewHere = after && (after.state !== before?.state || after.instance.source !== before.instance.source);
    const fault = isNewHere && instanceFault(after.instance);
    if (fault)
      faults.push({
        state: after.state,
        message: `In ${formatTarget(objectTarget(after.resource, after.instance))}, ${fault}.`,
      });
  }
  for (const { state, name, after } of outputEffects) {
    const fault = after && outputFault(after);
    if (fault) faults.push({ state, message: `In output.${name}, ${fault}.` });
  }
  return faults;
}

function stamp(writes: readonly Write[], baseOf: BaseOf, { newLineage }: PlanOptions): Write[] {
  const latest = new Map<StateId, StateDocument>();
  const knownVersion = writes.find(({ document }) => document.terraformVersion)?.document.terraformVersion ?? "";
  return writes.map(({ state, document }) => {
    const previous = latest.get(state) ?? baseOf(state);
    const stamped = {
      ...document,
      serial: Math.max(previous.serial + 1, document.serial),
      lineage: document.lineage || previous.lineage || newLineage(),
      terraformVersion: document.terraformVersion || knownVersion,
    };
    latest.set(state, stamped);
    return { state, document: stamped };
  });
}

export function planChanges(baseOf: BaseOf, changes: readonly Change[], options: PlanOptions): Plan {
  const replay = replayChanges(baseOf, changes);
  const dropped = changes.some(({ kind }) => kind === "move") ? followDependencies(replay) : [];
  const outcome = outcomeOf(replay);
  for (const state of options.alsoWrite ?? [])
    if (!outcome.documents.has(state)) outcome.documents.set(state, baseOf(state));
  const { writes, trails } = orderWrites(outcome);
  return {
    ...outcome,
    writes: options.keepsSerial ? writes : stamp(writes, baseOf, options),
    trails,
    troubles: replay.troubles,
    dropped,
    notices: noticesOf(outcome.effects),
    faults: faultsOf(outcome),
  };
}
