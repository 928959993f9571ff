import { MAX_URL_LENGTH, resolveLink } from '../url.ts';
import { type LinkedData, readLinkedData } from './json-ld.ts';
import { outlineOf } from './outline.ts';
import type { Block, Mark, Outline } from './parts.ts';
import { squeeze } from './words.ts';
import { ASIDE, HEADING, MENU, NOT_OWN } from './zones.ts';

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

function headingOf({ marks, metas, title, blocks }: Outline, data: LinkedData): Mark | null {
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
  if (best && !(best.zone & NOT_OWN) && best.text.length * 2 > title.length) return best;
  const chosen =
    (best && !(best.zone & NOT_OWN)
      ? best
      : (inContent ?? best ?? plain[0] ?? headings.find((mark) => !mark.isLinked))) ?? null;
  return (
    titleLine(
      blocks,
      titles.filter((text) => !sites.includes(text)),
      chosen?.text ?? '',
    ) ?? chosen
  );
}

/** Where `h1` is missing or holds the site's name, the headline is a line that makes up most of the page's title. */
function titleLine(blocks: Block[], titles: string[], rival: string): Mark | null {
  const least = titles.some((title) => title.includes(squeeze(rival))) ? squeeze(rival).length : 0;
  const block = blocks.findIndex(({ zone, text, linkWeight }) => {
    const line = zone & NOT_OWN || (linkWeight > 0 && !(zone & HEADING)) ? '' : squeeze(text);
    return line.length > least && titles.some((title) => line.length * 2 > title.length && title.includes(line));
  });
  const found = blocks[block];
  // A heading of the first rank with a name of its own is not displaced by a later line.
  if (!found || (rival && least === 0 && rival.length > found.text.length / 2)) return null;
  return {
    kind: 'headline',
    text: found.text,
    value: found.text,
    names: '',
    zone: found.zone,
    block,
    isLinked: found.linkWeight > 0,
  };
}
