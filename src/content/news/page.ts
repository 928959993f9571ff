import { MAX_URL_LENGTH, resolveLink } from '../url.ts';
import { type LinkedData, readLinkedData } from './json-ld.ts';
import { type Mark, type Outline, outlineOf } from './outline.ts';
import { squeeze } from './words.ts';
import { ASIDE, MENU, NOT_OWN } from './zones.ts';

/** What a feed or a news sitemap said of the page. */
export type FeedEntry = { isListed: boolean; title: string | null; author: string | null; publishedAt: number | null };

/** A page that has been read, with what several decisions share. */
export type Page = Outline & {
  url: string;
  baseUrl: string;
  canonical: string | null;
  linkedData: LinkedData;
  /** The heading that names the page, as opposed to the site or a teaser. */
  heading: Mark | null;
};

export function readPage(html: string, url: string): Page {
  const outline = outlineOf(html);
  const baseUrl = ((outline.base ? resolveLink(outline.base, url) : null) ?? url).slice(0, MAX_URL_LENGTH);
  const href = outline.related.find((link) => link.href && /\bcanonical\b/.test(link.rel))?.href;
  const canonical = href ? resolveLink(href, baseUrl) : null;
  const own = [resolveLink(url, url), canonical].filter((address) => address !== null);
  const linkedData = readLinkedData(own.length > 0 ? outline.jsonLd : [], own);
  return { ...outline, url, baseUrl, canonical, linkedData, heading: headingOf(outline, linkedData) };
}

function headingOf({ marks, metas, title }: Outline, data: LinkedData): Mark | null {
  const sites = [metas.get('og:site_name') ?? '', ...data.siteNames].map(squeeze);
  const titles = [data.headline ?? '', metas.get('og:title') ?? '', title].map(squeeze);
  const headings = marks.filter(
    ({ kind, text }) => (kind === 'h1' || kind === 'headline') && squeeze(text) && !sites.includes(squeeze(text)),
  );
  const named = headings.filter(
    (mark) => titles.some((text) => text.includes(squeeze(mark.text))) && !(mark.isLinked && mark.zone & NOT_OWN),
  );
  // The site's name may be in the title as well, but is seldom the longer part.
  const rank = (mark: Mark): number => (mark.zone & NOT_OWN ? 0 : 1000) + mark.text.length;
  const best = named.sort((a, b) => rank(b) - rank(a))[0];
  const plain = headings.filter((mark) => mark.kind === 'h1' && !mark.isLinked && !(mark.zone & (MENU | ASIDE)));
  const inContent = plain.find((mark) => !(mark.zone & NOT_OWN));
  return (best && !(best.zone & NOT_OWN) ? best : (inContent ?? best ?? plain[0])) ?? null;
}
