// Site mode: every page is stored, and all of its links are taken.

import { isNotice } from '../../content/documents/hollow.ts';
import { HtmlDocument } from '../../content/documents/html.ts';
import { hollowKindOf } from '../../content/documents/main-text.ts';
import { pageLinks } from '../../content/html/page-links.ts';
import { variantHash } from '../../content/html/variant-hash.ts';
import { isFeed } from '../../content/lists/format.ts';
import type { ListBatch } from '../../content/lists/reader.ts';
import { followsAllLinks } from '../../protocol/options.ts';
import { formatReason, HOLLOW_REASONS, hasCode } from '../../protocol/reasons.ts';
import type { AnnotatedLink, FetchedPage } from '../../protocol/report.ts';
import { CHALLENGE } from '../download/http-errors.ts';
import { fingerprintOf, storeIfChanged } from './fingerprint.ts';
import { entryHint } from './news-links.ts';
import type { ParsedPage } from './parsed-page.ts';
import type { Parser } from './parser.ts';

/** What lets the crawl learn which parameters change nothing. A shell looks the same whatever its scripts make of them. */
function variantOf({
  fetched: { url, scan, rendering },
  document,
  note,
}: ParsedPage): Pick<FetchedPage, 'variantHash'> {
  if (!url.includes('?') || !scan || note || rendering || !(document instanceof HtmlDocument)) return {};
  return { variantHash: variantHash(document.html, scan.links, url) };
}

export const siteParser: Parser = {
  mayBeList: (_, { task, settings }) => (task.isSeed && settings.follow !== 'none') || task.type === 'list',

  async readPage(page, batch) {
    const { scan, url, response } = page.fetched;
    const { settings, known, task } = page.context;
    const print = settings.schedule === undefined ? undefined : fingerprintOf(page);
    // The schedule needs the page's present links for a later run in which it fails or answers 304.
    const sendsAllLinks = print !== undefined && (task.hint?.linksHash ?? print.linksHash) !== print.linksHash;
    // With maxDepth, a link counts again on each page, since that page may be the nearer one.
    const isOnce = settings.maxDepth === undefined && !page.nofollow && !sendsAllLinks;
    const isFollowed = followsAllLinks(settings);
    const links = scan ? pageLinks(scan, url, isOnce ? known : undefined) : page.file?.links;
    for (const link of (isFollowed && links) || []) {
      batch.addLink(link);
      if (batch.isFull) await batch.send();
    }
    // Challenges usually carry noindex, which says nothing about the page behind them. Nor may one count as a change.
    if (hasCode(page.note, 'challenge') && (page.noindex || settings.schedule)) return page.missed('failed', CHALLENGE);
    const { unwanted } = page;
    if (unwanted) return { kind: 'list', url, status: response.status, note: formatReason(page.note ?? unwanted) };
    if (page.noindex) {
      // Notices often carry it too. The crawl knows whether one stands in for a page that its schedule has stored.
      const hollow = print && hollowKindOf(page.document, false);
      return isNotice(hollow) ? page.missed('skipped', HOLLOW_REASONS[hollow]) : page.store();
    }
    if (!print) return page.store(variantOf(page));
    const result = storeIfChanged(page, print, variantOf(page));
    const hasAllLinks = sendsAllLinks && isFollowed && batch.isWhole;
    return result.kind === 'unchanged' && hasAllLinks ? { ...result, hasAllLinks } : result;
  },

  listLinks(_, { settings }) {
    const wantsDates = settings.extract !== false || settings.sinceAt !== undefined;
    const add = ({ format, entries }: ListBatch): AnnotatedLink[] =>
      entries.map((entry) => {
        const { url, type } = entry;
        if (type === 'list') return { url, type, hint: { isIndex: true } };
        // Only a stated time of publication makes a page an article that `since` could drop.
        const hint = wantsDates ? entryHint(entry, isFeed(format)) : undefined;
        return { url, type, hint: hint?.entry && hint };
      });
    return { add, end: () => [], passedOver: 0, needsAllEntries: true };
  },
};
