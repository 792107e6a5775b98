import { setImmediate, setTimeout } from "node:timers/promises";
import { FailureError, fail } from "../../shared/failure.ts";

/** Other requests get a turn this often, so that long work never holds up the window. */
const TURN_MS = 8;

/** A request takes many turns, one for each step on the disk, and most are over within this. */
const REQUEST_MS = 100;

let lastRequest = 0;

export function noteRequest(): void {
  lastRequest = performance.now();
}

/** The pause of work that nobody has asked for. */
export function giveWay(): Promise<void> {
  const remaining = lastRequest + REQUEST_MS - performance.now();
  return remaining > 0 ? setTimeout(remaining) : setImmediate();
}

/** The items of a generator that yields `undefined` wherever it may be paused. It ends early once it is not wanted. */
export async function* withPauses<T>(
  items: Iterable<T | undefined>,
  isWanted: () => boolean = () => true,
  pause: () => Promise<unknown> = setImmediate,
): AsyncGenerator<T> {
  let turnEnds = performance.now() + TURN_MS;
  for (const item of items) {
    if (item !== undefined) yield item;
    if (performance.now() < turnEnds) continue;
    await pause();
    if (!isWanted()) return;
    turnEnds = performance.now() + TURN_MS;
  }
}

/** Lets requests that are already waiting be read. A single turn may come before the loop looks for them. */
export const hearRequests = (): Promise<void> => setImmediate().then(() => setImmediate());

/** The result of a generator that yields wherever it may be paused. */
export async function finishWithPauses<T>(work: Generator<undefined, T>, isWanted: () => boolean): Promise<T> {
  function* result(): Generator<{ value: T } | undefined> {
    yield { value: yield* work };
  }
  for await (const { value } of withPauses(result(), isWanted)) return value;
  fail("cancelled", "It was cancelled.");
}

/** Not all that is waited for can be interrupted, but the user need not wait with it. */
export const untilAborted = <T>(work: Promise<T>, signal: AbortSignal): Promise<T> =>
  new Promise((resolve, reject) => {
    const cancel = (): void => reject(new FailureError({ code: "cancelled", message: "It was cancelled." }));
    if (signal.aborted) cancel();
    signal.addEventListener("abort", cancel);
    work.then(resolve, reject);
  });

/** Like `Promise.all`, but a failure waits for the rest, so that nothing is still writing when it is reported. */
export async function allToTheEnd<T extends readonly unknown[] | []>(work: T) {
  await Promise.allSettled(work);
  return Promise.all(work);
}
