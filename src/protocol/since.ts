import { ZONE_SLACK_MS } from '../content/page/written-dates.ts';
import type { TaskHint } from './hints.ts';

const AGE = /^(\d{1,6}(?:\.\d{1,3})?) ?(s|m|h|d|w)$/;
const TIME = /^\d{4}-\d\d-\d\d(?:T\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d))?$/;
const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

/** The time that `since` names, whether as a date or as an age; null if it is neither. */
export function sinceTime(since: string, now: number): number | null {
  const [, amount, unit = ''] = AGE.exec(since) ?? [];
  if (amount !== undefined) return Math.max(0, Math.round(now - Number(amount) * (UNIT_MS[unit] as number)));
  const time = TIME.test(since) ? Date.parse(since) : Number.NaN;
  return Number.isNaN(time) ? null : time;
}

/** A task that is carried over keeps the `since` of its first run, unless the user has widened it. */
export const sinceFor = (hint: TaskHint | null | undefined, sinceAt = -Infinity): number =>
  Math.min(hint?.sinceAt ?? Infinity, sinceAt);

export const isBareDate = (time: number): boolean => time % (UNIT_MS.d as number) === 0;

/** The latest that a stated time can mean: a bare date is read as midnight, but covers its day. */
export function latestMeant(time: number): number {
  return isBareDate(time) ? time + (UNIT_MS.d as number) - 1 : time;
}

/** Whether a stated time is surely before `sinceAt`. A bare date is not while its day still runs in the west. */
export function isBefore(time: number, sinceAt: number, now: number): boolean {
  const mayBeNow = isBareDate(time) && !isBareDate(sinceAt) && now <= latestMeant(time) + ZONE_SLACK_MS;
  return latestMeant(time) < sinceAt && !mayBeNow;
}
