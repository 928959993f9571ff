import { withoutQuery } from '../content/url/url.ts';
import { followsAllLinks } from '../protocol/options.ts';
import { TIER, VariantRanks } from './filters/variant-ranks.ts';
import type { Frontier } from './frontier/frontier.ts';
import type { CrawlStrategy } from './frontier/strategy.ts';
import type { LeaseTable } from './leases/lease-table.ts';

/** Every page is wanted, in the order in which it was found, except that the variants of one path go last. */
export function siteStrategy(frontier: Frontier, leases: LeaseTable): CrawlStrategy {
  const variants = new VariantRanks();
  return {
    seedType: 'page',
    hostLimitAppliesToLists: false,
    listsWaitForBacklog: true,
    followsStoredPages: followsAllLinks(frontier.settings),
    ranker(links, from) {
      if (from === null) return (_, serial) => serial;
      const isFruitless = from.includes('?') && links.every(({ url }) => withoutQuery(url) === withoutQuery(from));
      return ({ url }, serial) => variants.tierOf(url, isFruitless) * TIER + serial;
    },
    sitemapHint: () => ({}),
    selectLinks: (_, links) => ({ wanted: links, known: [] }),
    waitingEntries: ({ leads = [] }) => leads.filter(({ type }) => type === 'page'),
    // Where not all pages will fit, a tier waits for the better ones under way, whose links may be better too.
    order: () => (queue) => {
      const fitsAll =
        frontier.remainingPages > 2 * frontier.stats.open && frontier.remainingOn(queue.host) > 2 * queue.waiting;
      if (fitsAll || queue.type === 'list') return Infinity;
      const leased = [...(leases.load(queue.host)?.slices ?? [])].filter(
        ({ origin, type }) => origin === queue.origin && type === 'page',
      );
      const best = Math.min(queue.rank, ...leased.map(({ rank = Infinity }) => rank));
      return (Math.floor(best / TIER) + 1) * TIER - 1;
    },
  };
}
