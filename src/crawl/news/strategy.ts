import { periodInAddress } from '../../content/page/address.ts';
import type { Frontier } from '../frontier/frontier.ts';
import type { History } from '../frontier/history.ts';
import type { CrawlStrategy } from '../frontier/strategy.ts';
import type { LeaseTable } from '../leases/lease-table.ts';
import { selectLinks } from './link-selection.ts';
import { NewsOrder, newsRank } from './order.ts';

/** Lists are read for their links, and articles are fetched newest first. */
export function newsStrategy(frontier: Frontier, leases: LeaseTable, history: History): CrawlStrategy {
  return {
    seedType: 'list',
    hostLimitAppliesToLists: true,
    listsWaitForBacklog: false,
    followsStoredPages: false,
    ranker:
      () =>
      ({ hint }, serial) =>
        newsRank(hint, serial),
    // Some sites name a sitemap for each month of their archive.
    sitemapHint(url, now) {
      const latestAt = periodInAddress(url)?.to;
      return latestAt === undefined || latestAt >= now ? {} : { latestAt, at: latestAt };
    },
    selectLinks: (source, links) => selectLinks(frontier.profiles.get(source.profile), history, source, links),
    waitingEntries: () => [],
    order(isPaused, now) {
      const order = new NewsOrder(frontier, leases, isPaused, now);
      return (queue) => order.limit(queue);
    },
  };
}
