// The CLI waits for a silent backend for ever, and an Apply that waited with it would keep its files locked.
import { FailureError } from "../../../shared/failure.ts";

export const LEAST_PATIENCE_MS = 5 * 60_000;
const SLOWEST_BYTES_PER_MS = 250;

export function withDeadline<T>(location: string, size: number, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const patience = LEAST_PATIENCE_MS + size / SLOWEST_BYTES_PER_MS;
  const giveUp = new AbortController();
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      const message = `${location} did not answer within ${Math.round(patience / 60_000)} minutes.`;
      reject(new FailureError({ code: "unreachable", message }));
      giveUp.abort();
    }, patience);
    work(giveUp.signal)
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}
