import type { Measurement } from './measure.ts';
import type { Crawler, Finding, Scenario } from './types.ts';

export const METHOD = `Crawl:   from the first request that the site saw to the last write of the output.
Command: from start to exit, so with start-up and shutdown. Every run starts a new process with no saved state.
Memory:  the peak of the summed resident memory of the whole process tree, sampled ten times a second.`;

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2;
}

export function medianOf(runs: Measurement[]): Measurement {
  const of = (key: keyof Measurement): number => median(runs.map((run) => run[key] ?? 0));
  return { pages: of('pages'), crawlMs: of('crawlMs'), commandMs: of('commandMs'), peakBytes: of('peakBytes') };
}

export function table(rows: string[][]): string[] {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const pad = (cell: string, column: number): string => cell[column === 0 ? 'padEnd' : 'padStart'](width(column));
  return rows.map((row) => row.map(pad).join('   '));
}

export interface Result extends Measurement {
  crawler: Crawler;
  target?: number;
}

export function report(scenario: Scenario, ours: Result, peers: Result[]): Finding {
  const figures = ({ crawler, pages, crawlMs, commandMs, peakBytes }: Result): string[] => [
    crawler.name,
    String(pages),
    ...[crawlMs, commandMs].flatMap((ms) => [(ms / 1000).toFixed(2), ((pages * 1000) / ms).toFixed(0)]),
    peakBytes ? (peakBytes / 1e6).toFixed(0) : 'unknown',
  ];
  const meets = ({ crawlMs, target = 0 }: Result): boolean => crawlMs / ours.crawlMs >= target;
  const ratio = (peer: Result): string => {
    const times = (key: 'crawlMs' | 'commandMs'): string => `${(peer[key] / ours[key]).toFixed(2)}x`;
    const verdict = peer.target ? ` (target ${peer.target}x: ${meets(peer) ? 'met' : 'MISSED'})` : '';
    return `Skein's rate against ${peer.crawler.name}: crawl ${times('crawlMs')}${verdict}, command ${times('commandMs')}`;
  };
  const all = [ours, ...peers];
  const lines = [
    `${scenario.title}, ${scenario.concurrency} requests in flight`,
    '',
    ...table([['', 'Pages', 'Crawl s', 'Pages/s', 'Command s', 'Pages/s', 'Memory MB'], ...all.map(figures)]),
    '',
    ...peers.map(ratio),
    '',
    ...all.map(({ crawler }) => `${crawler.name}: ${crawler.setup}`),
  ];
  return { text: lines.join('\n'), isOnTarget: peers.every(meets) };
}
