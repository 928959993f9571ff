// One page, fetched from this machine and read by the code that reads a crawl's pages.

import { HtmlDocument } from '../../../content/documents/html.ts';
import type { ExtractOptions } from '../../../content/extract/extract.ts';
import type { Classification } from '../../../content/news/classify.ts';
import type { PageLink } from '../../../content/news/links.ts';
import { type StoreOption, storeCheck } from '../../../content/url/patterns.ts';
import { hostKey, urlKey } from '../../../content/url/url.ts';
import { filterLink, linkRules } from '../../../crawl/filters/link-filters.ts';
import { parseCrawlOptions, splitOptions } from '../../../protocol/options.ts';
import { formatReason, NOINDEX } from '../../../protocol/reasons.ts';
import { scrapeRequestSchema } from '../../../protocol/scrape-request.ts';
import type { PageRecord } from '../../../protocol/views.ts';
import { ParsedPage } from '../../../runner/parse/parsed-page.ts';
import type { ProxySettings } from '../../proxy/settings.ts';
import { scrapeLocally } from '../shared/local-scrape.ts';

export interface Link {
  url: string;
  /** What news mode takes it for. */
  role: PageLink['role'];
  /** Why a crawl with default options would not follow it, or null. */
  refusal: string | null;
  /** With `store`, whether its page would be stored. */
  isStored?: boolean;
}

export interface Inspection
  extends Pick<PageRecord, 'fields' | 'items' | 'jsonLd' | 'article'>,
    Pick<Classification, 'kind' | 'why' | 'canonical'> {
  url: string;
  notes: string[];
  /** With `store`, why a crawl would not store the page, or null. */
  notStored?: string | null;
  links: Link[];
}

export async function inspectPage(
  address: string,
  { store, ...options }: ExtractOptions & { store?: StoreOption },
  signal: AbortSignal,
  proxies?: ProxySettings,
): Promise<Inspection> {
  const request = scrapeRequestSchema.parse({ url: address, links: true, ...options });
  const { record, page: scraped, isKnownForbidden } = await scrapeLocally(request, signal, proxies);
  // Unlike a scrape, a crawl obeys the page's own directives.
  const { settings } = splitOptions(parseCrawlOptions({ url: address }));
  const page = new ParsedPage(scraped.fetched, { ...scraped.context, settings }, scraped.document);
  const { url, scan } = page.fetched;
  const { kind, why, canonical, links: classified } = classify(page);
  const found = new Map<string, Pick<Link, 'url' | 'role'>>();
  for (const link of record.links ?? []) found.set(urlKey(link), { url: link, role: 'other' });
  for (const { url: link, role } of classified) found.set(urlKey(link), { url: link, role });
  found.delete(urlKey(url));

  const notes = [
    record.note,
    page.noindex && `${formatReason(NOINDEX)}, so a crawl does not store it`,
    scan?.refresh && `the page refreshes to ${scan.refresh.url}`,
  ].filter((note) => typeof note === 'string');
  const rules = linkRules(settings);
  const refusalOf = (link: string): string | null => {
    if (page.nofollow) return 'the page says nofollow';
    if (hostKey(link) !== hostKey(url)) return 'another host';
    if (isKnownForbidden(link)) return 'robots.txt';
    const refusal = filterLink(link, null, rules);
    return refusal && (refusal.code === 'trap' ? 'a trap' : refusal.detail);
  };
  const checkStore = store === undefined ? undefined : storeCheck(store);
  const links = [...found.values()].map((link) => ({
    ...link,
    refusal: refusalOf(link.url),
    isStored: checkStore && checkStore(link.url) === null,
  }));
  const { fields, items, jsonLd, article } = record;
  const notStored = checkStore?.(url);
  return { url, kind, why, canonical, notes, notStored, fields, items, jsonLd, article, links };
}

function classify({ document, fetched }: ParsedPage): Omit<Classification, 'metadata'> {
  if (document instanceof HtmlDocument) return document.classify();
  return { kind: 'other', why: `it is ${fetched.contentType}, and not a web page`, canonical: null, links: [] };
}
