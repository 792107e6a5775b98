import { setImmediate } from "node:timers/promises";

/** Other requests get a turn this often, so that long work never holds up the window. */
const TURN_MS = 8;

/** The items of a generator that yields `undefined` wherever it may be paused. It ends early once it is not wanted. */
export async function* withPauses<T>(
  items: Iterable<T | undefined>,
  isWanted: () => boolean = () => true,
): AsyncGenerator<T> {
  let turnEnds = performance.now() + TURN_MS;
  for (const item of items) {
    if (item !== undefined) yield item;
    if (performance.now() < turnEnds) continue;
    await setImmediate();
    if (!isWanted()) return;
    turnEnds = performance.now() + TURN_MS;
  }
}
