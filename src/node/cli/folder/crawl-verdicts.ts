// Which of a folder's files a crawl may remove. Only the same crawl, run to its end, shows that a page is gone.
import type { UrlExplanation } from '../../../protocol/diagnostics.ts';
import { hasCode, parseReason, summaryCode } from '../../../protocol/reasons.ts';
import type { CrawlView } from '../../../protocol/views.ts';
import { DISPLACED } from '../../../schedules/history/history-rules.ts';
import { countOf, isRealFailure, MISSING_CODES } from '../shared/report.ts';
import type { Verdicts } from './folder-sync.ts';
import { type PageFile, shortHash } from './stamp.ts';

/** The options that decide which pages a crawl gets. Limits are not among them, since a crawl says when it met one. */
const SELECTING = `mode scope include exclude regex follow fold accept documents sitemaps sitemapSeeds since robots
  headers userAgent render cookies login store`.split(/\s+/);
const LIMITS = ['maxDepth', 'maxPages', 'maxPagesPerHost', 'maxDurationMs', 'maxUrls', 'cancelled'];

/** The same for crawls with the same seeds and filters. Hooks count as a filter, since they can add links. */
export function sourceOf({ url, seeds, options }: CrawlView, hasHooks = false): string {
  // A list of cookies changes with each session.
  const chosen = SELECTING.map((name) =>
    name === 'cookies' && Array.isArray(options[name]) ? 'given' : options[name],
  );
  // The default user agent has Skein's version in it.
  return shortHash(JSON.stringify([url, seeds, chosen, hasHooks]).replace(/"SkeinBot\/[^"]*"/, '')).slice(0, 10);
}

export function whyPartial({ state, reason, reasons, pages, schedule, options }: CrawlView): string | undefined {
  if (state !== 'done') return state === 'failed' ? 'the crawl failed' : `the crawl is ${state}`;
  if (reason !== null) return `the crawl stopped early (${reason})`;
  if (schedule !== undefined) return "a schedule's run holds only what had changed";
  if (options.mode === 'news' || options.since !== undefined) return 'the crawl looks only for recent articles';
  const failed = reasons.find(isRealFailure);
  if (failed) return `${countOf(failed.count, 'page')} failed (${failed.code}, such as ${failed.example})`;
  const limit = reasons.find(({ code }) => LIMITS.includes(code));
  if (limit) return `the crawl reached ${limit.code}`;
  const unread = reasons.find(({ code }) => code === 'challenge' || code === 'cut-short');
  if (unread) return `not all links of ${unread.example} could be read (${unread.code})`;
  return pages === 0 ? 'the crawl stored no page' : undefined;
}

export function crawlVerdicts(crawl: CrawlView, why: (url: string) => Promise<UrlExplanation>): Verdicts {
  const partial = whyPartial(crawl);
  if (partial) return { whyPartial: partial };
  const answers = new Map<string, Promise<UrlExplanation>>();
  const ask = (url: string): Promise<UrlExplanation> => {
    if (!answers.has(url)) answers.set(url, why(url));
    return answers.get(url) as Promise<UrlExplanation>;
  };
  const isUnlinked = ({ task, reason }: UrlExplanation): boolean =>
    task === null && hasCode(parseReason(reason ?? ''), 'unlinked', 'follow');
  const isMissing = ({ reason }: UrlExplanation): boolean =>
    MISSING_CODES.includes(summaryCode(parseReason(reason ?? '')));

  /** Whether the way that once led to the page was followed again. If not, the crawl had no chance to find it. */
  async function wasLookedFor(file: PageFile, absent: ReadonlyMap<string, PageFile>): Promise<boolean> {
    const passed = new Set<string>();
    let { parent } = file;
    while (parent !== null && !passed.has(parent)) {
      passed.add(parent);
      const answer = await ask(parent);
      const { task } = answer;
      if (task && isMissing(answer)) return task.depth > 0 && task.type === 'page';
      const reason = parseReason(answer.reason ?? '');
      if (task)
        return task.state === 'done'
          ? !hasCode(reason, 'shell', 'render', 'maintenance', 'consent')
          : hasCode(reason, ...DISPLACED);
      if (!isUnlinked(answer)) return false;
      const above = absent.get(parent);
      if (!above) return crawl.seeds === 1;
      parent = above.parent;
    }
    return crawl.seeds === 1;
  }

  return {
    async isGone(file, absent) {
      const answer = await ask(file.url);
      if (answer.page !== null) return answer.page !== file.id;
      if (isUnlinked(answer)) return wasLookedFor(file, absent);
      return isMissing(answer) || hasCode(parseReason(answer.reason ?? ''), ...DISPLACED);
    },
  };
}
