// The rules by which a run's results change a schedule's history.

import { hasCode, type ReasonCode } from '../../protocol/reasons.ts';
import type { CarriedTask, TaskResult, UrlHistory } from '../../protocol/url-history.ts';
import type { CrawlView } from '../../protocol/views.ts';

/** All carried tasks are stored in one row. */
export const MAX_CARRIED = 3000;
export const MAX_CARRIED_BYTES = 1_500_000;

/** One page that is gone is no outage, even on a site of one page. */
const MIN_SUDDEN_LOSS = 2;

/** The address still answers, but no longer with a page of its own. */
export const DISPLACED: readonly ReasonCode[] = ['redirect', 'duplicate', 'noindex'];

export function isExpired(history: UrlHistory, now: number): boolean {
  return history.expiresAt !== undefined && history.expiresAt <= now;
}

/** A history that differs only by a later expiry is written only once half of the stored one's lifetime has passed. */
export function isWorthWriting(kept: UrlHistory | undefined, history: UrlHistory, now: number): boolean {
  if (kept === undefined) return true;
  const { expiresAt: keptUntil = Infinity, ...before } = kept;
  const { expiresAt: until = Infinity, ...after } = history;
  if (canonical(before) !== canonical(after)) return true;
  return until < keptUntil || keptUntil - now < (until - now) / 2;
}

function canonical(history: object): string {
  const fields = Object.entries(history).filter(([, value]) => value !== undefined);
  return JSON.stringify(fields.sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** The best of the tasks that fit, those that wait last. Ties go by URL, so the same tasks make the same row. */
export function bestCarried(tasks: readonly CarriedTask[]): CarriedTask[] {
  const sorted = tasks.toSorted(
    (a, b) =>
      (a.waitRuns ?? 0) - (b.waitRuns ?? 0) || b.priority - a.priority || a.rank - b.rank || (a.url < b.url ? -1 : 1),
  );
  let remainingBytes = MAX_CARRIED_BYTES;
  return sorted.slice(0, MAX_CARRIED).filter((task) => {
    remainingBytes -= Buffer.byteLength(JSON.stringify(task)) + 1;
    return remainingBytes >= 0;
  });
}

/** The carried tasks that a run passed over, with one run less to wait. */
export function stillWaiting(carried: readonly CarriedTask[]): CarriedTask[] {
  return carried.flatMap(({ waitRuns, ...task }) => (waitRuns ? [{ ...task, waitRuns: waitRuns - 1 }] : []));
}

/** Whether the run covered the whole site, so that a page which it did not reach is gone. */
export function isWhole({ state, reason, reasons }: Pick<CrawlView, 'state' | 'reason' | 'reasons'>): boolean {
  return state === 'done' && reason === null && !reasons.some(({ code }) => code === 'robots-unreachable');
}

/** For a known page in site mode. `isTrusted` says that the run was whole, and read all lists of the page's seed. */
export function isGone(
  result: Pick<TaskResult, 'end' | 'reason' | 'hasMovedAway'> | undefined,
  isTrusted: boolean,
): boolean {
  if (result?.end === 'missing') return true;
  if (!isTrusted || result?.end === 'stored' || result?.end === 'failed') return false;
  return result === undefined || result.hasMovedAway === true || hasCode(result.reason, ...DISPLACED);
}

/** Whether a site seems to have lost so many of its known pages that it may only be out of order. */
export function isSuddenLoss(known: number, lost: number): boolean {
  return lost >= MIN_SUDDEN_LOSS && 2 * lost > known;
}
