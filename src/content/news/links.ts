import {
  DAY_MS,
  isLaterPage,
  isWholeYear,
  pageOf,
  periodInAddress,
  type Role,
  roleByAddress,
} from '../page/address.ts';
import type { Page } from '../page/page.ts';
import type { Block, Link } from '../page/parts.ts';
import { tidy } from '../page/text.ts';
import { MORE, NEXT_LABELS, OLDER, STANDING_PAGES, squeeze, TOOLS } from '../page/words.ts';
import { findDate, hasZone, latestMeaning, orderOf, ZONE_SLACK_MS } from '../page/written-dates.ts';
import { HEADING, MENU, NOT_OWN, PAGER } from '../page/zones.ts';
import { hostKey, resolveLink, targetOf, urlKey } from '../url/url.ts';
import { originalOf } from './copies.ts';

export interface PageLink {
  /** Absolute, with no fragment. */
  url: string;
  /**
   * article: probably a story. section: probably a list, or a link that cannot be placed. next: this list's next page.
   * archive: an older or peripheral list. feed: RSS, Atom or JSON Feed. other: surely neither a story nor a list.
   */
  role: Role;
  /** For an article, a time beside the link or in its address; for an archive, its period's end. It can only err late. */
  latestAt: number | null;
  /** Where only the article's day is known, the start of that day. */
  earliestAt?: number;
  /** Its date may mean either of two days, as 01/02/2024 does, so it says little about its order. */
  isAmbiguous?: boolean;
  /** The start of an article's headline. */
  headline?: string;
}

/** What a link points to. Links to one address share one target. */
export type Target = { url: string; byAddress: Role | null; isSelf: boolean; isLocal: boolean };

const FEED_TYPE = /^application\/(?:(?:rss|atom|rdf)\+xml|feed\+json)/i;
/** In a class or an id, but not as the end of "holder" or "folder". */
const OLDER_NAME = /(?<![fhb])older/;
const POST_ADDRESS = /\/posts?\/[^/?]+\/?$/;
/** At the root of a site, sections lie beside stories. */
const IN_FOLDER = /\/\/[^/]+\/[^/?]+\/[^/?]/;
const HEADLINE_WEIGHT = 25;
const HEADLINE_LENGTH = 120;
const CARD_LINES = 4;
const MIN_LIKE_HEADLINES = 3;
const MAX_TARGETS_LENGTH = 4_000_000;

export function targetsOf(page: Page): Map<Link, Target> {
  const own = resolveLink(page.url, page.url);
  const byHref = new Map<string, Target | null>();
  const byUrl = new Map<string, Target>();
  const targets = new Map<Link, Target>();
  const [host, key] = own ? [hostKey(own), urlKey(own)] : [];
  let length = 0;
  for (const link of page.links) {
    if (!byHref.has(link.href)) {
      const url = resolveLink(link.href, page.baseUrl);
      length += url?.length ?? 0;
      if (length > MAX_TARGETS_LENGTH) break;
      if (url && !byUrl.has(url)) {
        const isLocal = hostKey(url) === host;
        byUrl.set(url, { url, byAddress: roleByAddress(url), isLocal, isSelf: isLocal && urlKey(url) === key });
      }
      byHref.set(link.href, byUrl.get(url ?? '') ?? null);
    }
    const target = byHref.get(link.href);
    if (target) targets.set(link, target);
  }
  return targets;
}

/** Whether a link is set out as the headline of another story. */
export function isHeadline(page: Page, link: Link, target: Target): boolean {
  if (target.isSelf || link.zone & (MENU | PAGER) || link.weight === 0) return false;
  if (link.weight * 2 < (page.blocks[link.block]?.weight ?? 0)) return false;
  if (target.byAddress === 'article') return link.weight >= 12 || (link.zone & HEADING) !== 0;
  return target.byAddress === null && link.weight >= (link.zone & HEADING ? 15 : HEADLINE_WEIGHT);
}

export function pageLinksOf(page: Page, targets: Map<Link, Target>, isArticle: boolean): PageLink[] {
  const found = new Map<string, PageLink>();
  const twins = new Set<string>();
  const own = pageOf(page.url);
  const withoutTwin = (url: string): string => pageOf(originalOf(url) ?? url).list;
  for (const { rel, type, href, title } of page.related) {
    const url = href ? resolveLink(href, page.baseUrl) : null;
    if (!url || found.has(url)) continue;
    if (rel.includes('amphtml')) twins.add(url);
    else if (FEED_TYPE.test(type) || (/json/.test(type) && /feed/i.test(`${title} ${url.split('/').pop()}`))) {
      const isOfComments =
        /\bcomments?\b/i.test(url) || /comments feed/i.test(title) || (isArticle && roleByAddress(url) === 'other');
      found.set(url, { url, role: isOfComments ? 'other' : 'feed', latestAt: null });
    } else if (/\bnext\b/.test(rel) && !isArticle && url !== page.url)
      found.set(url, { url, role: 'next', latestAt: null });
  }

  const teaserLinks = isArticle ? new Set<Link>() : readOnLinks(targets);
  const roleOf = (link: Link, target: Target): Role => {
    const { url, byAddress } = target;
    // Older posts may lie under a tool's path, such as /search.
    if (byAddress === 'other' && !isArticle && target.isLocal && !target.isSelf && isNext(link, url)) return 'next';
    if (byAddress === 'feed' || byAddress === 'other') return byAddress;
    if (target.isSelf) return isArticle ? 'article' : 'section';
    if (isArticle) {
      // The story's further pages, its print view and its AMP copy.
      const isPart = target.isLocal && !/[?&]p=/.test(url) && withoutTwin(url) === own.list;
      if (isPart || twins.has(url)) return 'other';
    } else if (target.isLocal) {
      const isOfStory = teaserLinks.has(link) || (byAddress === 'article' && link.weight >= HEADLINE_WEIGHT);
      if (isNext(link, url) && !isOfStory) return 'next';
      const { list, number } =
        link.zone & HEADING || link.weight >= HEADLINE_WEIGHT ? { list: '', number: 0 } : pageOf(url);
      if (list === own.list) return number === own.number + 1 ? 'next' : number > 1 ? 'archive' : 'section';
    }
    if (/\b(?:tag|author)\b/.test(link.rel) && !link.rel.includes('category')) return 'archive';
    if (byAddress) return byAddress;
    const label = squeeze(link.label);
    if (!(link.zone & HEADING) && (STANDING_PAGES.has(label) || TOOLS.has(label))) return 'other';
    if (link.zone & PAGER && /^\d+$/.test(label)) return 'archive';
    const isPost = link.rel.includes('bookmark') || (!(link.zone & MENU) && POST_ADDRESS.test(url));
    return isPost || isHeadline(page, link, target) ? 'article' : 'section';
  };
  for (const [link, target] of targets) {
    const known = found.get(target.url);
    if (known && known.role !== 'section' && known.role !== 'archive') continue;
    const role = roleOf(link, target);
    if (!known) found.set(target.url, { url: target.url, role, latestAt: null });
    else if (known.role === 'section' || role === 'next') known.role = role;
  }
  for (const pageLink of shortHeadlines(page, targets, found)) pageLink.role = 'article';
  addTimes(page, targets, found);
  addHeadlines(page, targets, found);
  return [...found.values()];
}

/** Links that are too short to be known as headlines, but are set like the headlines around them and share their folder. */
function shortHeadlines(page: Page, targets: Map<Link, Target>, found: Map<string, PageLink>): PageLink[] {
  const styled = [...targets].filter(([link, { url, isLocal, isSelf }]) => {
    const isStyled = link.zone & HEADING || (link.names.trim() !== '' && link === page.blocks[link.block]?.link);
    return isStyled && link.weight > 0 && isLocal && !isSelf && IN_FOLDER.test(url) && !(link.zone & (NOT_OWN | PAGER));
  });
  const lookOf = ([{ zone, names }, { url }]: [Link, Target]): string =>
    `${zone} ${names} ${url.replace(/[^/]+\/?$/, '')}`;
  return [...Map.groupBy(styled, lookOf).values()].flatMap((group) => {
    const linksOf = (some: typeof group): PageLink[] => some.flatMap(([, { url }]) => found.get(url) ?? []);
    const headlines = linksOf(group).filter(({ role }) => role === 'article').length;
    if (headlines < MIN_LIKE_HEADLINES || headlines * 2 < group.length) return [];
    return linksOf(group.filter(([, { byAddress }]) => byAddress === null)).filter(({ role }) => role === 'section');
  });
}

/** "Weiter" or "Далее" under each teaser means "read on". Two such links may still be a list's two pagers, unless their addresses are stories'. */
function readOnLinks(targets: Map<Link, Target>): Set<Link> {
  const labelled = [...targets].filter(
    ([{ label, weight, zone }, { url, isLocal }]) =>
      isLocal && weight < HEADLINE_WEIGHT && !(zone & PAGER) && NEXT_LABELS.has(squeeze(label)) && !isLaterPage(url),
  );
  const byLabel = Map.groupBy(labelled, ([{ label }]) => label);
  const repeated = [...byLabel.values()].filter((links) => {
    const ledTo = new Set(links.map(([, target]) => target));
    return ledTo.size > (ledTo.values().every(({ byAddress }) => byAddress === 'article') ? 1 : 2);
  });
  return new Set(repeated.flat().map(([link]) => link));
}

function isNext({ rel, label, names, zone, weight }: Link, url: string): boolean {
  if (/\bnext\b/.test(rel) || NEXT_LABELS.has(squeeze(label))) return true;
  if (OLDER_NAME.test(names) || (zone & PAGER && names.includes('next'))) return true;
  // A headline or a section may be about older people.
  const mayBeLabel = weight < HEADLINE_WEIGHT && !(zone & HEADING);
  return mayBeLabel && ((OLDER.test(label) && /\d/.test(targetOf(url))) || (MORE.test(label) && isLaterPage(url)));
}

/** The longest link in a heading goes before any other. A label that leads to several stories is no headline. */
function addHeadlines(page: Page, targets: Map<Link, Target>, found: Map<string, PageLink>): void {
  const links = [...targets].filter(
    ([link, target]) => found.get(target.url)?.role === 'article' && isHeadline(page, link, target),
  );
  const byLabel = Map.groupBy(links, ([{ label }]) => label);
  const rank = ([{ zone, weight }]: [Link, Target]): number => (zone & HEADING ? -weight : 0);
  for (const [link, { url }] of links.sort((a, b) => rank(a) - rank(b))) {
    const sameLabel = byLabel.get(link.label) ?? [];
    if (sameLabel[0]?.[1].url !== url || sameLabel.at(-1)?.[1].url !== url) continue;
    // A card's link holds a kicker, a date and a summary too.
    const lines = page.blocks.slice(link.block, link.block + CARD_LINES).filter((block) => block.link === link);
    const headings = lines.filter(({ zone }) => zone & HEADING);
    (found.get(url) as PageLink).headline ??= tidy(
      (headings.length > 0 ? headings : lines).map(({ start }) => start).join(' '),
      HEADLINE_LENGTH,
    );
  }
}

function addTimes(page: Page, targets: Map<Link, Target>, found: Map<string, PageLink>): void {
  // A time may only err late, so the page's language adds a reading with the year first and rules out none.
  const context = orderOf(page.language) === 'year-first' ? ({ order: 'year-first' } as const) : undefined;
  for (const { from, to, times } of page.teasers) {
    // Teasers nest, so a bound on each keeps the whole linear.
    if (to - from > 30) continue;
    const links = page.links.slice(from, to).flatMap((link) => {
      const pageLink = found.get(targets.get(link)?.url ?? '');
      return pageLink?.role === 'article' ? [{ link, pageLink, story: originalOf(pageLink.url) ?? pageLink.url }] : [];
    });
    const worded = links.filter(({ link }) => link.zone & HEADING || link.weight >= 12);
    const [story, another] = new Set(worded.map((one) => one.story));
    if (another || !worded.some(({ link }) => link.weight * 3 > (page.blocks[link.block]?.weight ?? 0))) continue;
    // A time within a sentence or a headline is that of an event.
    const stated = times.filter(({ block, zone }) => !(zone & HEADING) && isBare(page.blocks[block]));
    // The line around a `time` element shows only its day.
    const exact = stated.filter(({ value }) => hasZone(value));
    const values = (exact.length > 0 ? exact : stated).map(({ value }) => value);
    const readings = values.flatMap((value) => [latestMeaning(value), context && latestMeaning(value, context)]);
    const latest = Math.max(...readings.map((time) => time ?? -Infinity));
    if (latest === -Infinity) continue;
    const earliest = Math.max(...values.map((value) => findDate(value, context) ?? -Infinity));
    for (const { pageLink } of links.filter((one) => one.story === story))
      if (latest > (pageLink.latestAt ?? -Infinity)) setTimes(pageLink, earliest, latest);
  }
  for (const pageLink of found.values()) {
    const period = pageLink.role === 'article' || pageLink.role === 'archive' ? periodInAddress(pageLink.url) : null;
    // In a story's address, a lone year may be its number.
    if (!period || (pageLink.role === 'article' && isWholeYear(period))) continue;
    if (pageLink.latestAt === null || pageLink.latestAt < period.from - DAY_MS)
      setTimes(pageLink, period.from, period.to + ZONE_SLACK_MS);
  }
}

function setTimes(link: PageLink, earliestAt: number, latestAt: number): void {
  const span = latestAt - earliestAt;
  link.latestAt = latestAt;
  link.isAmbiguous = earliestAt === -Infinity || undefined;
  link.earliestAt = link.role === 'article' && span > 0 && span <= DAY_MS + ZONE_SLACK_MS ? earliestAt : undefined;
}

const isBare = (block?: Block): boolean =>
  !block || (block.weight - block.linkWeight <= 70 && !/\p{L}{3}[.。!?]$|\d{4}\.$/u.test(block.text));
