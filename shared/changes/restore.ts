import { diffObjects, diffOutputs } from "../reconcile/diff.ts";
import { expectNoPastRivals } from "../reconcile/rivals.ts";
import { addressOfObject, identityFinder } from "../reconcile/tracks.ts";
import type { Content } from "../state/document.ts";
import { formatTarget } from "../state/target.ts";
import type { Change, StateId } from "./change.ts";
import { putChange, putOutputChange } from "./put-change.ts";

/** Makes the whole state, or only some addresses, as they were in `past`. */
export function restoreChanges(
  state: StateId,
  current: Content,
  past: Content,
  only: ReadonlySet<string> | undefined,
): Change[] {
  expectNoPastRivals("That version", past, only);
  const differences = new Map(
    diffObjects(current, past).map((difference) => [formatTarget(difference.target), difference]),
  );
  const chosen = new Set(only ?? differences.keys());
  // An object renamed since goes back to its old address whole, rather than being tracked twice or not at all.
  const [inCurrent, inPast] = [identityFinder(current), identityFinder(past)];
  for (const address of only ? chosen : []) {
    const { before, after } = differences.get(address) ?? {};
    for (const twin of [inCurrent(after), inPast(before)]) if (twin) chosen.add(addressOfObject(twin));
  }
  return [
    ...[...differences]
      .filter(([address]) => chosen.has(address))
      .map(([, { target, after }]) => putChange(state, target, after)),
    ...diffOutputs(current, past)
      .filter(({ name }) => !only || only.has(`output.${name}`))
      .map(({ name, after }) => putOutputChange(state, name, after)),
  ];
}
