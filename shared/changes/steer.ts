// Takes states to one end of a past Apply, object by object, and leaves alone what anyone has changed since.
// Finishing an interrupted Apply, rolling it back and reverting a complete one are all this.
import { getOrCreate } from "../memo.ts";
import { diffObjects, diffOutputs, objectFinder } from "../reconcile/diff.ts";
import { sameObject, sameOutput } from "../state/content.ts";
import type { StateDocument } from "../state/document.ts";
import { formatTarget } from "../state/target.ts";
import type { Change, StateId } from "./change.ts";
import { putChange, putOutputChange } from "./put-change.ts";
import type { Spot } from "./write-order.ts";

export interface Course {
  state: StateId;
  /** Every version that the Apply knew, from before it to after it. */
  versions: readonly StateDocument[];
  current: StateDocument;
}

export interface Steering {
  changes: Change[];
  /** Left as they are, because they, or the other end of their move, have changed since. */
  leftAlone: { state: StateId; address: string }[];
}

const spotId = ({ state, target }: Spot): string => `${state}\n${formatTarget(target)}`;

function spreadAlongTrails(held: Set<string>, trails: readonly Spot[][]): void {
  const neighbours = new Map<string, string[][]>();
  for (const trail of trails.map((spots) => spots.map(spotId))) {
    for (const id of trail) getOrCreate(neighbours, id, () => []).push(trail);
  }
  for (const id of held) for (const other of neighbours.get(id)?.flat() ?? []) held.add(other);
}

export function steer(courses: readonly Course[], trails: readonly Spot[][], end: "before" | "after"): Steering {
  const held = new Set<string>();
  const wanted = new Map<string, { spot: Spot; change: Change }>();
  const steering: Steering = { changes: [], leftAlone: [] };

  for (const { state, versions, current } of courses) {
    const goal = versions.at(end === "before" ? 0 : -1) as StateDocument;
    const inVersions = versions.map(objectFinder);
    const inGoal = objectFinder(goal);
    const inCurrent = objectFinder(current);
    for (const { target } of versions.flatMap((version) => (version === goal ? [] : diffObjects(version, goal)))) {
      const spot = { state, target };
      const now = inCurrent(target);
      if (!inVersions.some((find) => sameObject(find(target), now))) held.add(spotId(spot));
      if (!sameObject(now, inGoal(target)))
        wanted.set(spotId(spot), { spot, change: putChange(state, target, inGoal(target)) });
    }
    for (const { name } of diffOutputs(versions[0] as StateDocument, versions.at(-1) as StateDocument)) {
      const now = current.outputs.get(name);
      if (sameOutput(now, goal.outputs.get(name))) continue;
      const isOurs = versions.some(({ outputs }) => sameOutput(outputs.get(name), now));
      if (isOurs) steering.changes.push(putOutputChange(state, name, goal.outputs.get(name)));
      else steering.leftAlone.push({ state, address: `output.${name}` });
    }
  }

  spreadAlongTrails(held, trails);
  for (const [id, { spot, change }] of wanted) {
    if (held.has(id)) steering.leftAlone.push({ state: spot.state, address: formatTarget(spot.target) });
    else steering.changes.push(change);
  }
  return steering;
}
