import type { LinkStats } from './views.ts';
import type { ReadVisit } from './visit.ts';

/** Visitors choose these names, so their number is bounded. */
const MAX_NAMES = 250;

export type Counts = Omit<LinkStats, 'code' | 'total'>;

export const NO_COUNTS: Counts = { byDay: {}, byCountry: {}, byBrowser: {}, byPlatform: {}, byReferrer: {} };

function added(counts: Record<string, number>, names: string[], maxNames = MAX_NAMES): Record<string, number> {
  const sums = new Map(Object.entries(counts));
  for (const name of names) {
    const key = sums.has(name) || sums.size < maxNames ? name : 'other';
    sums.set(key, (sums.get(key) ?? 0) + 1);
  }
  return Object.fromEntries(sums);
}

function siteOf(referrer: string): string {
  return referrer === '' ? 'direct' : URL.parse(referrer)?.hostname.slice(0, 100) || 'unknown';
}

export function withVisits(counts: Counts, visits: readonly ReadVisit[]): Counts {
  const each = (name: (visit: ReadVisit) => string): string[] => visits.map((visit) => name(visit) || 'unknown');
  return {
    byDay: added(
      counts.byDay,
      each(({ at }) => new Date(at).toISOString().slice(0, 10)),
      Infinity,
    ),
    byCountry: added(
      counts.byCountry,
      each(({ country }) => country),
    ),
    byBrowser: added(
      counts.byBrowser,
      each(({ browser }) => browser),
    ),
    byPlatform: added(
      counts.byPlatform,
      each(({ platform }) => platform),
    ),
    byReferrer: added(
      counts.byReferrer,
      each(({ referrer }) => siteOf(referrer)),
    ),
  };
}
