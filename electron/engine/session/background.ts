// Reading that nobody is waiting for, a few at a time. What asks a backend is counted, and can be cancelled.
import { setTimeout } from "node:timers/promises";
import pLimit from "p-limit";
import type { Loading } from "../../../shared/api/overview.ts";

export interface Background {
  /**
   * Does nothing if work for the same `subject` is waiting or under way. Work that is cancelled before its turn is
   * still called, with an aborted signal, so that it ends as all cancelled work does.
   */
  add(lane: "disk" | "network", subject: object, work: (signal: AbortSignal) => Promise<unknown>): void;
  cancel(): void;
  progress(): Loading | undefined;
}

/** A backend that hangs keeps its own work waiting, but gives up its place in the lane. */
const TURN_MS = 5000;

const newBatch = () => ({ stop: new AbortController(), subjects: new Set<object>(), done: 0 });

export function createBackground(changed: () => void): Background {
  const limits = { disk: pLimit(3), network: pLimit(4) };
  const batches = { disk: newBatch(), network: newBatch() };

  return {
    add(lane, subject, work) {
      const batch = batches[lane];
      if (batch.subjects.has(subject)) return;
      batch.subjects.add(subject);
      void limits[lane](() => {
        const finished = work(batch.stop.signal)
          .catch(() => {})
          .then(() => {
            batch.subjects.delete(subject);
            batch.done = batch.subjects.size > 0 ? batch.done + 1 : 0;
            changed();
          });
        return Promise.race([finished, setTimeout(TURN_MS, undefined, { ref: false })]);
      });
    },

    cancel() {
      batches.network.stop.abort();
      batches.network = newBatch();
      changed();
    },

    progress() {
      const { subjects, done } = batches.network;
      return subjects.size > 0 ? { done, total: done + subjects.size } : undefined;
    },
  };
}
