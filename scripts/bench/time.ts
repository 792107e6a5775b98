import { readFileSync } from "node:fs";

const RUNS = 5;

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

/** The median of five, or of fewer for what is so slow that noise matters less. */
export async function typically(time: () => Promise<number>): Promise<number> {
  const first = await time();
  const runs = first > 8000 ? 1 : first > 2500 ? 3 : RUNS;
  return median([first, ...(await repeat(time, runs - 1))]);
}

/** In bytes. Linux only, and 0 once the process has gone. */
export function peakMemory(pid: number | undefined): number {
  try {
    return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0) * 1024;
  } catch {
    return 0;
  }
}
