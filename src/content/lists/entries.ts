// From the raw text of a list's fields to its entries, within the limit on their number.
import { Buffer } from 'node:buffer';
import { decodeHTMLStrict } from 'entities/decode';
import { LIMITS } from '../../platform/limits.ts';
import { parseDate } from '../dates.ts';
import { findDate, ZONE_SLACK_MS } from '../page/written-dates.ts';
import { hostnameOf, MAX_URL_LENGTH, resolveLink } from '../url/url.ts';

export interface ListEntry {
  /** Absolute http(s), with no fragment. */
  url: string;
  /** `list` for a sitemap index's children and a feed's next page. */
  type: 'page' | 'list';
  publishedAt: number | null;
  modifiedAt: number | null;
  title: string | null;
  author: string | null;
}

/** Text as it stands in the XML. */
export type Details = Partial<Record<'published' | 'modified' | 'title' | 'author', string>>;

export const ABSOLUTE = /^\s*https?:\/\//i;
/** Room for the longest URL with its ampersands escaped. */
export const MAX_FIELD_LENGTH = 4 * MAX_URL_LENGTH;
const MAX_TEXT_LENGTH = 500;
/** Every entry repeats the base, so a long one would multiply the list's size. */
const MAX_BASE_LENGTH = 1024;
const DTD_ENTITY = /^[^?&]*&[\w.-]+;/;
const HTML_SIGN = /<\/[a-z]|<(?:br|img)\b/i;

/** Only entities with their semicolon count, so `?a=1&copy=2` survives. */
export const decode = (raw: string): string => (raw.includes('&') ? decodeHTMLStrict(raw) : raw);

export function withBase(base: string, raw: string | undefined): string {
  const resolved = raw ? resolveLink(decode(raw), base) : null;
  return resolved && resolved.length <= MAX_BASE_LENGTH ? resolved : base;
}

export class Entries {
  count = 0;
  /** Whether a URL was left out for the limit. */
  overflowed = false;
  #unusable = 0;
  #batch: ListEntry[] = [];

  add(href: string, base: string, type: ListEntry['type'], details: Details = {}): void {
    if (this.overflowed) return;
    const url = entryUrl(href.trim(), base);
    this.overflowed = (url ? this.count : this.#unusable++) >= LIMITS.listUrls;
    if (!url || this.overflowed) return;
    this.count++;
    this.#batch.push({
      url: copyOf(url),
      type,
      publishedAt: dateOf(details.published),
      modifiedAt: dateOf(details.modified),
      title: plainText(details.title),
      // RSS writes an author as `address (Name)`.
      author: plainText(details.author)?.replace(/^[^\s@]+@\S+ \((.+)\)$/, '$1') ?? null,
    });
  }

  take(): ListEntry[] {
    return this.#batch.splice(0);
  }
}

function entryUrl(href: string, base: string): string | null {
  if (href === '' || href.length >= MAX_FIELD_LENGTH || DTD_ENTITY.test(href)) return null;
  const lacksScheme = href.startsWith('www.') || (!ABSOLUTE.test(href) && href.startsWith(`${hostnameOf(base)}/`));
  const url = resolveLink(lacksScheme ? `//${href}` : href, base);
  return url && url.length <= MAX_URL_LENGTH ? url : null;
}

function dateOf(raw: string | undefined): number | null {
  if (!raw) return null;
  const text = decode(raw);
  // With a short year, a feed's date could be in any order, and a wrong one would rule its entry out.
  const time = parseDate(text) ?? (/\d{4}/.test(text) ? findDate(text) : null);
  // Systems write the start of their epoch, in any zone, for "no date".
  return time !== null && Math.abs(time) <= ZONE_SLACK_MS ? null : time;
}

function plainText(raw: string | undefined): string | null {
  if (!raw) return null;
  // Feeds put escaped HTML in titles and seldom say so. A lone `<div>` is more likely the title's subject.
  const html = decode(raw);
  const text = decode(
    HTML_SIGN.test(html) ? html.replace(/<br\b[^<>]*>/gi, ' ').replace(/<\/?[a-z][^<>]*>/gi, '') : html,
  )
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .slice(0, MAX_TEXT_LENGTH)
    .replace(/[\ud800-\udbff]$/, '');
  return copyOf(text) || null;
}

/** A slice would keep its whole block alive, and Node's URL hands back its input when that needs no change. */
function copyOf(text: string): string {
  return Buffer.from(text).toString();
}
