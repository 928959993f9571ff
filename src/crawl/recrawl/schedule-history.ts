import { urlId } from '../../content/url/url.ts';
import { isListed, type TaskHint } from '../../protocol/hints.ts';
import { followsAllLinks, type Profile } from '../../protocol/options.ts';
import { hasCode } from '../../protocol/reasons.ts';
import type { AnnotatedLink, FoundLinks, OutcomeOf, Report, Story } from '../../protocol/report.ts';
import { claimStory, type Twin } from '../../protocol/stories.ts';
import type { RunPlan, UrlHistories, UrlHistory } from '../../protocol/url-history.ts';
import { isTooOld } from '../filters/link-filters.ts';
import type { Frontier } from '../frontier/frontier.ts';
import type { History } from '../frontier/history.ts';
import { isSeed, type Task } from '../frontier/task.ts';
import { HistoryLookups } from './history-lookup.ts';
import { redirectHistory } from './redirects.ts';
import { type LookupPorts, ReportReview } from './report-review.ts';
import { hasNewEntry, MAX_FAILURES } from './retries.ts';

const MAX_REMEMBERED_LINKS = 300;
/** Keeps a history small, since a thousand of them travel in one call between objects. */
const MAX_REMEMBERED_LENGTH = 24_000;
const MAX_NEW_STORIES = 20;
const OLDER_LIST_KEPT_MS = 7 * 86_400_000;
const LONGEST_NEWS_WAIT_MS = 900_000;

function canRemember(links: readonly AnnotatedLink[]): boolean {
  return links.length <= MAX_REMEMBERED_LINKS && JSON.stringify(links).length <= MAX_REMEMBERED_LENGTH;
}

/** A member of the first release passes on the start of the epoch, which systems write for "no date". */
const FIRST_REAL_DATE = Date.UTC(1971, 0);

/** The latest that a list's articles can date from. A dated list within it may go unread, so it leaves that open. */
function newestAmong(leads: readonly AnnotatedLink[], now: number): number | undefined {
  let newest: number | undefined;
  for (const { type, hint: { latestAt } = {} } of leads) {
    if (type === 'page') newest = Math.max(newest ?? 0, latestAt && latestAt >= FIRST_REAL_DATE ? latestAt : now);
    else if (latestAt !== undefined) return now;
  }
  return newest;
}

/** The history of a schedule's run. */
export class ScheduleHistory implements History {
  readonly longestWaitMs: number;
  readonly #frontier: Frontier;
  readonly #reader: HistoryLookups;
  readonly #review: ReportReview;
  readonly #followsLinks: boolean;
  readonly #isNews: boolean;
  readonly #rereadsLists: boolean;
  readonly #seedSince: Record<string, number>;
  #known: UrlHistories = {};

  constructor(frontier: Frontier, ports: LookupPorts, { rereadsLists = false, seedSince = {} }: Partial<RunPlan>) {
    this.#frontier = frontier;
    this.#reader = new HistoryLookups(frontier, ports.lookUp);
    this.#review = new ReportReview(frontier, ports, this.#reader);
    this.#followsLinks = followsAllLinks(frontier.settings);
    this.#isNews = frontier.settings.mode === 'news';
    this.#rereadsLists = rereadsLists;
    this.#seedSince = seedSince;
    this.longestWaitMs = this.#isNews ? LONGEST_NEWS_WAIT_MS : Infinity;
  }

  get isBusy(): boolean {
    return this.#review.pending > 0;
  }

  /** A news schedule finds the same links in every run, and each row is billed. A forbidden article is remembered. */
  storesRefused({ type, reason }: Task): boolean {
    return !this.#isNews || (type === 'page' && hasCode(reason, 'robots'));
  }

  get(id: string): UrlHistory | undefined {
    return this.#known[id];
  }

  withKnown<Result>(known: UrlHistories, work: () => Result): Result {
    this.#known = known;
    try {
      return work();
    } finally {
      this.#known = {};
    }
  }

  ofSeeds({ seeds, carried }: Parameters<History['ofSeeds']>[0]): Promise<UrlHistories> {
    return this.#reader.ofLinks(
      [],
      [...seeds, ...carried].map(({ url }) => urlId(url)),
    );
  }

  ofLinks(found: readonly FoundLinks[]): Promise<UrlHistories> {
    return this.#reader.ofLinks(found);
  }

  ofReport(report: Report): ReturnType<History['ofReport']> {
    return this.#review.review(report);
  }

  seedProfile(url: string, own: Profile): Profile {
    return { ...own, source: url, sinceAt: this.#seedSince[urlId(url)] };
  }

  hintOfNew(id: string, hint: TaskHint | undefined): TaskHint | null {
    const known = this.get(id);
    if (!known) return hint ?? null;
    const isReread = this.#rereadsLists || (this.#isNews && hasNewEntry(known, hint));
    if (known.kind === 'list' && isReread) return hint ?? null;
    if (known.kind === 'due') return { failures: MAX_FAILURES, ...hint };
    const { url, etag, lastModified, textHash, contentHash, linksHash } = known;
    const isConditional = (etag || lastModified) && !(known.hasStaleLinks && this.#followsLinks);
    const validators = isConditional ? { url, etag, lastModified } : undefined;
    return { ...hint, textHash, contentHash, linksHash, validators, hadArticles: known.hasArticles };
  }

  /** New validators are kept only if the page's links are known too. Otherwise a 304 would hide the new links. */
  hintOfUnchanged(...[known, { print, note }]: Parameters<History['hintOfUnchanged']>): TaskHint | null {
    const hollow = print?.hollow ?? known?.hollow;
    if (note && known) return { hollow, memo: known };
    if (known?.kind === 'list' && this.#isNews) return { namesArticles: !known.lacksArticles };
    if (known?.kind === 'list' && known.unconfirmedAt) return { memo: { ...known, unconfirmedAt: undefined } };
    if (known?.kind !== 'page') return null;
    if (!print && known.unconfirmedAt === undefined) return hollow ? { hollow } : null;
    const memo = { ...known, unconfirmedAt: undefined, contentHash: print?.contentHash ?? known.contentHash, hollow };
    const hasSameLinks = print?.linksHash === known.linksHash;
    if (!print || (!hasSameLinks && this.#followsLinks)) return { hollow, memo };
    const { url, etag, lastModified } = print;
    return { hollow, memo: { ...memo, url, etag, lastModified, hasStaleLinks: hasSameLinks ? undefined : true } };
  }

  hintOfRedirect({ id, url, hint }: Task, target: string, now: number): TaskHint | null {
    const known = this.get(id);
    // A page that has turned into a redirect keeps its history until it is reported as gone.
    if (this.#isNews || (known && known.kind !== 'redirect')) return hint;
    // A query may be new in every run, and each would leave a row.
    return !known && url.includes('?') ? hint : { ...hint, memo: redirectHistory(target, now) };
  }

  claimStory(url: string, story: Story): Twin | undefined {
    return claimStory(url, story, this.#frontier.stories, (id) => this.get(id));
  }

  hintOfList(task: Task, { url, validators, endedAt }: OutcomeOf<'list'>, all: readonly FoundLinks[]): TaskHint {
    const found = all.filter((some) => some.task === task.id && !some.isForbidden);
    const history: UrlHistory = { kind: 'list', url };
    const hint: TaskHint = { ...task.hint, memo: history };
    if (this.#isNews) {
      const lists = found.flatMap((some) => this.#freshLists(some));
      if (canRemember(lists)) Object.assign(history, validators, { lists });
      const leads = found.flatMap((some) => some.leads ?? []);
      const { hasArticles: hadArticles = false, hadEntry } = this.get(task.id) ?? {};
      // A news sitemap is empty after two days without an article.
      const isEmptyForNow = hadArticles && leads.length === 0 && found[0]?.source === 'sitemap';
      hint.newestAt = newestAmong(leads, endedAt);
      hint.namesArticles = hint.newestAt !== undefined || isEmptyForNow;
      if (!hint.namesArticles) history.lacksArticles = true;
      if (isSeed(task)) hint.newStories = this.#newStories(task, leads);
      if (hadArticles || leads.some(({ type }) => type === 'page')) history.hasArticles = true;
      if (task.hint?.entry || hadEntry) history.hadEntry = true;
      if (task.hint?.at !== undefined) history.expiresAt = endedAt + OLDER_LIST_KEPT_MS;
    } else {
      const { leads = [], source } = found[0] ?? {};
      history.source = source;
      if (validators && canRemember(leads)) Object.assign(history, validators, { entries: { leads, source } });
    }
    return hint;
  }

  #newStories({ profile }: Task, leads: readonly AnnotatedLink[]): string[] {
    const { sinceAt } = this.#frontier.profiles.get(profile).settings;
    return leads
      .values()
      .filter(({ type, hint }) => type === 'page' && isListed(hint) && !isTooOld(hint, sinceAt))
      .map(({ url }) => urlId(url))
      .filter((id) => !this.get(id))
      .take(MAX_NEW_STORIES)
      .toArray();
  }

  /** A link that turns out to be a list is included the next time that this list is read in full. */
  #freshLists({ leads = [], source }: FoundLinks): AnnotatedLink[] {
    return leads.flatMap(({ url, type, hint }): AnnotatedLink[] => {
      if (hint?.isIndex)
        return hint.at === undefined ? [{ url, type, hint: { ...hint, isFree: hint.isFree || !!source } }] : [];
      const isList = type === 'list' ? hint === undefined : this.get(urlId(url))?.kind === 'list';
      return isList && this.#frontier.scope.has(url) ? [{ url, type: 'list' }] : [];
    });
  }

  /** A seed that is itself an article has been read, although an earlier run stored it. */
  isUnchangedDuplicate(task: Task): boolean {
    return isSeed(task);
  }
}
