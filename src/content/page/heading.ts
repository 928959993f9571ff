// Which heading names the page, as opposed to the site or a teaser.
import { isByDoxygen } from './doxygen.ts';
import type { LinkedData } from './json-ld.ts';
import {
  type Block,
  isOwnParagraph,
  type Link,
  type Mark,
  type Outline,
  TEASER_LINK_WEIGHT,
  type Teaser,
} from './parts.ts';
import { blockOfTitlePart, type SplitTitle } from './title-parts.ts';
import { squeeze } from './words.ts';
import { ASIDE, CONTENT, HEADING, MENU, NOT_OWN } from './zones.ts';

/** Teasers nest, so a bound on each keeps the whole linear. */
const MAX_ENTRY_LINKS = 60;
/** How many blocks, such as a date and a byline, may lie between a heading and its story. */
const MAX_BLOCKS_BETWEEN = 6;
/** The words at the end of a path, of which there are several. */
const SLUG = /\/([a-z\d]+(?:[-_][a-z\d]+)+)(?:\.html?|\/)?(?:[?#]|$)/i;

export function headingOf(
  outline: Outline,
  data: LinkedData,
  split: SplitTitle | null,
  url: string,
  isSelf: (link: Link) => boolean,
): Mark | null {
  const { blocks, marks } = outline;
  const line = marks.find(({ kind, text, zone }) => kind === 'title' && text !== '' && !(zone & NOT_OWN));
  if (line && !data.headline) return { ...line, isLinked: false };
  const stated = statedHeading(outline, data, split);
  const isOwn = stated !== null && !(stated.zone & NOT_OWN);
  if (isOwn && !stated.isLinked)
    return postHeadingAbove(outline, stated, isSelf) ?? lineUnderTagline(outline, stated, url) ?? stated;
  const candidates = isOwn ? [stated.block] : headingsAboveStory(blocks);
  // Blogs link a post's heading to the post, on its own page too.
  const permalink = candidates.find((at) => {
    const block = blocks[at];
    return block?.link && block.linkWeight * 2 > block.weight && isSelf(block.link);
  });
  if (permalink !== undefined) return { ...(isOwn ? stated : markOf(blocks, permalink)), isLinked: false };
  const plain = candidates.find((at) => blocks[at]?.linkWeight === 0);
  if (stated) return stated;
  const own = selfLinkedTitle(outline, isSelf);
  if (own) return { ...own, isLinked: false };
  const named = plain !== undefined && namesOnlySite(outline) ? plain : lineOfSlug(blocks, url);
  return named === undefined ? null : markOf(blocks, named);
}

/** A layout may name the wrapper of the whole post after the sidebar beside it. */
function selfLinkedTitle({ marks, blocks, title }: Outline, isSelf: (link: Link) => boolean): Mark | undefined {
  return marks.find(({ kind, zone, block, text }) => {
    const link = blocks[block]?.link;
    return kind === 'h1' && (zone & NOT_OWN) === ASIDE && link && isSelf(link) && title.startsWith(text);
  });
}

/** As an address spells it, where "für" is "fur" or "fuer". */
const asSlug = (text: string): string =>
  squeeze(text.normalize('NFD').replace(/\p{M}/gu, ''))
    .replaceAll('ß', 'ss')
    .replace(/(?<=[aou])e/g, '');

/** Whether the page's address was made from this text. */
export function isSlugOf(url: string, text: string): boolean {
  const slug = SLUG.exec(url)?.[1];
  return slug !== undefined && asSlug(slug) === asSlug(text);
}

/** Whether it has the slug's longest word, as a notice that stands in for the page has not. */
export function hasWordOfSlug(text: string, slug: string): boolean {
  const [word = ''] = slug
    .split(/[-_]/)
    .map(asSlug)
    .sort((a, b) => b.length - a.length);
  return word !== '' && asSlug(text).includes(word);
}

/** The line above the story from which the page's address was made. */
function lineOfSlug(blocks: Block[], url: string): number | undefined {
  const slug = asSlug(SLUG.exec(url)?.[1] ?? '');
  if (slug === '') return undefined;
  return linesAboveStory(blocks).find((at) => blocks[at]?.linkWeight === 0 && asSlug(blocks[at].text) === slug);
}

/** The title may have the tagline under the site's linked name, and then the line that the address spells. */
function lineUnderTagline({ blocks, marks, title }: Outline, stated: Mark, url: string): Mark | null {
  const isSiteName = ({ kind, block, isLinked }: Mark): boolean =>
    kind === 'h1' && isLinked && block === stated.block - 1;
  if (stated.kind === 'h1' || !marks.some(isSiteName)) return null;
  const at = lineOfSlug(blocks, url);
  const line = at === undefined ? null : markOf(blocks, at);
  return line && squeeze(title) === squeeze(stated.text + line.text) ? line : null;
}

/** Whether what looks like a teaser is the page's own entry, so that its times are the page's. */
export function isOwnEntry({ links, blocks }: Outline, teaser: Teaser, heading: Mark | null): boolean {
  const { from, to, blocks: span } = teaser;
  if (!heading || heading.isLinked) return false;
  if (isDatedStory(blocks, teaser, heading)) return true;
  if (to - from > MAX_ENTRY_LINKS || heading.block < span.from || heading.block >= span.to) return false;
  const own = blocks[heading.block]?.link;
  // The page's first line may be the site's name, as a linked heading.
  const isHeadline = ({ zone, block }: Link): boolean =>
    (zone & HEADING) !== 0 && (block > 0 || block === heading.block);
  return links.slice(from, to).every((link) => link.href === own?.href || !isHeadline(link));
}

/** Its time lies just under the page's heading, and paragraphs follow that time before any other story's headline. */
function isDatedStory(blocks: Block[], { times, blocks: span }: Teaser, heading: Mark): boolean {
  const at = times[0]?.block ?? -1;
  if (at < heading.block || at > heading.block + MAX_BLOCKS_BETWEEN) return false;
  const rest = blocks.slice(heading.block + 1, span.to);
  const end = rest.findIndex(
    (block) => block.link && block.isShort && (block.zone & HEADING || block.link.weight >= TEASER_LINK_WEIGHT),
  );
  return rest.slice(at - heading.block, end < 0 ? undefined : end).some(isOwnParagraph);
}

/** A post's own text may have an `h1`, under a lesser heading that the title repeats and that links to the post. */
function postHeadingAbove({ blocks, title }: Outline, stated: Mark, isSelf: (link: Link) => boolean): Mark | null {
  if (squeeze(title).includes(squeeze(stated.text))) return null;
  const at = headingsAboveStory(blocks).find((index) => {
    const { link, text } = blocks[index] as Block;
    return index < stated.block && link && squeeze(title).startsWith(squeeze(text)) && isSelf(link);
  });
  return at === undefined ? null : { ...markOf(blocks, at), isLinked: false };
}

function linesAboveStory(blocks: Block[]): number[] {
  const start = blocks.findIndex(isOwnParagraph);
  if (start < 0) return [];
  const from = Math.max(0, start - MAX_BLOCKS_BETWEEN);
  return blocks.slice(from, start).flatMap(({ zone, text }, at) => (zone & NOT_OWN || text === '' ? [] : [from + at]));
}

const headingsAboveStory = (blocks: Block[]): number[] =>
  linesAboveStory(blocks).filter((at) => (blocks[at] as Block).zone & HEADING);

/** Some sites give every page one title, which their masthead repeats. */
function namesOnlySite({ title, marks }: Outline): boolean {
  const isSiteName = ({ kind, text, zone, isLinked }: Mark): boolean =>
    kind === 'h1' && isLinked && (zone & NOT_OWN) !== 0 && squeeze(text) === squeeze(title);
  return marks.some(isSiteName);
}

function markOf(blocks: Block[], block: number): Mark {
  const { text, zone, linkWeight } = blocks[block] as Block;
  return { kind: 'headline', text, value: text, names: '', zone, block, isLinked: linkWeight > 0 };
}

/** The heading that the page's title repeats, or else the likeliest `h1`. */
function statedHeading(
  { marks, metas, title, blocks }: Outline,
  data: LinkedData,
  split: SplitTitle | null,
): Mark | null {
  const sites = [metas.get('og:site_name') ?? '', split?.site ?? '', ...data.siteNames].map(squeeze);
  const titles = [data.headline ?? '', metas.get('og:title') ?? '', title, split?.own ?? ''].map(squeeze);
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
  const hasTextBetween = (from: number, to: number): boolean =>
    blocks.slice(from, to).filter(isOwnParagraph).length > 1;
  // Under the paragraphs of a heading that the title has too, a line heads a section or a recipe's card.
  const isInText = (at: number): boolean =>
    inContent !== undefined && named.includes(inContent) && hasTextBetween(inContent.block, at);
  // An `h1` that the title lacks heads a section if more than a standfirst lies above it.
  const isSectionBelow = (at: number, mark: Mark): boolean => !named.includes(mark) && hasTextBetween(at, mark.block);
  const part = blockOfTitlePart(title, blocks);
  const shown = blocks[part];
  if (shown && !sites.includes(squeeze(shown.text))) {
    const hasBetter =
      isInText(part) ||
      (inContent && part < inContent.block && !isSectionBelow(part, inContent)) ||
      (best && best.block > part && best.text.length > shown.text.length);
    // A template for Doxygen may lack the usual box around the page's name.
    const isLineEnough = headings.length === 0 || isByDoxygen(metas);
    if (shown.zone & HEADING ? !hasBetter : isLineEnough)
      return headings.find((mark) => mark.block === part) ?? markOf(blocks, part);
  }
  if (best && !(best.zone & NOT_OWN) && best.text.length * 2 > title.length) return best;
  // Under a header that shows the whole title, several `h1` are sections, unless one heads the `main` or an `article`.
  const hasSections = plain.length > 2 && !plain.some(({ zone }) => zone & CONTENT);
  if (best && hasSections && named.length === 1 && plain[0] === best && best.text === title) return best;
  // Under a line that shows the whole title, several `h1` that it lacks are sections.
  const line = best || plain.length < 2 ? -1 : lineWith(squeeze(title), blocks.slice(0, plain[0]?.block));
  if (line >= 0 && !sites.includes(squeeze(title))) return markOf(blocks, line);
  const chosen =
    (best && !(best.zone & NOT_OWN)
      ? best
      : (inContent ?? best ?? plain[0] ?? headings.find((mark) => !mark.isLinked))) ?? null;
  const longer = titleLine(
    blocks,
    titles.filter((text) => !sites.includes(text)),
    chosen?.text ?? '',
  );
  return longer && !isInText(longer.block) ? longer : chosen;
}

const lineWith = (wanted: string, blocks: Block[]): number =>
  blocks.findIndex(
    (one) => !(one.zone & NOT_OWN) && one.linkWeight === 0 && wanted !== '' && squeeze(one.text) === wanted,
  );

/** Where `h1` is missing or holds the site's name, the headline is a line that makes up most of the page's title. */
function titleLine(blocks: Block[], titles: string[], rival: string): Mark | null {
  const least = titles.some((title) => title.includes(squeeze(rival))) ? squeeze(rival).length : 0;
  const lengths = titles.map(({ length }) => length).filter(Boolean);
  const [shortest, longest] = [Math.min(...lengths), Math.max(...lengths)];
  const block = blocks.findIndex((one) => {
    const { zone, weight, linkWeight } = one;
    if (zone & NOT_OWN || (linkWeight > 0 && !(zone & HEADING)) || weight * 2 < shortest || weight > longest * 2.5)
      return false;
    const line = squeeze(one.text);
    return line.length > least && titles.some((title) => line.length * 2 > title.length && title.includes(line));
  });
  const found = blocks[block];
  // A heading of the first rank with a name of its own is not displaced by a later line.
  if (!found || (rival && least === 0 && rival.length > found.text.length / 2)) return null;
  return markOf(blocks, block);
}
