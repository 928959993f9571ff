// In news mode, when a URL that gave no article is asked for again.

import { isFrontPage, roleByAddress } from '../../content/page/address.ts';
import { isListed, type LinkHint } from '../../protocol/hints.ts';
import { hasCode, isRetryable } from '../../protocol/reasons.ts';
import type { TaskResult, UrlHistory } from '../../protocol/url-history.ts';
import { isSeed, type Task } from '../frontier/task.ts';

type End = TaskResult['end'];

const HOUR_MS = 3_600_000;
/** How long each kind is left alone. A section may be empty or broken only for a while, so it is due sooner. */
const RESTS_MS = { list: 6 * HOUR_MS, deadList: HOUR_MS, dead: 24 * HOUR_MS, other: 30 * 24 * HOUR_MS };
/** A link that is due is remembered for this much longer, so that it does not pass for a new one. */
const REMEMBERED_MS = 7 * 24 * HOUR_MS;
/** After failing in this many runs, a task is no longer carried over. */
export const MAX_FAILURES = 10;
/** An article that is withheld is asked for in this many runs in a row. Then the gaps double. */
const PROMPT_TRIES = 5;
/** A link whose answer is probably final is asked for in this many runs. */
const DOUBTFUL_TRIES = 3;

export const isTemporaryRedirect = (status: number | null | undefined): boolean =>
  [302, 303, 307].includes(status ?? 0);

const MESSAGE_TYPE = /^(?:text\/(?:plain|xml)|application\/(?:problem\+)?(?:json|xml)) /;

/** A login or a request for consent may have a host of its own. */
const isSentOff = ({ reason, status, hint }: Task): boolean =>
  hasCode(reason, 'scope') && isTemporaryRedirect(status) && isListed(hint);

/** As opposed to a link that leads on to a partner's story. */
export const isSentToLogin = (task: Task): boolean =>
  isSentOff(task) && roleByAddress(task.hop?.url ?? '') !== 'article';

/** A server's error may come as text, JSON or XML, and not as a PDF or a recording. */
export const mayBeErrorMessage = ({ reason, attempts }: Task): boolean =>
  attempts > 0 && hasCode(reason, 'content-type') && MESSAGE_TYPE.test(reason?.detail ?? '');

/** Lists often name an article a moment before it is public. A 410 says that it will not come. */
function isWithheld(task: Task): boolean {
  const { type, status, reason, hint } = task;
  const isRefused = hasCode(reason, 'http') && [401, 403, 404].includes(status ?? 0);
  // The address of a login page is that of neither an article nor a list.
  const finalUrl = hint?.finalUrl ?? '';
  const isLedAway =
    hasCode(reason, 'noindex', 'not-article') && (roleByAddress(finalUrl) === 'other' || isFrontPage(finalUrl));
  return (
    type === 'page' &&
    (isRefused || isLedAway || isSentOff(task) || hasCode(reason, 'shell', 'empty', 'consent', 'robots', 'unrelated'))
  );
}

/** Most links that lead to another page always will, but an offer or an error may stand in for a story. */
function isDoubtful(task: Task): boolean {
  const { type, attempts, reason, hint } = task;
  const isOtherPage = attempts > 0 && hint?.finalUrl !== undefined && hasCode(reason, 'not-article');
  // A site may say `noindex` on all of its pages by mistake, as after a copy of its staging settings.
  const isOtherAnswer = type === 'page' && (isOtherPage || mayBeErrorMessage(task) || hasCode(reason, 'noindex'));
  return hint?.isDiverted === true || (isListed(hint) && isOtherAnswer);
}

/** While a list rests, its entries may come and go unseen. No later run may even reach a list's next page. */
function isWantedList({ type, attempts, hop, reason, hint }: Task, end: End): boolean {
  if (type !== 'list' || attempts === 0 || hop || hasCode(reason, 'since')) return false;
  const isDown = end === 'missing' || end === 'failed' || end === 'skipped';
  const isBlank = hasCode(reason, 'empty') || (hint?.isIndex === true && hasCode(reason, 'content-type'));
  return isDown && (hint?.hadArticles === true || hint?.isNext === true || isBlank);
}

/** How many runs pass before the task is tried again, or null if it is not carried over. `failures` includes this one. */
export function runsToWait(task: Task, end: End, failures: number): number | null {
  const { reason, status } = task;
  if (end === 'stored' || reason === null || failures >= MAX_FAILURES) return null;
  if (isWithheld(task)) return failures < PROMPT_TRIES ? 0 : 2 ** (failures - PROMPT_TRIES + 1) - 1;
  if (isDoubtful(task)) return failures < DOUBTFUL_TRIES ? 0 : null;
  // A bot challenge is not retried at once, but may be gone by the next run.
  if (end === 'failed' && (reason.code === 'challenge' || isRetryable(reason, status ?? undefined))) return 0;
  // Firewalls refuse with all kinds of status, and a loop of redirects may be a fault of the moment.
  const isRefusedArticle = end === 'failed' && task.type === 'page' && isListed(task.hint);
  return failures < DOUBTFUL_TRIES && (isRefusedArticle || isWantedList(task, end)) ? 0 : null;
}

/** Whether a feed dates a link after the run that found it to be no article, or too old. */
export function isRepublished({ kind, dueAt }: UrlHistory, { entry, at = 0 }: LinkHint = {}): boolean {
  const publishedAt = entry?.publishedAt ?? -Infinity;
  // `at` is never later than now. A date in the future would have the link fetched in every run.
  const hasCome = publishedAt < at + HOUR_MS;
  return kind === 'other' && dueAt !== undefined && publishedAt > dueAt - RESTS_MS.other && hasCome;
}

/** Whether a link has a feed entry that the runs before lacked. */
export const hasNewEntry = ({ hadEntry }: UrlHistory, hint: LinkHint | undefined): boolean =>
  hint?.entry !== undefined && !hadEntry;

/** What a URL proved to be if it gave no article. */
export function newsHistory(task: Task, end: End, now: number): UrlHistory | undefined {
  const isList = task.type === 'list';
  const at = task.endedAt ?? now;
  const resting = (kind: 'dead' | 'other'): UrlHistory => {
    const dueAt = at + RESTS_MS[kind];
    return { kind, dueAt, expiresAt: dueAt + REMEMBERED_MS };
  };
  if (isSeed(task) || end === 'open') return undefined;
  if (isWithheld(task)) return resting('dead');
  if (task.attempts === 0) return undefined;
  if (end === 'missing' || end === 'failed')
    return isList ? { kind: 'dead', expiresAt: at + RESTS_MS.deadList } : resting('dead');
  if (end === 'read' && !task.hop) return undefined;
  // A URL that redirects to an article does not expire, just as the article does not.
  if (task.hop && (end === 'read' || hasCode(task.reason, 'duplicate'))) return { kind: 'other' };
  if (!isList || hasCode(task.reason, 'since')) return resting('other');
  return { kind: 'other', expiresAt: at + (task.hint?.hadArticles ? RESTS_MS.deadList : RESTS_MS.list) };
}
