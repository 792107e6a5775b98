import { setImmediate } from "node:timers/promises";
import { FailureError } from "../../shared/failure.ts";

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

/** Not all that is waited for can be interrupted, but the user need not wait with it. */
export const untilAborted = <T>(work: Promise<T>, signal: AbortSignal): Promise<T> =>
  new Promise((resolve, reject) => {
    const cancel = (): void => reject(new FailureError({ code: "cancelled", message: "It was cancelled." }));
    if (signal.aborted) cancel();
    signal.addEventListener("abort", cancel);
    work.then(resolve, reject);
  });
