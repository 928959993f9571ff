import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Measurement, measure, WrongPagesError } from './measure.ts';
import { againstPeer, figures, METHOD, medianOf, verdicts } from './report.ts';
import { skein } from './skein.ts';
import type { Benchmark, Check, Crawler, Scenario, Site } from './types.ts';

const PEER_TRIES = 3;

interface Entry {
  crawler: Crawler;
  scenario: Scenario;
}

/** Serves a scenario's site from a folder of its own for as long as `stack` lives. */
export async function openSite(scenario: Scenario, stack: AsyncDisposableStack): Promise<[Site, string]> {
  const workDir = await mkdtemp(join(tmpdir(), 'skein-bench-'));
  stack.defer(() => rm(workDir, { recursive: true }));
  return [stack.adopt(await scenario.serve(workDir), (site) => site.stop()), workDir];
}

/** spider-rs drops pages now and then, which should not cost the other runs. Skein gets no second try. */
async function measureWhole(entry: Entry, site: [Site, string], tries = PEER_TRIES): Promise<Measurement> {
  try {
    return await measure(entry.crawler, entry.scenario, ...site);
  } catch (error) {
    if (!(error instanceof WrongPagesError) || entry.crawler === skein || tries === 1) throw error;
    console.error(`${error.message.trim()}\nThat run does not count, and is repeated.`);
    return measureWhole(entry, site, tries - 1);
  }
}

async function runAll(entries: Entry[], runs: number): Promise<Measurement[]> {
  for (const { crawler } of entries) crawler.prepare?.();
  await using stack = new AsyncDisposableStack();
  const sites = new Map<Scenario, [Site, string]>();
  const taken = entries.map((): Measurement[] => []);
  // They take turns, so that a busy spell on the machine does not fall on one of them.
  for (let round = 1; round <= runs; round++) {
    for (const [index, { crawler, scenario }] of entries.entries()) {
      const site = sites.get(scenario) ?? (await openSite(scenario, stack));
      sites.set(scenario, site);
      console.error(`${scenario.name}: ${crawler.name}, run ${round} of ${runs}`);
      taken[index]?.push(await measureWhole({ crawler, scenario }, site));
    }
  }
  return taken.map(medianOf);
}

/** Skein and its peers, each crawling the same site. */
export function race(scenario: Scenario): Benchmark {
  return {
    name: scenario.name,
    method: METHOD,
    async run(runs, isAlone) {
      const peers = isAlone ? [] : scenario.peers;
      const crawlers = [skein, ...peers.map(({ crawler }) => crawler)];
      const entries = crawlers.map((crawler) => ({ crawler, scenario }));
      const results = await runAll(entries, runs);
      const [ours, ...theirs] = results as [Measurement, ...Measurement[]];
      const checks = [
        ...(scenario.checks?.(ours) ?? []),
        ...peers.map((peer, index) => againstPeer(ours, theirs[index] as Measurement, peer)),
      ];
      const names = crawlers.map(({ name }) => name);
      const parts = [
        [`${scenario.title}, ${scenario.concurrency} requests in flight to a host`],
        figures(names, results),
        verdicts(checks),
        crawlers.map(({ name, setup }) => `${name}: ${setup}`),
      ];
      const text = parts.flatMap((lines) => (lines.length > 0 ? [lines.join('\n')] : [])).join('\n\n');
      return { text, isOnTarget: checks.every(({ isMet }) => isMet) };
    },
  };
}

/** Skein on two sites, of which the second is the yardstick. */
export function compare(
  name: string,
  subject: Scenario,
  yardstick: Scenario,
  judge: (subject: Measurement, yardstick: Measurement) => Check[],
): Benchmark {
  return {
    name,
    method: METHOD,
    async run(runs) {
      const entries = [yardstick, subject].map((scenario) => ({ crawler: skein, scenario }));
      const [second, first] = (await runAll(entries, runs)) as [Measurement, Measurement];
      const checks = judge(first, second);
      const rows = figures([subject.name, yardstick.name], [first, second]);
      const lines = [subject.title, `against ${yardstick.title}`, '', ...rows, '', ...verdicts(checks)];
      return { text: lines.join('\n'), isOnTarget: checks.every(({ isMet }) => isMet) };
    },
  };
}
