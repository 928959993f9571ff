import { decodeHTML } from 'entities/decode';
import type { FeedEntry, Page } from '../page/page.ts';
import { isOwnParagraph, type Mark } from '../page/parts.ts';
import { squeeze } from '../page/words.ts';
import { HEADING, NOT_OWN } from '../page/zones.ts';
import { siteNameTest } from './site-name.ts';

const SEPARATOR = /( [-–—·•»«/:~]{1,2} | ?[|｜ㅣ] ?|(?<=\p{sc=Han})[_-](?=\p{sc=Han}))/u;

const FILE_NAME = /^[\w.-]+\.html?$/;
const MANUAL = /^\S+(?: \S+)? (?:manual|documentation|docs|handbook)$/i;

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu) ?? [];

/** Whether a text is the start or the end of a title, up to a separator. */
function isPartOf(title: string, text: string): boolean {
  const parts = title.split(SEPARATOR);
  const wanted = squeeze(text);
  return parts.some((_, index) =>
    [parts.slice(0, index + 1), parts.slice(index)].some((run) => squeeze(run.join('')) === wanted),
  );
}

/** Whether the address ends in these words. A folder with a short name may be the site's or a section's. */
function isSpelledBy(url: string, text: string, minWords: number): boolean {
  const [, name = '', extension] = /\/([^/?#]{1,200}?)(?:(\.html?)|\/)?$/.exec(url) ?? [];
  const isOfPage = extension !== undefined || text.trim().split(' ').length >= minWords;
  return isOfPage && squeeze(text) !== '' && squeeze(text) === squeeze(name);
}

/** Whether a heading that is no part of the title names the page all the same. `stated` is the title for search engines. */
function isHeadline({ title, marks, url }: Page, heading: Mark, stated: string | null | undefined): boolean {
  const known = new Set(wordsOf(`${title} ${stated ?? ''}`));
  const words = wordsOf(heading.text);
  const shared = words.filter((word) => known.has(word)).length;
  const others = marks.filter((mark) => mark.kind === 'h1' && mark !== heading && !(mark.zone & NOT_OWN)).length;
  // A heading with no word of the title is a section's if it has peers, or if the address shows the title to be the page's.
  const isTitleOfPage = others >= 2 || squeeze(URL.parse(url)?.pathname ?? '').includes(squeeze(title));
  if (!stated) return shared > 0 || title === '' || !isTitleOfPage;
  if (heading.kind !== 'h1' || heading.isLinked || words.length < 3) return false;
  // The heading may hold a line above the headline too.
  const isAlike = shared * 3 >= words.length || (others === 0 && (shared > 0 || words.length > 4));
  return isAlike && !squeeze(heading.text).includes(squeeze(stated));
}

/** The heading above the page's first paragraph. */
function firstHeading({ blocks }: Page): string | undefined {
  const first = blocks.find((block) => isOwnParagraph(block) || (block.zone & (HEADING | NOT_OWN)) === HEADING);
  return first && first.zone & HEADING && first.linkWeight === 0 ? first.text : undefined;
}

/** The headline, without the site's name. */
export function titleOf(page: Page, feed?: FeedEntry): string | null {
  const { metas, linkedData, heading } = page;
  const isSite = siteNameTest(page, [page.split?.site]);
  const stated = [linkedData.headline, metas.get('og:title'), metas.get('twitter:title')].find(
    (text) => text && !isSite(text),
  );
  const full = stated ?? page.title;
  const parts = full.split(SEPARATOR);
  if (heading && !isSite(heading.text)) {
    // Some templates escape the title twice.
    const isWholePart = isPartOf(decodeHTML(full), heading.text);
    const isOwn = !(heading.zone & NOT_OWN);
    // Others fill it from the wrong field.
    if (isOwn && !/\p{L}/u.test(full) && !isPartOf(page.title, full) && isPartOf(page.title, heading.text))
      return heading.text;
    if (heading.text === page.split?.own && full === page.title) return heading.text;
    if (
      isWholePart
        ? isOwn || heading.text.length * 2 > full.length || isSpelledBy(page.url, heading.text, 2)
        : isOwn && isHeadline(page, heading, stated)
    )
      return heading.text;
  }
  if (!stated && feed?.title) return feed.title;
  if (!stated && (full === '' || FILE_NAME.test(full))) return (heading?.text ?? firstHeading(page)) || full || null;
  // A post may have no title. Any other page that has only the site's name is known by that.
  if (!stated && page.split?.own === '') return firstHeading(page) ?? (page.isSinglePost ? null : full);
  const count = parts.length;
  while (parts.length > 1 && isSite(parts.at(-1) ?? '')) parts.splice(-2);
  while (parts.length > 1 && isSite(parts[0] ?? '')) parts.splice(0, 2);
  // Where the site's name comes first, the address spells the rest.
  const end = parts.at(-1) ?? '';
  if (!stated && parts.length > 1 && isSpelledBy(page.url, end, 3)) return end.trim();
  if (!stated && parts.length === 3 && MANUAL.test(parts[0] ?? '') && !MANUAL.test(end) && !heading) return end.trim();
  // What follows a bar is never part of a headline, and nor is the short end of a window's title.
  const hasTail = parts.length > 1 && (/[|｜]/.test(parts.at(-2) ?? '') || (!stated && parts.length === count));
  if (hasTail && (parts.at(-1) ?? '').length < parts.slice(0, -2).join('').length) parts.splice(-2);
  return parts.join('').trim() || heading?.text || null;
}
