// What passes between a schedule and the crawls that are its runs. Histories and carried tasks are stored,
// so fields are only ever added.

import type { TaskHint } from './hints.ts';
import type { TaskType } from './lease.ts';
import type { Reason } from './reasons.ts';
import type { AnnotatedLink, Fingerprint, FoundLinks, Span, Story } from './report.ts';

/** Where the current copy of a page is stored, with what is needed to read its links. */
export interface RecordLocation {
  crawl: string;
  url: string;
  pack: number;
  span: Span;
  contentType: string;
  encoding: string;
  nofollow?: boolean;
  rendered?: boolean;
  /** In the same pack. */
  links?: Span;
}

/** How a page's links differ from those of its copy. */
export interface LinkEdits {
  added: string[];
  removed: string[];
}

/** What a schedule remembers of one URL. It keeps this as it is given, and hands it back to later runs. */
export interface UrlHistory extends Fingerprint {
  /**
   * `page` and `redirect` are used in site mode, `list` in both modes, and the others in news mode. `text` is about no
   * URL: see stories.ts. `due` is never stored, and is how one whose `dueAt` has come is handed back.
   */
  kind: 'page' | 'redirect' | 'article' | 'list' | 'other' | 'dead' | 'due' | 'text';
  /** When it may be asked for again. */
  dueAt?: number;
  /** After this time it counts as unknown, and may be dropped. */
  expiresAt?: number;
  copy?: RecordLocation;
  /** Of a redirect: the address of the page that it led to. */
  target?: string;
  linkEdits?: LinkEdits;
  /** Its validators are newer than its links, as they may be while links are not followed. */
  hasStaleLinks?: boolean;
  /** Since when runs have found something that may only stand in for the page. */
  unconfirmedAt?: number;
  /** What the last of those runs found, if it was hollow. */
  unconfirmedAs?: Fingerprint['hollow'];
  /** What the list is, unless it is a web page. */
  source?: FoundLinks['source'];
  /** Whether the list has ever named an article. */
  hasArticles?: boolean;
  /** The opposite of `namesArticles` in `TaskResult`, as of when the list was last read. */
  lacksArticles?: boolean;
  /** It was found to be a list although a feed had an entry for it. */
  hadEntry?: boolean;
  /** Of the story that has this text. */
  headline?: string;
  publishedAt?: number | null;
  /** Another story has shown this text too. */
  isShared?: boolean;
  /** The lists that a list names, which are read even when it has not changed. */
  lists?: AnnotatedLink[];
  /** In site mode, all that a sitemap or feed names, since a page that is not reached counts as gone. */
  entries?: Pick<FoundLinks, 'leads' | 'source'>;
}

/** A task that one run left unfinished, and that the next run starts with. */
export interface CarriedTask {
  url: string;
  type: TaskType;
  depth: number;
  parent: string | null;
  priority: number;
  rank: number;
  hint: TaskHint | null;
  /** Set if its seed had redirected to its origin, and taken its headers along. */
  isOnRedirectTarget?: boolean;
  /** The seed that it comes from. It is dropped once that seed has been removed. */
  source: string;
  /** How many runs it has failed in. */
  failures: number;
  /** How many runs pass it over before it is tried again. */
  waitRuns?: number;
}

/** What makes a crawl the run of a schedule. */
export interface RunPlan {
  schedule: string;
  carried: CarriedTask[];
  /** Lists are read in full, since their last reading left links behind that were not carried over. */
  rereadsLists: boolean;
  /** By a seed's id: a `sinceAt` of its own, which reaches back to before the seed began to fail. */
  seedSince?: Record<string, number>;
}

/** What became of one task of a run that has ended. Between the two objects, its reason is text. */
export interface TaskResult<Why = Reason> {
  id: string;
  url: string;
  type: TaskType;
  source: string;
  isSeed: boolean;
  /**
   * `stored` pages are also in the crawl's list of pages. `read` is a list, or a redirect to a stored page.
   * `missing` is a 404 or a 410. `open` was never finished. An `unconfirmed` page differs, but its copy stays.
   */
  end: 'stored' | 'unchanged' | 'unconfirmed' | 'read' | 'missing' | 'skipped' | 'failed' | 'open';
  reason: Why | null;
  endedAt: number | null;
  hollow?: Fingerprint['hollow'];
  /** In news mode, the time after which none of the articles that a list names was published. */
  newestAt?: number;
  /** In news mode, the list names an article, or is a sitemap that is empty for want of news. */
  namesArticles?: boolean;
  /** In news mode, the list names a new article that another seed found first. */
  sharesArticle?: boolean;
  /** In news mode, the story of a page that was skipped because an earlier article has its text. */
  duplicate?: Story;
  /** Set on a page that could not be read, and in news mode only at its first try. `maybe`: it may be no page at all. */
  unreadable?: 'surely' | 'maybe';
  /** Something else answered in the place of a feed, a sitemap or a list that has named articles. */
  isNoLongerList?: boolean;
  /** In site mode, the stored page that it redirects to. */
  target?: string;
  /** It redirects out of scope for good. */
  hasMovedAway?: boolean;
  /** In site mode, the page may have links that neither this run nor an earlier one has followed. */
  isUnseen?: boolean;
  /** The URL's new history, which replaces the stored one if it differs. Without it, the stored one stays. */
  memo?: UrlHistory;
  carry?: CarriedTask;
}

/** The histories of those tasks that the schedule knows, by task id. */
export type UrlHistories = Record<string, UrlHistory>;
export type HistoryLookup = (ids: string[]) => Promise<UrlHistories>;
