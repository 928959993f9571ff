import type { Measurement } from './measure.ts';
import type { Check, Peer } from './types.ts';

export const METHOD = `Crawl:   from the first request that the site saw to the last write of the output.
Command: from start to exit, so with start-up and shutdown. Every run starts a new process with no saved state.
Memory:  the peak of the summed resident memory of the whole process tree, sampled ten times a second.`;

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2;
}

export function medianOf(runs: Measurement[]): Measurement {
  const of = (key: keyof Measurement): number => median(runs.map((run) => run[key]));
  return {
    pages: of('pages'),
    requests: of('requests'),
    mostOpen: Math.max(...runs.map((run) => run.mostOpen)),
    crawlMs: of('crawlMs'),
    commandMs: of('commandMs'),
    peakBytes: of('peakBytes'),
  };
}

export function table(rows: string[][]): string[] {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const pad = (cell: string, column: number): string => cell[column === 0 ? 'padEnd' : 'padStart'](width(column));
  return rows.map((row) => row.map(pad).join('   '));
}

export const rateOf = ({ pages, crawlMs }: Measurement): number => (pages * 1000) / crawlMs;
export const requestRateOf = ({ requests, crawlMs }: Measurement): number => (requests * 1000) / crawlMs;

export function figures(names: string[], results: Measurement[]): string[] {
  const rows = results.map((result, index) => [
    names[index] ?? '',
    String(result.pages),
    (result.crawlMs / 1000).toFixed(2),
    rateOf(result).toFixed(0),
    requestRateOf(result).toFixed(0),
    (result.commandMs / 1000).toFixed(2),
    result.peakBytes ? (result.peakBytes / 1e6).toFixed(0) : 'unknown',
  ]);
  return table([['', 'Pages', 'Crawl s', 'Pages/s', 'Requests/s', 'Command s', 'Memory MB'], ...rows]);
}

export function againstPeer(ours: Measurement, theirs: Measurement, { crawler, target }: Peer): Check {
  const times = (key: 'crawlMs' | 'commandMs'): string => `${(theirs[key] / ours[key]).toFixed(2)}x`;
  return {
    figure: `Skein's rate against ${crawler.name}: command ${times('commandMs')}, crawl ${times('crawlMs')}`,
    target: target ? `${target}x` : undefined,
    isMet: theirs.crawlMs / ours.crawlMs >= (target ?? 0),
  };
}

export function verdicts(checks: Check[]): string[] {
  return checks.map(({ figure, target, isMet }) =>
    target ? `${figure} (target ${target}: ${isMet ? 'met' : 'MISSED'})` : figure,
  );
}
