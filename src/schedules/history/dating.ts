// Where an article belongs among the latest.
import { latestMeant } from '../../protocol/since.ts';

export interface Times {
  fetchedAt: number;
  publishedAt: number | null;
  /** As its place in a list suggests. */
  listedAt?: number;
}

const HOUR_MS = 3_600_000;
/** A time that lacks its zone may seem to be this far ahead. */
const ZONE_MS = 14 * HOUR_MS;

function isBelievable({ publishedAt, fetchedAt }: Times): boolean {
  return publishedAt === null || publishedAt <= fetchedAt + ZONE_MS;
}

/**
 * Articles that state only their day are ordered by their run, and then as in their list. Both are shrunk to fit into
 * that day. The result has a fraction, since neighbours in a list can be only a millisecond apart.
 */
function timeInDay(dayStart: number, listedAt: number, startedAt: number): number {
  // Runs after the day's end share its last hour. In the west, the day is still going on.
  const lastHour = latestMeant(dayStart) - HOUR_MS;
  const runAt = Math.min(startedAt, lastHour + Math.min(HOUR_MS, (startedAt - lastHour) / 100));
  return Math.max(runAt - (startedAt - listedAt) / 1000, Math.min(dayStart, startedAt - ZONE_MS));
}

function dateOf({ fetchedAt, publishedAt, listedAt = 0 }: Times, startedAt: number): number {
  if (publishedAt === null) return Math.round(listedAt > 0 ? Math.min(listedAt, fetchedAt) : fetchedAt);
  const latest = Math.min(fetchedAt, latestMeant(publishedAt));
  const isPlacedByList = listedAt > 0 && latestMeant(publishedAt) !== publishedAt;
  return isPlacedByList ? Math.min(latest, timeInDay(publishedAt, listedAt, startedAt)) : latest;
}

/**
 * For articles that the run which began at `startedAt` found together. One that claims to be from the future comes
 * just after the newest other.
 */
export function datesOf(articles: readonly Times[], startedAt: number): number[] {
  const believed = articles.filter(isBelievable).map((times) => dateOf(times, startedAt));
  const limit = believed.length > 0 ? Math.max(...believed) - 1 : Infinity;
  return articles.map((times) => (isBelievable(times) ? dateOf(times, startedAt) : Math.min(times.fetchedAt, limit)));
}
