// Where an article belongs among the latest.
import { isBareDate, latestMeant } from '../../protocol/since.ts';

export interface Times {
  fetchedAt: number;
  publishedAt: number | null;
  /** As its place in a list suggests. */
  listedAt?: number;
}

const HOUR_MS = 3_600_000;
/** A time that lacks its zone may seem to be this far ahead. */
const ZONE_MS = 14 * HOUR_MS;
/** The first and the last minutes of a day. */
const EDGE_MS = 180_000;

/** Fits any span into `EDGE_MS`, and keeps the order of spans. Two days take half of it. */
const shrunk = (ms: number): number => (EDGE_MS * ms) / (ms + 48 * HOUR_MS);

function isBelievable({ publishedAt, fetchedAt }: Times): boolean {
  return publishedAt === null || publishedAt <= fetchedAt + ZONE_MS;
}

/**
 * Where an article that states only its day goes within that day. A list's estimate that lies outside the day is shrunk
 * to fit into its first or last minutes, so that the list's order is kept. That may give a fraction of a millisecond.
 */
function timeInDay(start: number, listedAt: number, startedAt: number): number {
  const end = latestMeant(start);
  // East of UTC, the day may not have begun yet.
  if (start > startedAt) return listedAt;
  if (listedAt > end) return end - EDGE_MS + shrunk(listedAt - end);
  if (listedAt > start) return Math.min(Math.max(listedAt, start + EDGE_MS), end - EDGE_MS);
  // A list that shows days puts its newest article at the day's start in every run, so the run decides first.
  return start + shrunk(startedAt - start) - shrunk(start - listedAt);
}

function dateOf({ fetchedAt, publishedAt, listedAt = 0 }: Times, startedAt: number): number {
  if (publishedAt === null) return Math.round(listedAt > 0 ? Math.min(listedAt, fetchedAt) : fetchedAt);
  const isPlacedByList = listedAt > 0 && isBareDate(publishedAt);
  // Local times east of UTC all lie ahead. They keep their order within the last second before the run.
  if (publishedAt > fetchedAt && !isBareDate(publishedAt))
    return Math.min(fetchedAt, startedAt - 1000 * (1 - (publishedAt - startedAt) / ZONE_MS));
  return Math.min(fetchedAt, isPlacedByList ? timeInDay(publishedAt, listedAt, startedAt) : latestMeant(publishedAt));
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
