import { PageMemo, type ParsedPage } from '../html/parsed-page.ts';
import { hostKey, MAX_URL_LENGTH, resolveLink, urlKey } from '../url/url.ts';
import { isFrontPage } from './address.ts';
import { isListOfEntries } from './entries.ts';
import { headingOf, isOwnEntry } from './heading.ts';
import { type LinkedData, readLinkedData } from './json-ld.ts';
import { outlineOf } from './outline.ts';
import type { Link, Mark, Outline } from './parts.ts';
import { type SplitTitle, splitTitleOf } from './title-parts.ts';

/** What a feed or a news sitemap said of the page. */
export type FeedEntry = { isListed: boolean; title: string | null; author: string | null; publishedAt: number | null };

/** A page that has been read, with what several decisions share. */
export type Page = Outline & {
  url: string;
  baseUrl: string;
  canonical: string | null;
  linkedData: LinkedData;
  /** Its title, as the site's name and its own. */
  splitTitle: SplitTitle | null;
  /** The heading that names the page, as opposed to the site or a teaser. */
  heading: Mark | null;
  /** Whether it is a list of dated entries, and its markup describes no article. */
  isIndex: boolean;
};

const pages = new PageMemo<Page>();

/** A page is read once, however many ask. */
export function readPage(parsed: ParsedPage, url: string): Page {
  const known = pages.get(parsed);
  const page = known?.url === url ? known : pageOf(outlineOf(parsed.parts()), url);
  pages.set(parsed, page);
  return page;
}

function pageOf(outline: Outline, url: string): Page {
  const baseUrl = ((outline.base ? resolveLink(outline.base, url) : null) ?? url).slice(0, MAX_URL_LENGTH);
  const href = outline.related.find((link) => link.href && /\bcanonical\b/.test(link.rel))?.href;
  const canonical = href ? resolveLink(href, baseUrl) : null;
  const own = [resolveLink(url, url), canonical].filter((address) => address !== null);
  const linkedData = readLinkedData(own.length > 0 ? outline.jsonLd : [], own);
  const sharesWithPage = (target: string | null, keyOf: (url: string) => string): boolean =>
    target !== null && own.some((address) => keyOf(address) === keyOf(target));
  const isSelf = ({ href }: Link): boolean => sharesWithPage(resolveLink(href, baseUrl), urlKey);
  const leadsHome = (link: Link): boolean => {
    const target = resolveLink(link.href, baseUrl);
    return sharesWithPage(target, hostKey) && isFrontPage(target as string) && !isSelf(link);
  };
  const splitTitle = splitTitleOf(outline, leadsHome);
  const heading = headingOf(outline, linkedData, splitTitle, url, isSelf);
  const teasers = outline.teasers.filter((teaser) => !isOwnEntry(outline, teaser, heading));
  const leadsToOtherPost = ({ href }: Link): boolean => {
    const target = resolveLink(href, baseUrl);
    return sharesWithPage(target, hostKey) && !sharesWithPage(target, urlKey);
  };
  const isIndex = !linkedData.isArticle && isListOfEntries(outline, heading, leadsToOtherPost);
  return { ...outline, url, baseUrl, canonical, linkedData, splitTitle, heading, teasers, isIndex };
}
