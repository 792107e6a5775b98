// Reading that nobody is waiting for: a few at a time, counted, and cancellable.
import { setTimeout } from "node:timers/promises";
import pLimit from "p-limit";
import type { Loading } from "../../../shared/api/overview.ts";

export interface Background {
  /** Does nothing if work for the same `subject` is waiting or under way. */
  add(lane: "disk" | "network", subject: object, work: (signal: AbortSignal) => Promise<unknown>): void;
  cancel(): void;
  /** Of the network's lane. Files are read too quickly to be worth a count. */
  progress(): Loading | undefined;
}

/** A backend that hangs keeps its own work waiting, but gives up its place in the lane. */
const TURN_MS = 5000;

export function createBackground(changed: () => void): Background {
  const lanes = { disk: pLimit(3), network: pLimit(4) };
  const fresh = () => ({ stop: new AbortController(), subjects: new Set<object>(), done: 0, total: 0 });
  let batch = fresh();

  return {
    add(lane, subject, work) {
      const mine = batch;
      if (mine.subjects.has(subject)) return;
      mine.subjects.add(subject);
      const counts = Number(lane === "network");
      mine.total += counts;
      void lanes[lane](() => {
        if (mine.stop.signal.aborted) return;
        const finished = work(mine.stop.signal)
          .catch(() => {})
          .then(() => {
            mine.subjects.delete(subject);
            mine.done += counts;
            if (mine.done === mine.total) Object.assign(mine, { done: 0, total: 0 });
            changed();
          });
        return Promise.race([finished, setTimeout(TURN_MS, undefined, { ref: false })]);
      });
    },

    cancel() {
      batch.stop.abort();
      batch = fresh();
      changed();
    },

    progress: () => (batch.total > 0 ? { done: batch.done, total: batch.total } : undefined),
  };
}
