import { expect } from 'vitest';
import type { Metered } from './metered.ts';

/** Gives the result of `work`, during which the isolate must stay under `mostBytes`. */
export async function expectToFit<Result>(
  worker: Metered,
  mostBytes: number,
  what: string,
  work: () => Promise<Result>,
): Promise<Result> {
  let result: Result;
  const bytes = await worker.peakHeapBytes(async () => {
    result = await work();
  });
  if (process.env.SHOW_MEMORY) console.log(`${what}: ${Math.round(bytes / 1e6)} MB`);
  expect.soft(bytes, what).toBeLessThan(mostBytes);
  return result;
}
