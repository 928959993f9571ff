// npm run bench -- [SCENARIO...] [--runs N]
import { mkdtemp, rm } from 'node:fs/promises';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { type Measurement, measure } from './measure.ts';
import { METHOD, medianOf, type Result, report } from './report.ts';
import { pythonDocs } from './scenarios/python-docs.ts';
import { skein } from './skein.ts';
import type { Scenario } from './types.ts';

const SCENARIOS = [pythonDocs];

function readArguments(): { scenarios: Scenario[]; runs: number } {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: { runs: { type: 'string' } } });
  const runs = Number(values.runs ?? 3);
  if (!Number.isInteger(runs) || runs < 1) throw new Error(`--runs takes a whole number from 1, not "${values.runs}"`);
  const picked = positionals.flatMap((word) => {
    const matches = SCENARIOS.filter(({ name }) => name.includes(word));
    if (matches.length > 0) return matches;
    throw new Error(`No scenario matches "${word}". There are: ${SCENARIOS.map(({ name }) => name).join(', ')}`);
  });
  return { scenarios: picked.length > 0 ? [...new Set(picked)] : SCENARIOS, runs };
}

async function run(scenario: Scenario, runs: number, workDir: string): Promise<Result[]> {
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

async function main(): Promise<void> {
  const { scenarios, runs } = readArguments();
  for (const scenario of scenarios) {
    const workDir = await mkdtemp(join(tmpdir(), 'skein-bench-'));
    const [ours, ...peers] = await run(scenario, runs, workDir).finally(() => rm(workDir, { recursive: true }));
    const { text, isOnTarget } = report(scenario, ours as Result, peers);
    console.log(`\n${text}\n`);
    if (!isOnTarget) process.exitCode = 1;
  }
  console.log(METHOD);
  const machine = `${availableParallelism()} cores (${cpus()[0]?.model}), Node ${process.versions.node}`;
  console.log(`${runs === 1 ? 'One run' : `Medians of ${runs} runs`} on ${machine}.`);
}

await main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
