// Gives each link of a list its type and its estimated date, which sets the order of a news crawl.

import { isFeed } from '../../content/lists/format.ts';
import type { ListBatch, ListEntry } from '../../content/lists/reader.ts';
import type { PageLink } from '../../content/news/classify.ts';
import { mayBeAboutYear, periodInAddress, roleByAddress } from '../../content/page/address.ts';
import { globMatcher } from '../../content/url/glob.ts';
import { targetOf } from '../../content/url/url.ts';
import type { LinkHint } from '../../protocol/hints.ts';
import type { Settings } from '../../protocol/options.ts';
import type { AnnotatedLink } from '../../protocol/report.ts';
import { latestMeant } from '../../protocol/since.ts';
import type { ListLinks } from './parser.ts';

/** How much older an undated link is taken to be than the one above it. */
const STEP_MS = 600_000;
/** Of articles with one date, those on a list's next page come after those on this page. */
const PAGE_STEP_MS = 1000;
const DAY_MS = 86_400_000;
/** A part of a sitemap that changed this lately is read before any article. */
const FRESH_MS = 2 * DAY_MS;
const MAX_FRESH_DEPTH = 3;
/** New entries are added at one end of an undated list, and this many at each end are taken for new. */
const UNDATED_PARTS = 5;
const UNDATED_ENTRIES = 100;

export type Override = (url: string) => 'article' | 'list' | null;

/** What the user's patterns say of a URL. Where both kinds match, the pattern with more literal characters wins. */
export function overrideOf(settings: Pick<Settings, 'listPatterns' | 'articlePatterns'>): Override {
  const rules = [
    ...settings.articlePatterns.map((pattern) => ({ pattern, kind: 'article' as const })),
    ...settings.listPatterns.map((pattern) => ({ pattern, kind: 'list' as const })),
  ]
    .map(({ pattern, kind }) => ({ kind, weight: pattern.replaceAll('*', '').length, matches: globMatcher([pattern]) }))
    .sort((a, b) => b.weight - a.weight);
  return (url) => rules.find(({ matches }) => matches(targetOf(url)))?.kind ?? null;
}

/** The list that is being read. */
export interface ListContext {
  url: string;
  depth: number;
  hint: LinkHint | null;
  override: Override;
  /** Whether only recent articles are wanted, so that lists of unknown age are not worth reading. */
  isRecentOnly: boolean;
  now: number;
}

function overridden({ url, role }: Pick<PageLink, 'url' | 'role'>, override: Override): PageLink['role'] {
  const kind = override(url);
  if (kind === null) return role;
  return kind === 'article' ? 'article' : role === 'next' || role === 'feed' ? role : 'section';
}

/** The links of an HTML list. A list with no `at` is a fresh one, and goes before all articles. */
export function annotatePageLinks(found: readonly PageLink[], context: ListContext): AnnotatedLink[] {
  const { hint, depth, override, now } = context;
  const links = found.map((link) => ({ ...link, role: overridden(link, override) }));
  let cursor = hint?.at ?? now;
  let tail = cursor;
  const articles = links
    .filter(({ role }) => role === 'article')
    .map(({ url, latestAt, earliestAt, isAmbiguous, headline }, position): AnnotatedLink => {
      // A day counts as its start, or its articles would all go before the newer ones whose time a feed gives.
      cursor =
        latestAt === null || isAmbiguous
          ? cursor - STEP_MS
          : Math.min(earliestAt ?? latestAt, now) - depth * PAGE_STEP_MS - position;
      tail = Math.min(tail, cursor);
      return { url, type: 'page', hint: { at: cursor, latestAt: latestAt ?? undefined, isHeadlined: true, headline } };
    });
  // The median date ignores old favourites in a sidebar, and errs towards reading the next page early.
  const dates = articles.flatMap((link) => (link.hint?.latestAt === undefined ? [] : (link.hint.at ?? [])));
  const nextAt = 2 * dates.length > articles.length ? (dates.sort((a, b) => b - a)[dates.length >> 1] as number) : tail;

  const isFresh = hint?.at === undefined && depth < MAX_FRESH_DEPTH;
  const isHub = articles.length === 0;
  const folder = context.url.replace(/\?.*|\/?$/, '/');
  const lists = links.flatMap(({ url, role, latestAt }): AnnotatedLink[] => {
    const list = (own: LinkHint | undefined): AnnotatedLink[] => [{ url, type: 'list', hint: own }];
    if (role === 'article') return [];
    if (role === 'other') return list({ refusal: 'its address or wording shows that it is no article and no list' });
    if (role === 'feed') return isFresh ? list({ isIndex: true, isFree: depth === 0 || undefined }) : [];
    if (role === 'next') return list({ at: nextAt - 1, isNext: true });
    // Allows one day for the site's time zone.
    if (role === 'archive' && (periodInAddress(url)?.from ?? 0) > now + DAY_MS)
      return list({ refusal: 'it is the archive of a time that has not come' });
    if (latestAt !== null) return list({ at: Math.min(latestAt, isHub ? now : tail) - 1, latestAt });
    if (isFresh && (isHub || (role === 'section' && (depth === 0 || url.startsWith(folder))))) return list(undefined);
    if (role === 'archive' && context.isRecentOnly) return list({ isPeripheral: true });
    return list({ at: tail - (role === 'archive' ? DAY_MS : 1), isAside: true });
  });
  return [...articles, ...lists];
}

function latestOf({ url, type, publishedAt, modifiedAt }: ListEntry): number | undefined {
  if (publishedAt !== null) return latestMeant(publishedAt);
  const period = type === 'page' && modifiedAt !== null && mayBeAboutYear(url) ? null : periodInAddress(url);
  const latest = Math.min(modifiedAt === null ? Infinity : latestMeant(modifiedAt), period?.to ?? Infinity);
  return latest === Infinity ? undefined : latest;
}

/** What a feed or a sitemap says of an entry, in either mode. */
export function entryHint(entry: ListEntry, isOfFeed: boolean): LinkHint {
  const { url, modifiedAt, title, author } = entry;
  // Atom requires only `updated`. It stands for the publication, unless the address shows that to be earlier.
  const isOnlyTime = isOfFeed && (modifiedAt ?? 0) < (periodInAddress(url)?.to ?? Infinity) + DAY_MS;
  const publishedAt = entry.publishedAt ?? (isOnlyTime ? modifiedAt : null);
  const isListed = isOfFeed || publishedAt !== null;
  return { latestAt: latestOf(entry), entry: isListed ? { publishedAt, title, author } : undefined };
}

/** Turns the entries of one sitemap or feed into links, as they stream by. */
export class EntryLinks implements ListLinks {
  readonly needsAllEntries = false;
  /** Undated entries that were left out. */
  passedOver = 0;
  readonly #context: ListContext;
  #position = 0;
  #undated = 0;
  #oldestAt: number;
  /** The latest undated entries, kept back until it is known whether they end the list. */
  #held: AnnotatedLink[] = [];

  constructor(context: ListContext) {
    this.#context = context;
    this.#oldestAt = context.hint?.at ?? context.now;
  }

  add({ format, entries }: ListBatch): AnnotatedLink[] {
    const isOfFeed = isFeed(format);
    return entries.flatMap((entry) => {
      this.#position++;
      if (entry.type === 'page') return this.#page(entry, isOfFeed);
      if (!isOfFeed) return this.#part(entry);
      return [{ url: entry.url, type: 'list', hint: { isIndex: true, isNext: true, at: this.#oldestAt - STEP_MS } }];
    });
  }

  end(): AnnotatedLink[] {
    return this.#held.map((link) => (link.type === 'list' ? { ...link, hint: { isIndex: true } } : link));
  }

  #hold(link: AnnotatedLink, atEachEnd: number): AnnotatedLink[] {
    this.#held.push(link);
    if (this.#held.length <= atEachEnd) return [];
    const inner = this.#held.splice(0, 1);
    if (!this.#context.isRecentOnly) return inner;
    this.passedOver++;
    return [];
  }

  #part(entry: ListEntry): AnnotatedLink[] {
    const { url } = entry;
    const latestAt = latestOf(entry);
    const part = (at: number | undefined): AnnotatedLink => ({
      url,
      type: 'list',
      hint: { isIndex: true, at, latestAt },
    });
    if (latestAt !== undefined) return [part(latestAt > this.#context.now - FRESH_MS ? undefined : latestAt)];
    const isFresh = this.#undated++ < UNDATED_PARTS || /news|latest|recent/i.test(targetOf(url));
    return isFresh ? [part(undefined)] : this.#hold(part(-this.#position), UNDATED_PARTS);
  }

  #page(entry: ListEntry, isOfFeed: boolean): AnnotatedLink[] {
    const { url } = entry;
    const { override, now, isRecentOnly } = this.#context;
    const hint = entryHint(entry, isOfFeed);
    const role = overridden({ url, role: hint.entry ? 'article' : (roleByAddress(url) ?? 'article') }, override);
    if (role === 'other') return [{ url, type: 'list', hint: { refusal: 'its address shows that it is no article' } }];
    if (role !== 'article') return [{ url, type: 'list', hint: isRecentOnly ? { isPeripheral: true } : { at: 0 } }];
    if (hint.latestAt === undefined && !isOfFeed) {
      const link: AnnotatedLink = { url, type: 'page', hint: { at: -this.#position } };
      return this.#undated++ < UNDATED_ENTRIES ? [link] : this.#hold(link, UNDATED_ENTRIES);
    }
    const period = periodInAddress(url);
    const isDay = period !== null && period.to === hint.latestAt && period.to - period.from === DAY_MS;
    const estimate = isDay ? period.from : hint.latestAt;
    const at = estimate === undefined ? this.#oldestAt - STEP_MS : Math.min(estimate, now) - this.#position;
    this.#oldestAt = Math.min(this.#oldestAt, at);
    return [{ url, type: 'page', hint: { ...hint, at } }];
  }
}
