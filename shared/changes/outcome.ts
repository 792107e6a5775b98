// What a replay amounts to: the resulting documents, and what became of each object.
import { skipValue } from "../json/scanner.ts";
import type { Slice } from "../json/slice.ts";
import { decode } from "../json/text.ts";
import { findMember } from "../json/walk.ts";
import { diffObjects, diffOutputs, objectFinder } from "../reconcile/diff.ts";
import { areTwoObjects, identityOf, providerOf, type StateObject, sameObject, sameProvider } from "../state/content.ts";
import { type Instance, resourcesByAddress, type StateDocument } from "../state/document.ts";
import { objectTarget } from "../state/target.ts";
import type { StateId } from "./change.ts";
import { finishDraft, type Located } from "./draft.ts";
import type { Replay } from "./replay.ts";

export type Effect =
  | { kind: "added"; before?: undefined; after: Located; formerProvider?: string }
  | {
      kind: "removed";
      before: Located;
      after?: undefined;
      formerProvider?: undefined;
      isRepeat?: boolean;
      twin?: Located;
    }
  | { kind: "changed" | "moved"; before: Located; after: Located; formerProvider?: string };

export interface OutputEffect {
  state: StateId;
  name: string;
  before: Slice | undefined;
  after: Slice | undefined;
}

export interface Outcome {
  /** Of the states that end up different. */
  documents: Map<StateId, StateDocument>;
  effects: Effect[];
  outputEffects: OutputEffect[];
}

const samePlace = (a: Located, b: Located): boolean =>
  a.state === b.state && a.resource.address === b.resource.address && a.instance.key === b.instance.key;

/** A comparison ignores this, but a repair may change nothing else. */
function identityVersion({ instance: { source, start } }: Located): string {
  const at = findMember(source.bytes, start, "identity_schema_version");
  return at === -1 ? "0" : decode(source.bytes, at, skipValue(source.bytes, at));
}

/** Dependencies are rewritten only where they differ, which spares comparing what may be most of a state. */
const isUnchanged = (before: Located, after: Located): boolean =>
  !("dependencies" in (after.instance.edits ?? {})) &&
  sameObject(before, after) &&
  (before.instance === after.instance || identityVersion(before) === identityVersion(after));

export function effectsOfReplacing(state: StateId, base: StateDocument, replacement: StateDocument): Effect[] {
  const located = ({ resource, instance }: StateObject): Located => ({ state, resource, instance });
  return diffObjects(base, replacement).map(({ before, after }): Effect => {
    if (before && after) return { kind: "changed", before: located(before), after: located(after) };
    if (before) return { kind: "removed", before: located(before) };
    return { kind: "added", after: located(after as StateObject) };
  });
}

/** A merge, restore or revert moves an object by removing and adding it. It is shown as the move that it is. */
function joinIntoMoves(effects: Effect[]): Effect[] {
  if (!["added", "removed"].every((wanted) => effects.some(({ kind }) => kind === wanted))) return effects;
  const alike = new Map<string | undefined, Effect[]>();
  for (const effect of effects) {
    if (effect.kind === "added" || effect.kind === "removed")
      alike.getOrInsertComputed(identityOf(effect.before ?? effect.after), () => []).push(effect);
  }
  const joined = new Map<Effect, Effect[]>();
  for (const [identity, pair] of alike) {
    const [removal, addition] = [pair.find(({ before }) => before), pair.find(({ after }) => after)];
    if (!identity || pair.length !== 2 || !removal?.before || !addition?.after) continue;
    const [{ before }, { after, formerProvider }] = [removal, addition];
    if (areTwoObjects(before, after) || !sameProvider(providerOf(before), providerOf(after))) continue;
    joined.set(removal, []).set(addition, [
      {
        kind: samePlace(before, after) && before.instance.deposed === after.instance.deposed ? "changed" : "moved",
        before,
        after,
        formerProvider,
      },
    ]);
  }
  return effects.flatMap((effect) => joined.get(effect) ?? [effect]);
}

export function outcomeOf({ drafts }: Replay): Outcome {
  const documents = new Map<StateId, StateDocument>();
  const altered = new Set<StateId>();
  const survivors = new Set<Instance>();
  let effects: Effect[] = [];

  for (const draft of drafts.values()) {
    const { state, base, replacement } = draft;
    if (replacement) {
      documents.set(state, replacement);
      altered.add(state);
      effects = effects.concat(effectsOfReplacing(state, base, replacement));
      continue;
    }
    const { document, finished } = finishDraft(draft);
    documents.set(state, document);
    // Resources without instances come and go without any effect on an object.
    if (draft.header || document.resources.length !== base.resources.length) altered.add(state);
    for (const { resource, objects } of finished) {
      if (objects.length === 0 && resource !== resourcesByAddress(base.resources).get(resource.address))
        altered.add(state);
      for (const { instance, origin: before, formerProvider } of objects) {
        const after = { state, resource, instance };
        if (before) survivors.add(before.instance);
        if (!before) effects.push({ kind: "added", after, formerProvider });
        else if (!samePlace(before, after)) effects.push({ kind: "moved", before, after, formerProvider });
        else if (!isUnchanged(before, after)) effects.push({ kind: "changed", before, after, formerProvider });
      }
    }
  }

  const outputEffects: OutputEffect[] = [];
  for (const { state, base, opened } of drafts.values()) {
    for (const address of opened.keys()) {
      const resource = resourcesByAddress(base.resources).get(address);
      for (const instance of resource?.instances ?? []) {
        if (resource && !survivors.has(instance))
          effects.push({
            kind: "removed",
            before: { state, resource, instance },
            isRepeat: sameObject(
              { resource, instance },
              objectFinder(documents.get(state) ?? base)(objectTarget(resource, instance)),
            ),
          });
      }
    }
    for (const difference of diffOutputs(base, documents.get(state) ?? base))
      outputEffects.push({ state, ...difference });
  }

  for (const { before, after } of effects) for (const side of [before, after]) if (side) altered.add(side.state);
  for (const { state } of outputEffects) altered.add(state);
  return {
    documents: new Map([...documents].filter(([state]) => altered.has(state))),
    effects: joinIntoMoves(effects),
    outputEffects,
  };
}
