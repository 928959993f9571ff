import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Measurement, measure } from './measure.ts';
import { METHOD, medianOf, type Result, report } from './report.ts';
import { skein } from './skein.ts';
import type { Benchmark, Scenario } from './types.ts';

async function runAll(scenario: Scenario, runs: number, workDir: string): Promise<Result[]> {
  const entries = [{ crawler: skein }, ...scenario.peers].map((entry) => ({ ...entry, taken: [] as Measurement[] }));
  for (const { crawler } of entries) crawler.prepare?.();
  const site = await scenario.serve(workDir);
  try {
    // They take turns, so that a busy spell on the machine does not fall on one of them.
    for (let round = 1; round <= runs; round++) {
      for (const { crawler, taken } of entries) {
        console.error(`${scenario.name}: ${crawler.name}, run ${round} of ${runs}`);
        taken.push(await measure(crawler, scenario, site, workDir));
      }
    }
  } finally {
    await site.stop();
  }
  return entries.map(({ taken, ...entry }) => ({ ...entry, ...medianOf(taken) }));
}

/** Skein and its peers, each crawling the same site. */
export function race(scenario: Scenario): Benchmark {
  return {
    name: scenario.name,
    method: METHOD,
    async run(runs) {
      const workDir = await mkdtemp(join(tmpdir(), 'skein-bench-'));
      const [ours, ...peers] = await runAll(scenario, runs, workDir).finally(() => rm(workDir, { recursive: true }));
      return report(scenario, ours as Result, peers);
    },
  };
}
