// What is known of a task before it is fetched, by feature. The keys are stored, and are sent to members.
import { z } from 'zod';
import type { Fingerprint, Story, Validators } from './report.ts';
import type { UrlHistory } from './url-history.ts';

const text = z.string().max(2000).nullable();

/** What a sitemap, a feed or robots.txt says of a link, in either mode. */
const listHintSchema = z.object({
  /** It is named as a sitemap or a feed, so `include` and `accept` do not apply to it. */
  isIndex: z.boolean(),
  /** It may be out of scope, and may redirect out of scope. */
  isFree: z.boolean(),
  /** Its entry in a feed or a news sitemap. */
  entry: z.object({ publishedAt: z.number().nullable(), title: text, author: text }),
  /** Nothing in it was published after this time. */
  latestAt: z.number(),
});

/** What a list says of a link in news mode. */
const newsHintSchema = z.object({
  /** Its estimated time. A list without one is fresh, and is read before all articles. */
  at: z.number(),
  /** A list page shows it as a story. */
  isHeadlined: z.boolean(),
  /** The start of its headline there. */
  headline: z.string().max(200),
  /** It is the next page of its parent. */
  isNext: z.boolean(),
  /** It is a minor list, such as a tag's. */
  isAside: z.boolean(),
  /** It is an undated archive or a tag, in a crawl that wants only recent articles. */
  isPeripheral: z.boolean(),
  /** Why it is neither an article nor a list. */
  refusal: z.string().max(1000),
});

/** The part that runners report. The crawl adds the rest. */
export const linkHintSchema = listHintSchema.extend(newsHintSchema.shape).partial();
export type LinkHint = z.output<typeof linkHintSchema>;

/** Whether a feed or a list page shows the link as a story. */
export const isListed = (hint: LinkHint | null | undefined): boolean =>
  hint?.entry !== undefined || hint?.isHeadlined === true;

/** Decides how far a news crawl follows a list's next pages. */
interface PaginationHint {
  /** The previous page of the list had no more wanted articles. */
  isSpent?: boolean;
  /** A hash of the wanted articles on its parent. */
  articles?: string;
  /** The ids of undated articles on the pages before it. If one proves too old, so is all that follows. */
  witnesses?: string[];
}

interface FrontierHint {
  /** It is a guess at `/sitemap.xml`, made because robots.txt names no sitemap. */
  isGuess?: boolean;
  /** It only checks that a link works, so no body is read. */
  isCheck?: boolean;
  /** Its `entry` came after it had been leased, so the runner may not have had that. */
  isListedLate?: boolean;
  /** Where its redirects ended, if no page is stored that says so. */
  finalUrl?: string;
  /** The no-yield count: how many pages in a row led to it with nothing stored, and the stored count before them. */
  drought?: { steps: number; yielded: number };
}

/** Only in the runs of a schedule. */
interface RecrawlHint extends Omit<Fingerprint, keyof Validators> {
  validators?: Validators;
  /** How many earlier runs it has failed in. */
  failures?: number;
  /** The last of those runs found it empty or a shell, as opposed to refused. */
  wasEmpty?: boolean;
  /** It is a list that has named an article in an earlier run. */
  hadArticles?: boolean;
  /** It redirected to an article that an earlier run delivered. */
  isDiverted?: boolean;
  /** What `since` stood for in the run that first tried it. */
  sinceAt?: number;
  /** These three are set once the task has ended. See `TaskResult`. */
  newestAt?: number;
  namesArticles?: boolean;
  duplicate?: Story;
  /** Set once a seed has been read as a list: the ids of the first stories on it that no earlier run has seen. */
  newStories?: string[];
  /** Set once the task has ended: the URL's history, for the schedule to store. */
  memo?: UrlHistory;
}

export type TaskHint = LinkHint & PaginationHint & FrontierHint & RecrawlHint;
