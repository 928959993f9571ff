import { decodeHTML } from 'entities/decode';
import { isByDoxygen } from '../page/doxygen.ts';
import { isSlugOf } from '../page/heading.ts';
import type { FeedEntry, Page } from '../page/page.ts';
import { type Block, type Mark, openingHeading } from '../page/parts.ts';
import { squeeze } from '../page/words.ts';
import { MASTHEAD, NOT_OWN } from '../page/zones.ts';
import { siteNameTest } from './site-name.ts';

const SEPARATOR = /( [-–—·•»«/:~]{1,2} | ?[|｜ㅣ] ?|(?<=\p{sc=Han})[_-](?=\p{sc=Han}))/u;

const FILE_NAME = /^[\w.-]+\.html?$/;
const IS_CUT = /(?:…|\.\.\.)$/;
const MANUAL = /^\S+(?: \S+)? (?:manual|documentation|docs|handbook)$/i;

const wordsOf = (text: string): string[] =>
  text.toLowerCase().match(/\p{sc=Han}{2}|(?:(?!\p{sc=Han})[\p{L}\p{N}]){3,}/gu) ?? [];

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
function isHeadline({ title, marks, url }: Page, heading: Mark, stated: string | undefined): boolean {
  const known = new Set(wordsOf(`${title} ${stated ?? ''}`));
  const words = wordsOf(heading.text);
  const shared = words.filter((word) => known.has(word)).length;
  const others = marks.filter((mark) => mark.kind === 'h1' && mark !== heading && !(mark.zone & NOT_OWN)).length;
  // A heading with no word of the title is a section's if it has peers, or if the address shows the title to be the page's.
  const isTitleOfPage = others >= 2 || squeeze(URL.parse(url)?.pathname ?? '').includes(squeeze(title));
  const isPrice = !/\p{L}{4}/u.test(heading.text) && (/\p{Sc}/u.test(heading.text) || /price/.test(heading.names));
  if (!stated) return shared > 0 || title === '' || (!isTitleOfPage && !isPrice);
  if (heading.kind !== 'h1' || heading.isLinked || words.length < 3) return false;
  // The heading may hold a line above the headline too.
  const isAlike =
    shared * 3 >= words.length || (others === 0 && (shared > 0 || (words.length > 4 && heading.text.includes(' '))));
  const [shown, wanted] = [squeeze(heading.text), squeeze(stated)];
  return isAlike && !(IS_CUT.test(stated) ? shown.endsWith(wanted) : shown.includes(wanted));
}

/** Whether the page's heading is its title. `stated` is the title for search engines. */
function showsTitle(page: Page, heading: Mark, stated: string | undefined): boolean {
  const { text, zone } = heading;
  const full = stated ?? page.title;
  const isOwn = !(zone & NOT_OWN);
  // Some templates fill the stated title from the wrong field.
  if (isOwn && !/\p{L}/u.test(full) && !isPartOf(page.title, full) && isPartOf(page.title, text)) return true;
  if (text === page.splitTitle?.own && full === page.title) return true;
  // Others escape it twice.
  if (!isPartOf(decodeHTML(full), text)) return isOwn && isHeadline(page, heading, stated);
  return isOwn || text.length * 2 > full.length || isSpelledBy(page.url, text, 2);
}

function withoutSiteName(page: Page, stated: string | undefined, isSite: (text: string) => boolean): string {
  const parts = (stated ?? page.title).split(SEPARATOR);
  const count = parts.length;
  while (parts.length > 1 && isSite(parts.at(-1) ?? '')) parts.splice(-2);
  while (parts.length > 1 && isSite(parts[0] ?? '')) parts.splice(0, 2);
  // A dash in a headline sets no site's name apart. A bar does, even if the address has that name too.
  const whole = parts.join('').trim();
  if (parts.length > 1 && !/[|｜]/.test(whole) && isSlugOf(page.url, whole)) return whole;
  // Where the site's name comes first, it is a manual's, or the address spells the rest.
  const end = parts.at(-1) ?? '';
  const followsManual = parts.length === 3 && MANUAL.test(parts[0] ?? '') && !MANUAL.test(end) && !page.heading;
  if (!stated && parts.length > 1 && (followsManual || isSpelledBy(page.url, end, 3))) return end.trim();
  // What follows a bar is never part of a headline, and nor is the short end of a window's title.
  const hasTail = parts.length > 1 && (/[|｜]/.test(parts.at(-2) ?? '') || (!stated && parts.length === count));
  if (hasTail && end.length < parts.slice(0, -2).join('').length) parts.splice(-2);
  return parts.join('').trim();
}

/** The headline, without the site's name. */
export function titleOf(page: Page, feed?: FeedEntry): string | null {
  const { metas, linkedData, heading, title, splitTitle } = page;
  const isSite = siteNameTest(page, [splitTitle?.site]);
  const stated = [linkedData.headline ?? '', metas.get('og:title'), metas.get('twitter:title')].find(
    (text) => text && !isSite(text),
  );
  if (heading?.kind === 'title') return heading.text;
  if (heading && !isSite(heading.text) && showsTitle(page, heading, stated)) return nameOfManPage(page) ?? heading.text;
  if (!stated && feed?.title) return feed.title;
  if (!stated && (title === '' || FILE_NAME.test(title))) return (heading?.text ?? plainHeading(page)) || title || null;
  // A post may have no title. Any other page that has only the site's name is known by that.
  if (!stated && splitTitle?.own === '') return plainHeading(page) ?? (page.isSinglePost ? null : title);
  return (!stated && afterManualName(page)) || withoutSiteName(page, stated, isSite) || heading?.text || null;
}

/** Its first heading is always the same word. */
function nameOfManPage({ heading, blocks }: Page): string | undefined {
  const line = heading?.text === 'NAME' ? blocks[heading.block + 1]?.text : undefined;
  return line && /^\S+(?:, \S+)* [-–—]+ |^\w+::/.test(line) ? line : undefined;
}

/** The page's part of a title such as "Tides: Class Members", where the banner or the heading shows which that is. */
function afterManualName({ title, blocks, links, marks, metas }: Page): string | undefined {
  const [, manual = '', own = ''] = /^(.+?) ?: (.+)/.exec(title) ?? [];
  if (own === '') return undefined;
  const isBanner = ({ zone, text }: Block): boolean => (zone & MASTHEAD) !== 0 && text.startsWith(manual);
  if (isByDoxygen(metas) && blocks.slice(0, 2).some(isBanner)) return own;
  // OCamldoc's heading is "Module Name", with a link to the module's type.
  const heading = marks.find(({ kind, zone, isLinked }) => kind === 'h1' && isLinked && !(zone & NOT_OWN));
  const isOfModule = heading?.text.endsWith(` ${own}`) && links.some(({ href }) => href === `type_${own}.html`);
  return isOfModule ? heading?.text : undefined;
}

function plainHeading({ blocks }: Page): string | undefined {
  const first = openingHeading(blocks);
  return first?.linkWeight === 0 ? first.text : undefined;
}
