// How a seed is doing. A seed that is read run after run keeps the same health, and so costs no row.

import {
  formatReason,
  HOLLOW_REASONS,
  hasCode,
  type Reason,
  type ReasonCode,
  reason,
  summaryCode,
} from '../../protocol/reasons.ts';
import type { TaskResult } from '../../protocol/url-history.ts';
import { type Rhythm, withDates } from './rhythm.ts';

export interface Failure {
  code: string;
  reason: string;
  url: string;
  count: number;
  isSeed: boolean;
}

interface Trouble {
  run: number;
  failures: Failure[];
  hidesPages: boolean;
  /** The seed was missing, or seemed to be replaced. */
  seemsLost?: boolean;
  /** Why a page could not be read. */
  unreadable?: string;
  /** Why a list could not be read. */
  listFailure?: string;
  /** A checksum of the pages whose links the run could not follow, and the same of the run before. */
  unseen?: number;
  unseenBefore?: number;
}

export interface Health {
  /** The seed was read in the last run, whose time is then its last success. */
  isWell: boolean;
  /** Its last success, while it is failing. */
  wellAt: number | null;
  newAt: number | null;
  /** Of the last run in which any of its tasks failed. */
  trouble?: Trouble;
  /** The first release stored none of the following. See state.ts. */
  state?: { name: 'healthy' | 'quiet' | 'failing'; reason: string | null; since: number | null };
  rhythm?: Rhythm;
  /** In news mode, when its lists were first read, and the latest date before then that they allow for. */
  listed?: { firstAt: number; newestAt: number };
  /** In site mode, how many of its lists were read whole, by the last run that could ask for them. */
  lists?: number;
  /** In news mode, why a list failed, for as long as no other list names an article. */
  unlisted?: string;
  /** In news mode, the new articles that could not be read since the last that could. */
  unread?: { weight: number; reason: string };
}

export const UNTRIED: Health = { isWell: false, wellAt: null, newAt: null };

/** The seed answered, though it is not stored. */
const ANSWERED: readonly ReasonCode[] = ['duplicate', 'noindex', 'since'];
const UNREAD = reason('unread', 'the run ended before its turn, as when the host asks for a long pause');

function isFailure({ end, reason: why, isSeed, hollow, unreadable }: TaskResult): boolean {
  if (unreadable === 'surely' || (isSeed && (hollow || hasCode(why, 'shell', 'empty')))) return true;
  if (end === 'failed' || end === 'unconfirmed' || end === 'missing' || hasCode(why, 'robots-unreachable')) return true;
  if (end === 'open') return isSeed || hasCode(why, 'http');
  return isSeed && end === 'skipped' && !hasCode(why, ...ANSWERED);
}

/** A list that failed at first may yet show a later date. */
function withListed(health: Health, { newestAt, endedAt }: TaskResult): Health {
  if (newestAt === undefined || endedAt === null) return health;
  const { firstAt = endedAt, newestAt: known = 0 } = health.listed ?? {};
  return { ...health, listed: { firstAt, newestAt: Math.min(Math.max(known, newestAt), firstAt) } };
}

/** An article is credited to the seed that found it first, but shows that the others which list it are not quiet. */
function withSharedArticle(health: Health, { sharesArticle, endedAt }: TaskResult): Health {
  if (!sharesArticle || endedAt === null) return health;
  return { ...health, newAt: Math.max(endedAt, health.newAt ?? 0), rhythm: withDates(health.rhythm, [endedAt]) };
}

function troubleIn({ trouble }: Health, run: number): Trouble {
  if (trouble?.run === run) return trouble;
  return { run, failures: [], hidesPages: false, unseenBefore: trouble?.run === run - 1 ? trouble.unseen : undefined };
}

/** What a result adds to the run's trouble, whether or not it counts as a failure. */
function detailsOf(trouble: Trouble, result: TaskResult, why: Reason): Partial<Trouble> {
  const { id, url, type, unreadable, isUnseen } = result;
  const isLostList = type === 'list' && (isFailure(result) || result.isNoLongerList);
  return {
    ...(unreadable && { unreadable: trouble.unreadable ?? formatReason(why) }),
    ...(isLostList && { listFailure: trouble.listFailure ?? `${formatReason(why)} (${url})` }),
    ...(isUnseen && { unseen: (trouble.unseen ?? 0) ^ Number(id.slice(-9)) }),
  };
}

/** `lastRunAt` is the time of the run before this one. */
export function afterResult(before: Health, result: TaskResult, run: number, lastRunAt: number | null): Health {
  const health = withSharedArticle(withListed(before, result), result);
  const { isSeed, url, type, end, hollow } = result;
  const trouble = troubleIn(health, run);
  const why = hollow ? HOLLOW_REASONS[hollow] : (result.reason ?? (end === 'stored' ? HOLLOW_REASONS.empty : UNREAD));
  const details = detailsOf(trouble, result, why);
  if (!isFailure(result)) {
    if (Object.keys(details).length > 0) return { ...health, trouble: { ...trouble, ...details } };
    const isSeedDown = trouble.failures.some((failure) => failure.isSeed);
    return isSeed && !isSeedDown ? { ...health, isWell: true, wellAt: null } : health;
  }
  const code = summaryCode(why);
  const same = trouble.failures.find((other) => other.code === code);
  const failure = same && !isSeed ? same : { code, reason: formatReason(why), url, isSeed };
  const failures = [
    ...trouble.failures.filter((other) => other !== same),
    { ...failure, count: (same?.count ?? 0) + 1 },
  ];
  // A seed that has been stored as it is now has shown all the links that it has.
  const isAccepted = end === 'stored' || end === 'unchanged';
  const hidesPages = trouble.hidesPages || (isSeed ? !isAccepted : type === 'list' && end !== 'missing');
  const loss = isSeed && (end === 'missing' || end === 'unconfirmed') && { seemsLost: true };
  const state = isSeed && health.isWell ? { isWell: false, wellAt: lastRunAt } : {};
  return { ...health, ...state, trouble: { ...trouble, ...details, ...loss, failures, hidesPages } };
}

/** The seed's own failure, or else the most common one. */
export function mainFailure({ trouble }: Health, lastRun: number): Failure | null {
  if (!trouble || trouble.run < lastRun) return null;
  return trouble.failures.toSorted((a, b) => Number(b.isSeed) - Number(a.isSeed) || b.count - a.count)[0] ?? null;
}
