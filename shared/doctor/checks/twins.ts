// One real object tracked twice. Types are compared only with themselves, so a bucket and its policy never count.
import type { StateId } from "../../changes/change.ts";
import { sameJson } from "../../json/equal.ts";
import { addressOfObject } from "../../reconcile/tracks.ts";
import { areTwoObjects, identitiesOf, identityOf, providerOf, type StateObject } from "../../state/content.ts";
import type { Content } from "../../state/document.ts";
import { stringAttribute } from "../../state/instance.ts";
import { rowTarget } from "../../view/rows.ts";
import { type Problem, staging } from "../problem.ts";

/** Their IDs are their values, or hashes of them, and nothing real is shared. */
const LOGICAL = /^(random|local|time|tls|null|template|archive)_/;
/** An ID that no other account, region or parent could also have. */
const UNIQUE_ANYWHERE = /arn:|\/subscriptions\/|projects\/|[0-9a-f]{8}-[0-9a-f]{4}-|[ \w]-[0-9a-f]{17}\b/i;

/** Thousands of objects can share a meaningless ID, so each is compared only with the latest few. */
const MOST_COMPARED = 8;

export interface Holder {
  state: StateId;
  label: string;
  content: Content;
  lineage: string;
  /** Where a root keeps it. A loose file has none. */
  location?: string;
}

type Held = StateObject & { holder: Holder };

/** An account's settings take the account's ID, which then tells nothing about the object. */
const isNamedForAccount = (object: StateObject): boolean =>
  Boolean(identityOf(object)?.endsWith(` ${stringAttribute(object.instance, "account_id")}`));

function areOne(a: Held, b: Held): boolean {
  if (areTwoObjects(a, b) || (a.holder === b.holder && addressOfObject(a) === addressOfObject(b))) return false;
  if (isNamedForAccount(a) || isNamedForAccount(b)) return false;
  if (UNIQUE_ANYWHERE.test(identitiesOf(a).join(" "))) return true;
  const [left, right] = [a.instance, b.instance];
  return (
    a.holder === b.holder &&
    providerOf(a) === providerOf(b) &&
    sameJson(left.source.bytes, left.attributesAt, right.source.bytes, right.attributesAt)
  );
}

function problemFor(own: Held, other: Held): Problem {
  const isHere = own.holder === other.holder;
  const forget = ({ resource, instance }: StateObject) =>
    staging(`Forget ${addressOfObject({ resource, instance })}`, () => [
      { kind: "forget", target: rowTarget(resource, instance) },
    ]);
  return {
    kind: "tracked-twice",
    severity: "warning",
    title: `${addressOfObject(own)} is also tracked as ${addressOfObject(other)}${isHere ? "" : ` in ${other.holder.label}`}`,
    detail:
      "When either leaves the code, a run destroys the object that the other still tracks. Forget the one that the code should not have.",
    target: rowTarget(own.resource, own.instance),
    repairs: isHere ? [forget(own), forget(other)] : [forget(own)],
  };
}

/** A pulled file is a mere copy. Two roots that were split by copying share a lineage too, but each can destroy. */
const areCopies = (a: Holder, b: Holder): boolean =>
  a !== b && a.lineage === b.lineage && (!a.location || !b.location || a.location === b.location);

/** Yields `undefined` to allow a pause. */
export function* twinProblems(holders: readonly Holder[]): Generator<[StateId, Problem] | undefined> {
  const seen = new Map<string, Held[]>();
  const reported = new Set<Held>();
  for (const holder of holders) {
    for (const resource of holder.content.resources) {
      for (const instance of LOGICAL.test(resource.type) ? [] : resource.instances) {
        const object = { resource, instance, holder };
        const identity = instance.deposed ? undefined : identityOf(object);
        if (!identity) continue;
        const alike = seen.get(identity);
        const twin = alike?.find((other) => !areCopies(other.holder, holder) && areOne(other, object));
        seen.set(identity, alike ? [...alike.slice(1 - MOST_COMPARED), object] : [object]);
        // However many states share an object, each hears of it once.
        if (twin && (twin.holder === holder || !reported.has(twin)))
          yield [twin.holder.state, problemFor(twin, object)];
        if (twin) reported.add(twin).add(object);
        if (twin && twin.holder !== holder) yield [holder.state, problemFor(object, twin)];
        yield undefined;
      }
    }
  }
}
