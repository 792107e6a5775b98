import { readFileSync } from "node:fs";

const RUNS = 3;

export const percentile = (values: readonly number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] as number;

export const median = (values: readonly number[]): number => percentile(values, 0.5);

export async function repeat<T>(run: () => Promise<T>, runs = RUNS): Promise<T[]> {
  const results: T[] = [];
  while (results.length < runs) results.push(await run());
  return results;
}

export async function timed(run: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await run();
  return performance.now() - start;
}

const LONG_MS = 8000;

/** The median of three, or the one time of something so slow that noise does not matter. */
export async function typically(time: () => Promise<number>): Promise<number> {
  const first = await time();
  return first > LONG_MS ? first : median([first, ...(await repeat(time, RUNS - 1))]);
}

/** In bytes. Linux only, and 0 once the process has gone. */
export function peakMemory(pid: number | undefined): number {
  try {
    return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0) * 1024;
  } catch {
    return 0;
  }
}
