import type { LinkStats } from './views.ts';
import type { ReadVisit } from './visit.ts';

/** Visitors choose these names, so their number is bounded. */
const MAX_NAMES = 250;
const DAY_MS = 86_400_000;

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

/** Visits share few days and referrers, and naming one is slow. */
function remembered<Key>(name: (key: Key) => string): (key: Key) => string {
  const names = new Map<Key, string>();
  return (key) => names.get(key) ?? (names.set(key, name(key)).get(key) as string);
}

export function withVisits(counts: Counts, visits: readonly ReadVisit[]): Counts {
  const each = (name: (visit: ReadVisit) => string): string[] => visits.map((visit) => name(visit) || 'unknown');
  const dayName = remembered((day: number) => new Date(day * DAY_MS).toISOString().slice(0, 10));
  const siteName = remembered(siteOf);
  return {
    byDay: added(
      counts.byDay,
      each(({ at }) => dayName(Math.floor(at / DAY_MS))),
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
      each(({ referrer }) => siteName(referrer)),
    ),
  };
}
