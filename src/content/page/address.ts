import { monthNumber } from '../months.ts';
import {
  ARCHIVES,
  INDEXES,
  PAGE_WORDS,
  SECTIONS,
  STANDING_OR_TOPIC,
  STANDING_PAGES,
  STORIES,
  squeeze,
  TOOLS,
  WRITERS,
} from './words.ts';

export type Role = 'article' | 'section' | 'next' | 'archive' | 'feed' | 'other';

/** In UTC. `to` is the first millisecond after the period. */
export type Period = { from: number; to: number };

type Address = { path: string; segments: string[]; query: URLSearchParams };

export const DAY_MS = 86_400_000;

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const YEAR = '(199\\d|20[0-4]\\d)';
const MONTH = `(\\d\\d?|${MONTHS.join('|')})`;
const DAY_PATTERNS = [
  new RegExp(`/${YEAR}[/-]${MONTH}[/-](\\d\\d?)(?=/|\\.|$)`),
  new RegExp(`/${YEAR}[-_.](\\d\\d)[-_.](\\d\\d)(?!\\d)`),
  new RegExp(`/${YEAR}/?(\\d\\d)(\\d\\d)(?=[/_-].)`),
  new RegExp(`/${YEAR}(\\d\\d)/(\\d\\d)/`),
];
const MONTH_PATTERN = new RegExp(`/${YEAR}[/-]${MONTH}(?=/|$)`);
/** A word after a year's folder. At the end of a path, a short one is more likely a story's name. */
const MONTH_FOLDER = /(?<=\/(?:199|20[0-4])\d\/)(?:\p{L}{3,12}(?=\/.)|\p{L}{5,12}(?=\/?$))/u;
const SITEMAP_DATE = new RegExp(
  `(?<!\\d|\\d{4}[-_])${YEAR}(?:[-_.]?(\\d\\d)(?:[-_.]?(\\d\\d))?|[-_.]${MONTH})?(?![-_]?\\d{4}|\\d)`,
);
const QUERY_DATE = new RegExp(`^${YEAR}(?:[-/]?(\\d\\d)(?:[-/]?(\\d\\d))?)?$`);
/** A folder of stories, or a language. */
const BEFORE_OWN_YEAR = /^(?:blogs?|news|[a-z]{2}(?:[-_][a-z]{2})?)$/;
const ONLY_DATE = new RegExp(`/${YEAR}(?:[/-]${MONTH}(?:[/-]\\d\\d?)?)?$`);

const PAGE_IN_PATH = new RegExp(`(?:[/_-](?:${PAGE_WORDS})[/_-]?|/(?:index|list)[_-])(\\d{1,5})(?:\\.\\w+)?$`);
const PAGE_PARAMETER = new RegExp(`^(?:${PAGE_WORDS}|page_?(?:no|num|number|index)|pagen_\\d|pn)$`, 'i');
const OFFSET_PARAMETER = /^(?:offset|start|skip|cursor|before|updated-max)$/i;
const ID_PARAMETER =
  /^(?:id|idx|idxno|aid|nid|wr_id|no|seq|(?:article|story|news|post|item|content)(?:_?(?:id|no))?)$/i;
const SEARCH_PARAMETER = /^(?:s|q|query|search)$/i;
const TOOL_PARAMETER = /^(?:share|replytocom|add-to-cart|redirect_to|returnurl|attachment_id)$/i;
/** A shop's links that change a visitor's lists. "Basket" alone is also a sport. */
const SHOP_ACTION = /\/(?:cart|basket|bag|wish-?list|compare)\/(?:add|remove|delete|update)(?:\/|$)/;
const PAGE_EXTENSION = /\.(?:s?html?|php|aspx?|jsp|cfm|cms|ece)$/;
const FILE = /\.(?:jpe?g|png|gif|webp|avif|svg|ico|css|js|json|pdf|zip|mp[34]|m4a|mov|webm|docx?|xlsx?|ics|woff2?)$/;
/** As in /why-we-left-vue.js. */
const NAMED_LIKE_FILE = /\/(?:[a-z]+-){3,}[a-z]+\.js(?:on)?$/;
const FEED =
  /(?:\.(?:rss|atom)|\/(?:feed|rss2?|atom)(?:\.xml|\.php)?|\/feed\.json|\/index\.xml|\/(?:feeds?|rss)\/[^/]+\.xml)$/;
const NO_QUERY = new URLSearchParams();
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;

/** Several questions are asked of each link in turn, and parsing it is most of their cost. */
let latest: { url: string; address: Address | null } = { url: '', address: null };

function parse(url: string): Address | null {
  if (url !== latest.url) latest = { url, address: parseAnew(url) };
  return latest.address;
}

function parseAnew(url: string): Address | null {
  const parsed = URL.parse(url);
  if (!parsed) return null;
  const { pathname } = parsed;
  const plain = decoded(pathname)
    .toLowerCase()
    .replace(MONTH_FOLDER, (name) => String(monthNumber(name) ?? name));
  const segments = plain.split('/').filter(Boolean);
  if (/^(?:index|default)\.(?:s?html?|php|aspx?|jsp)$/.test(segments.at(-1) ?? '')) segments.pop();
  return {
    path: segments.map((segment) => `/${segment}`).join(''),
    segments,
    query: url.includes('?') ? parsed.searchParams : NO_QUERY,
  };
}

function decoded(path: string): string {
  try {
    return path.includes('%') ? decodeURIComponent(path) : path;
  } catch {
    return path;
  }
}

const has = ({ query }: Address, name: RegExp): boolean =>
  query.size > 0 && [...query].some(([key, value]) => value && name.test(key));
const wordOf = (segment: string): string => squeeze(segment.replace(PAGE_EXTENSION, ''));

/** What a page probably is, from its address alone. Null when the address says nothing. */
export function roleByAddress(url: string): Role | null {
  const address = parse(url);
  if (!address) return null;
  const { path, segments, query } = address;
  const words = segments.map(wordOf);
  const last = words.at(-1) ?? '';
  if (FEED.test(path) || query.has('feed')) return isCommentFeed(address) ? 'other' : 'feed';
  if (FILE.test(path) && !NAMED_LIKE_FILE.test(path)) return 'other';
  if (SHOP_ACTION.test(path)) return 'other';
  if (has(address, TOOL_PARAMETER) || isSearch(address, words) || /\/comment-page-\d+$/.test(path)) return 'other';
  if (words.at(-2) === 'label' || INDEXES.has(words.at(-2) ?? '')) {
    // A topic's folder may hold stories, which then have a number or a long name.
    if (words.at(-2)?.startsWith('tag')) return 'archive';
    if (!/\d{5}/.test(last)) return hasLongSlug(address) && !WRITERS.has(words.at(-2) ?? '') ? null : 'archive';
  }
  if (isStanding(address, words)) return 'other';
  if (has(address, /^(?:tag|author|m|year)$/) && !has(address, ID_PARAMETER) && !isStory(address)) return 'archive';
  if (ONLY_DATE.test(path) && periodOf(address) && !has(address, ID_PARAMETER)) return 'archive';
  if (SECTIONS.has(words.at(-2) ?? '') && !has(address, PAGE_PARAMETER))
    return hasLongSlug(address) || has(address, ID_PARAMETER) ? null : 'section';
  const { number } = pageOf(url);
  if (/(?:-[^/-]+){3}-page-\d+$/.test(path)) return 'article';
  if (PAGE_IN_PATH.test(path) && number > 1 && !/\d{5}/.test(path)) return 'archive';
  if (isStory(address) && (number === 1 || has(address, ID_PARAMETER))) return 'article';
  if (query.has('p')) return null;
  if (number > 1 || has(address, OFFSET_PARAMETER) || ARCHIVES.has(last) || (last === 'tags' && !liesAmongStories(url)))
    return 'archive';
  return isFrontPage(url) || SECTIONS.has(words[0] ?? '') || has(address, /^(?:cat|category|section)$/)
    ? 'section'
    : null;
}

/** Few topics or sections have a name of six words. */
const hasLongSlug = ({ segments }: Address): boolean => (segments.at(-1) ?? '').split('-').length >= 6;

/** A link to a story may carry the search that found it, and Drupal puts a page's path in `q`. */
function isSearch(address: Address, words: string[]): boolean {
  if (!has(address, SEARCH_PARAMETER)) return false;
  if (words.some((word) => TOOLS.has(word))) return true;
  return !isStory(address) && !/^[\w-]+(?:\/[\w-]+)+$/.test(address.query.get('q') ?? '');
}

function isCommentFeed(address: Address): boolean {
  const segments = address.segments.slice(0, -1);
  const isOfStory = isStory({ ...address, segments, path: address.path.replace(/\/[^/]*$/, '') });
  const isOfList = segments.some((segment) => SECTIONS.has(wordOf(segment)) || /^(?:feeds?|rss)$/.test(segment));
  return (
    /\bcomments?\b/.test(`${address.path} ${address.query.get('feed')}`) ||
    (isOfStory && !isOfList && address.path.endsWith('/feed'))
  );
}

function isStanding(address: Address, words: string[]): boolean {
  const last = words.at(-1) ?? '';
  if (periodOf(address)) return false;
  if (TOOLS.has(last) || STANDING_PAGES.has(last)) return words.length <= 3 && !/\d{4}/.test(address.path);
  // Companies keep their news under "about", and so only tools condemn a whole folder.
  return TOOLS.has(words[0] ?? '') && !isStory(address);
}

function isStory(address: Address): boolean {
  const segments = address.segments.map((segment) => segment.replace(PAGE_EXTENSION, ''));
  const last = segments.at(-1) ?? '';
  if (has(address, ID_PARAMETER) || /^\d{3,}$/.test(address.query.get('p') ?? '')) return true;
  if (periodOf({ ...address, query: NO_QUERY }) && !ONLY_DATE.test(address.path)) {
    if (!address.path.includes('sitemap')) return true;
  }
  if (/^\d+$/.test(last) && STORIES.has(segments.at(-2) ?? '')) return true;
  return (
    segments.slice(-2).some((segment) => /\d{5}/.test(segment)) ||
    isSlug(last) ||
    (/^(?:amp|print)$/.test(last) && isSlug(segments.at(-2) ?? ''))
  );
}

const isSlug = (segment: string): boolean =>
  segment.split(/[-_+ ]+/).filter(Boolean).length >= 4 || (segment.match(UNSPACED)?.length ?? 0) >= 10;

/** The root of a site or of one of its languages. */
export function isFrontPage(url: string): boolean {
  const address = parse(url);
  if (!address || !/^(?:\/(?:home|[a-z]{2}(?:[-_][a-z]{2})?))?$/.test(address.path)) return false;
  return [...address.query.keys()].every((key) => /^(?:utm_.*|ref|lang|hl)$/.test(key));
}

export function hasIdInQuery(url: string): boolean {
  const address = parse(url);
  return address !== null && has(address, ID_PARAMETER);
}

/** As in /posts/snow, whose name is too short to tell by. */
export const liesAmongStories = (url: string): boolean =>
  /^(?:posts?|articles?|stor(?:y|ies))$/.test(parse(url)?.segments.at(-2) ?? '');

/** Whether the address is like those of pages about the site, though it could also be a section's. */
export function mayBeStanding(url: string): boolean {
  const words = parse(url)?.segments.map(wordOf) ?? [];
  return words.slice(0, 2).some((word) => STANDING_PAGES.has(word)) || STANDING_OR_TOPIC.has(words.at(-1) ?? '');
}

/** Which page of which list the address names. `list` is only for comparing. */
export function pageOf(url: string): { list: string; number: number } {
  const address = parse(url);
  if (!address) return { list: url, number: 1 };
  let number = Number(PAGE_IN_PATH.exec(address.path)?.[1] ?? 1);
  const rest = (address.query.size > 0 ? [...address.query] : []).filter(([key, value]) => {
    const isNumber = PAGE_PARAMETER.test(key) ? /^\d{1,5}$/.test(value) : key === 'p' && /^\d\d?$/.test(value);
    if (isNumber) number = Number(value);
    return !isNumber;
  });
  return {
    list: `${address.path.replace(PAGE_IN_PATH, '').replace(PAGE_EXTENSION, '')}?${rest.sort().join('&')}`,
    number,
  };
}

/** Whether the address names a page of a list after its first, by a number or an offset. */
export function isLaterPage(url: string): boolean {
  const address = parse(url);
  return address !== null && (pageOf(url).number > 1 || has(address, OFFSET_PARAMETER));
}

/** The day, month or year that an address names. A date within a story's slug is its subject, and does not count. */
export function periodInAddress(url: string): Period | null {
  const address = parse(url);
  return address && periodOf(address);
}

export const isWholeYear = ({ from, to }: Period): boolean => to - from > 31 * DAY_MS;

/** Whether a lone year may be the page's subject, as in /elections/2024/results but not in /blog/2024/snow. */
export function mayBeAboutYear(url: string): boolean {
  const address = parse(url);
  const period = address && periodOf(address);
  if (!period || !isWholeYear(period)) return false;
  const before = address.segments[address.segments.indexOf(String(new Date(period.from).getUTCFullYear())) - 1];
  return before !== undefined && !ARCHIVES.has(before) && !BEFORE_OWN_YEAR.test(before);
}

function periodOf({ path, segments, query }: Address): Period | null {
  if (query.size === 0 && !/\d{4}/.test(path)) return null;
  const isSitemap = /sitemap/.test(path) || /\.xml(?:\.gz)?$/.test(path);
  const matches = [...DAY_PATTERNS, MONTH_PATTERN].map((pattern) => pattern.exec(path));
  if (isSitemap) matches.push(SITEMAP_DATE.exec(path));
  for (const key of ['date', 'm', 'day', 'month']) matches.push(QUERY_DATE.exec(query.get(key) ?? ''));
  for (const match of matches) {
    const period = match && toPeriod(match[1], match[2] ?? match[4], match[3]);
    if (period) return period;
  }
  const stated = query.get('year') ?? query.get('yyyy');
  if (stated) return toPeriod(stated, query.get('month') ?? query.get('mm'), query.get('day') ?? query.get('dd'));
  // Four digits are as likely a story's number, unless they are a folder or follow a word for the archive.
  const year = segments.find(
    (segment, index) =>
      /^\d{4}$/.test(segment) &&
      (index === 0 ||
        ARCHIVES.has(segments[index - 1] ?? '') ||
        (index < segments.length - 1 && !STORIES.has(segments[index - 1] ?? ''))),
  );
  return toPeriod(year);
}

function toPeriod(yearText?: string, monthText?: string | null, dayText?: string | null): Period | null {
  const year = Number(yearText);
  if (!(Number.isInteger(year) && year >= 1990 && year < 2050)) return null;
  if (!monthText) return { from: Date.UTC(year, 0), to: Date.UTC(year + 1, 0) };
  const month = /^\d+$/.test(monthText) ? Number(monthText) - 1 : MONTHS.indexOf(monthText);
  if (month < 0 || month > 11) return null;
  if (!dayText) return { from: Date.UTC(year, month), to: Date.UTC(year, month + 1) };
  const from = Date.UTC(year, month, Number(dayText));
  return new Date(from).getUTCDate() === Number(dayText) ? { from, to: from + DAY_MS } : null;
}
