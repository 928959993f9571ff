// Whether a source is healthy, quiet or failing. It is settled once after each run.
import { formatReason, hasCode, reason } from '../../protocol/reasons.ts';
import type { TaskResult } from '../../protocol/url-history.ts';
import { type Health, mainFailure } from './health.ts';
import { isUnusual, usualGapMs } from './rhythm.ts';

type State = NonNullable<Health['state']>;

/** Of a source's pages in one run, apart from the seed: how many were read, surely could not be, and maybe could not. */
export type Readings = [read: number, surely: number, maybe: number];

export interface Observed {
  run: number;
  startedAt: number;
  isNews: boolean;
  readings: Readings;
  /** How many of its lists were of use. */
  lists: number;
  /** Its site seems to have lost most of its pages, and no earlier run has agreed. */
  isHeld: boolean;
}

const HOUR_MS = 3_600_000;
/** Two articles that surely could not be read weigh this much, and so do three links that may be no articles. */
const FAILING_WEIGHT = 6;
/** A source whose articles are forbidden but for a few is failing too. */
const UNREAD_FOR_EACH_READ = 4;
/** Stands in for the usual gap of a news source that has had few articles. */
const UNKNOWN_GAP_MS = 7 * 24 * HOUR_MS;
const HELD = reason('unconfirmed', "most of the site's pages seem to be gone, which a later run has to confirm");

/** Where a result counts among the `Readings`, if it does. An article that is too old or known was still read. */
export function readingOf({ isSeed, type, end, reason: why, unreadable }: TaskResult): 0 | 1 | 2 | null {
  if (unreadable) return unreadable === 'surely' ? 1 : 2;
  const isRead = end === 'stored' || end === 'unchanged' || hasCode(why, 'duplicate', 'since');
  return isRead && !isSeed && type === 'page' && !hasCode(why, 'unrelated') ? 0 : null;
}

/** In site mode that is one which was read whole. In news mode it names an article or is one itself. */
export function isUsefulList({ isSeed, type, end, reason: why, namesArticles }: TaskResult, isNews: boolean): boolean {
  if (isNews) return namesArticles === true || (isSeed && type === 'page');
  return type === 'list' && end === 'read' && (why === null || hasCode(why, 'unchanged', 'scope'));
}

function duration(ms: number): string {
  const [amount, unit] = ms >= 48 * HOUR_MS ? [ms / HOUR_MS / 24, 'day'] : [ms / HOUR_MS, 'hour'];
  return `${Math.ceil(amount)} ${unit}${amount > 1 ? 's' : ''}`;
}

function unreadAfter({ unread, trouble }: Health, { run, isNews, readings }: Observed): Health['unread'] {
  const [read, surely, maybe] = readings;
  const why = trouble?.run === run ? trouble.unreadable : undefined;
  const isReadable = read > 0 && surely <= (isNews ? UNREAD_FOR_EACH_READ : 1) * read;
  if (isReadable || why === undefined) return isNews && !isReadable ? unread : undefined;
  const before = isNews ? (unread?.weight ?? 0) : 0;
  return { weight: Math.min(FAILING_WEIGHT, before + 3 * surely + 2 * maybe), reason: why };
}

/** A list that failed rests for some runs, so its failure is kept until a list is of use again. */
function listsAfter(
  { trouble, unlisted, lists: before = 0 }: Health,
  { run, isNews, lists }: Observed,
): Pick<Health, 'lists' | 'unlisted'> {
  const own = trouble?.run === run ? trouble : undefined;
  // A run that could not ask for its lists has not found them missing.
  if (!isNews) return { lists: Math.max(lists, own?.hidesPages ? before : 0) || undefined };
  return { unlisted: lists > 0 ? undefined : (own?.listFailure ?? unlisted) };
}

function whyFailing(health: Health, { run, isNews, isHeld }: Observed): string | null {
  const failure = mainFailure(health, run);
  if (failure?.isSeed) return failure.reason;
  if (health.unlisted) return health.unlisted;
  const { weight = 0, reason: why } = health.unread ?? {};
  if (weight >= FAILING_WEIGHT) return `${why} (${isNews ? 'its latest articles' : 'most of its pages'})`;
  return isHeld ? formatReason(HELD) : null;
}

function quietState({ rhythm, newAt, listed, state }: Health, { startedAt, isNews }: Observed): State | null {
  const usualMs = usualGapMs(rhythm);
  const last = rhythm?.dates.at(-1) ?? newAt ?? listed?.newestAt;
  const since = last ?? (state?.name === 'failing' ? null : (state?.since ?? null));
  if (since === null || (usualMs === null && !isNews)) return null;
  if (!isUnusual(startedAt - since, usualMs ?? UNKNOWN_GAP_MS)) return null;
  const detail =
    usualMs === null
      ? `it has had no new article for over ${duration(2 * UNKNOWN_GAP_MS)}`
      : `it usually has something new within ${duration(usualMs)}`;
  return { name: 'quiet', reason: `quiet: ${detail}`, since };
}

export function settled(before: Health, observed: Observed): Health {
  const health = { ...before, ...listsAfter(before, observed), unread: unreadAfter(before, observed) };
  const stateOf = (name: State['name'], why: string | null): State => {
    return { name, reason: why, since: before.state?.name === name ? before.state.since : observed.startedAt };
  };
  const why = whyFailing(health, observed);
  if (why !== null) return { ...health, state: stateOf('failing', why) };
  return health.isWell ? { ...health, state: quietState(health, observed) ?? stateOf('healthy', null) } : health;
}

/** Null if no run has tried it. The first release stored no state, so until the next run the rest must tell. */
export function currentState(health: Health): State | null {
  if (health.state || health.isWell) return health.state ?? { name: 'healthy', reason: null, since: null };
  const failure = mainFailure(health, 0);
  return failure && { name: 'failing', reason: failure.reason, since: health.wellAt };
}
