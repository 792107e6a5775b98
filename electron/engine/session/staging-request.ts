// A request to stage something can be given up until the moment at which it takes effect.
import { AsyncLocalStorage } from "node:async_hooks";
import { fail } from "../../../shared/failure.ts";
import { untilAborted } from "../pausing.ts";
import type { Session } from "./session.ts";

const request = new AsyncLocalStorage<AbortController>();

/** For work that starts from what is staged, which a step under way is about to change. */
export async function inTurn<T>(session: Session, work: () => Promise<T>): Promise<T> {
  while (session.stepUnderWay) await session.stepUnderWay;
  return work();
}

/** A cancelled request is answered at once. Its work may go on waiting for a backend, but gets no further. */
export function whileWanted<T>(session: Session, work: () => Promise<T>): Promise<T> {
  const stop = new AbortController();
  session.stagingRequests.add(stop);
  const answer = request.run(stop, () => inTurn(session, work));
  return untilAborted(answer, stop.signal).finally(() => session.stagingRequests.delete(stop));
}

export const isWanted = (): boolean => !request.getStore()?.signal.aborted;

/** From here on the request is carried through, and answered truthfully. */
export function commitRequest({ stagingRequests, progressed }: Session): void {
  if (!isWanted()) fail("cancelled", "It was cancelled.");
  const stop = request.getStore();
  // The window stops offering Cancel.
  if (stop && stagingRequests.delete(stop) && stagingRequests.size === 0)
    progressed({ message: "Saving the staged changes", done: 1, total: 1 });
}
