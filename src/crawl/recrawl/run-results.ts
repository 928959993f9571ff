// What a schedule learns from the tasks of a run.

import { typeByEnding } from '../../content/media.ts';
import { originOf } from '../../content/url/url.ts';
import { isListed } from '../../protocol/hints.ts';
import type { PageEntry } from '../../protocol/page-entry.ts';
import { formatReason, hasCode, parseReason, type Reason, reason } from '../../protocol/reasons.ts';
import type { CarriedTask, TaskResult, UrlHistory } from '../../protocol/url-history.ts';
import type { Listing } from '../../protocol/views.ts';
import type { Frontier } from '../frontier/frontier.ts';
import { isOpen, isSeed, isUnchangedPage, locationOf, type StoredPage, type Task } from '../frontier/task.ts';
import { isSentToLogin, mayBeErrorMessage, newsHistory, runsToWait } from './retries.ts';

/** These belong to one run, and are not carried over. */
const RUN_HINTS = [
  'memo',
  'validators',
  'textHash',
  'contentHash',
  'linksHash',
  'failures',
  'hadArticles',
  'isDiverted',
];
/** Such a file is refused only because the user no longer accepts it. */
const TEXT_FILE = /\.(?:te?xt|md|markdown|json|xml)(?:\?|$)/i;
const TASKS_AT_ONCE = 100;
/** A list's history can be large, so a listing ends early, far below the limit on a call between objects. */
const LISTING_LENGTH = 4_000_000;

/** A run: its frontier, its id and its first seed. */
interface Run {
  frontier: Frontier;
  spec: { id: string; url: string };
}

function sourceOf({ frontier, spec }: Run, task: Task): string {
  return frontier.profiles.get(task.profile).own.source ?? spec.url;
}

function pageHistory({ frontier, spec }: Run, url: string, page: StoredPage): UrlHistory {
  if (frontier.settings.mode === 'news') return { kind: 'article' };
  return { kind: 'page', ...page.print, copy: locationOf(spec.id, url, page) };
}

/** What the schedule needs to know of a page that its run stored. */
export function storedResult(run: Run, task: Task, page: StoredPage): PageEntry['run'] {
  return {
    source: sourceOf(run, task),
    change: page.isChanged ? 'changed' : 'new',
    memo: pageHistory(run, task.url, page),
    story: page.story,
    diff: page.diff,
    listedAt: task.hint?.at,
  };
}

function endKindOf(task: Task): TaskResult['end'] {
  if (task.page) return 'stored';
  if (isOpen(task) || hasCode(task.reason, 'maxPages', 'maxPagesPerHost')) return 'open';
  if (hasCode(task.reason, 'unconfirmed')) return 'unconfirmed';
  if (task.state === 'done') return isUnchangedPage(task) ? 'unchanged' : 'read';
  if (task.state === 'skipped') return 'skipped';
  return task.status === 404 || task.status === 410 ? 'missing' : 'failed';
}

/** Why a task did not end well. Of a host that hangs, that is a timeout, however the run came to end. */
function reasonOf({ origins, health, stats }: Frontier, task: Task): Reason | null {
  const { origin, reason: own } = task;
  const isUnexplained = own === null && isOpen(task) && isSeed(task);
  if (!isUnexplained && !hasCode(own, 'robots-unreachable')) return own;
  const { failure = origins.get(origin).lastFailure } = origins.get(origin);
  const ofRobots = failure === undefined ? null : parseReason(failure);
  if (ofRobots?.code === 'timeout') return reason('timeout', `${ofRobots.detail}, for ${origin}/robots.txt`);
  if (own) return own;
  if (ofRobots) return reason('robots-unreachable', `${origin}/robots.txt could not be read (${failure})`);
  if (stats.unanswered?.includes(origin)) return reason('timeout', 'the host had not answered when the run ended');
  const cause = health.get(origin)?.incident?.cause;
  return cause ? parseReason(cause) : null;
}

/** In site mode, whether an earlier run has stored its page. */
const hasCopy = ({ hint }: Task): boolean => (hint?.contentHash ?? hint?.textHash) !== undefined;

/** The status 200 is that of a page that refreshes to the other site. */
const hasMovedAway = ({ reason: why, hop, status }: Task): boolean =>
  hasCode(why, 'scope') && hop !== null && (status === 200 || status === 301 || status === 308);

function unreadableOf(task: Task, end: TaskResult['end'], isNews: boolean): TaskResult['unreadable'] {
  const { type, reason: why, page, hint } = task;
  if (type !== 'page' || isSeed(task)) return undefined;
  if (page?.story?.length === 0) return 'surely';
  if (isNews && hint?.failures) return undefined;
  if (end === 'failed' || (end === 'open' && why) || end === 'unconfirmed') return 'surely';
  if (!isNews) {
    const isMessage = mayBeErrorMessage(task) && !TEXT_FILE.test(task.url);
    const isReplaced = hasCopy(task) && (isMessage || hasCode(why, 'maxBytes', 'scope')) && !hasMovedAway(task);
    return isReplaced || (page?.print ?? hint)?.hollow === 'shell' ? 'surely' : undefined;
  }
  if (hasCode(why, 'shell', 'empty', 'robots')) return 'surely';
  if (hasCode(why, 'maxBytes') && typeByEnding(task.url) === null) return 'surely';
  const isNoArticle = task.attempts > 0 && hasCode(why, 'not-article', 'noindex');
  return isListed(hint) && (end === 'missing' || isNoArticle || isSentToLogin(task) || mayBeErrorMessage(task))
    ? 'maybe'
    : undefined;
}

/** A page that failed and has no copy, that is first found as a notice, or whose new links are held back. */
function isUnseen(task: Task, end: TaskResult['end']): boolean {
  const { type, page } = task;
  if (page) return !page.isChanged && page.print?.hollow !== undefined;
  return type === 'page' && (end === 'unconfirmed' || (end === 'failed' && !hasCopy(task)));
}

const isNoLongerList = ({ hint, reason: why }: Task, end: TaskResult['end']): boolean =>
  end === 'skipped' && Boolean(hint?.isIndex || hint?.hadArticles) && hasCode(why, 'empty', 'shell', 'content-type');

function sharesArticle({ frontier }: Run, { hint, profile }: Task): boolean {
  const stories = hint?.newStories?.length ? [...frontier.tasks.getMany(hint.newStories).values()] : [];
  return stories.some((story) => story.page !== null && story.profile !== profile);
}

function carriedOf(task: Task, end: TaskResult['end'], source: string, frontier: Frontier): CarriedTask | undefined {
  const { url, type, depth, parent, priority, rank } = task;
  const { own, settings } = frontier.profiles.get(task.profile);
  const isNews = settings.mode === 'news';
  const failures = (task.hint?.failures ?? 0) + Number(end !== 'open');
  // A site crawl comes back to its failed pages by itself.
  const waitRuns = end === 'open' ? 0 : isNews ? runsToWait(task, end, failures) : null;
  if (waitRuns === null || isSeed(task)) return undefined;
  const hint = Object.fromEntries(Object.entries(task.hint ?? {}).filter(([key]) => !RUN_HINTS.includes(key)));
  if (end !== 'open') hint.wasEmpty = hasCode(task.reason, 'empty', 'shell', 'unrelated') || undefined;
  // An article must not grow too old while it waits.
  if (isNews && type === 'page' && (end !== 'open' || own.sinceAt !== undefined)) hint.sinceAt ??= settings.sinceAt;
  return { url, type, depth, parent, priority, rank, hint, source, failures, ...(waitRuns > 0 && { waitRuns }) };
}

function resultOf(run: Run, task: Task, now: number): TaskResult<string> {
  const { id, url, type, endedAt, page, hint } = task;
  const isNews = run.frontier.settings.mode === 'news';
  const end = endKindOf(task);
  const source = sourceOf(run, task);
  // A link check's task says nothing about a page, and each run makes its own.
  if (hint?.isCheck) return { id, url, type, source, isSeed: false, end: 'skipped', reason: null, endedAt };
  const why = reasonOf(run.frontier, task);
  const carry = carriedOf(task, end, source, run.frontier);
  // A link that is carried over for a later run must not get a task before then.
  const isRemembered = isNews && (!carry || carry.waitRuns !== undefined);
  return {
    id,
    url,
    type,
    source,
    isSeed: isSeed(task),
    end,
    reason: why && formatReason(why),
    endedAt,
    hollow: (page?.print ?? hint)?.hollow,
    newestAt: hint?.newestAt,
    namesArticles: hint?.namesArticles,
    sharesArticle: sharesArticle(run, task) || undefined,
    duplicate: hint?.duplicate,
    unreadable: unreadableOf(task, end, isNews),
    isNoLongerList: (isNews && isNoLongerList(task, end)) || undefined,
    target: !isNews && hasCode(why, 'redirect', 'duplicate') ? task.hop?.url : undefined,
    hasMovedAway: hasMovedAway(task) || undefined,
    isUnseen: (!isNews && isUnseen(task, end)) || undefined,
    memo: page ? pageHistory(run, url, page) : (hint?.memo ?? (isRemembered ? newsHistory(task, end, now) : undefined)),
    carry,
  };
}

/** The next run may fetch a carried task before its seed has redirected again. */
function withRedirect({ frontier }: Run, task: Task, result: TaskResult<string>): TaskResult<string> {
  const { carry, source, url } = result;
  if (!carry || !frontier.hosts.haveHeadersFollowed(originOf(source), originOf(url), task.profile)) return result;
  return { ...result, carry: { ...carry, isOnRedirectTarget: true } };
}

export function listTaskResults(
  run: Run,
  cursor: string | undefined,
  limit: number,
  now: number,
): Listing<TaskResult<string>> {
  const items: TaskResult<string>[] = [];
  for (let length = 0; ; ) {
    const wanted = Math.min(TASKS_AT_ONCE, limit - items.length);
    const some = run.frontier.tasks
      .after(items.at(-1)?.id ?? cursor ?? '0', wanted)
      .map((task) => withRedirect(run, task, resultOf(run, task, now)));
    items.push(...some);
    length += JSON.stringify(some).length;
    if (some.length < wanted) return { items, next: null };
    if (items.length >= limit || length > LISTING_LENGTH) return { items, next: items.at(-1)?.id ?? null };
  }
}
