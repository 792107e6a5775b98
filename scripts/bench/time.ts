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
