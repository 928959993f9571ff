// Where a page shows its own byline and date, as opposed to the masthead's date, a comment's or another story's.
import type { Page } from '../page/page.ts';
import {
  type Block,
  isHeadingMark,
  isOwnParagraph,
  type Link,
  type Mark,
  type Place,
  TEASER_LINK_WEIGHT,
  type Teaser,
} from '../page/parts.ts';
import { PUBLISHED } from '../page/words.ts';
import { findDate } from '../page/written-dates.ts';
import {
  ASIDE,
  CITED,
  CODE,
  COMMENTS,
  CONTENT,
  FOREIGN,
  HEADING,
  MASTHEAD,
  MENU,
  NOT_OWN,
  OVERLAY,
  PAGER,
} from '../page/zones.ts';
import { domainOf } from '../url/domain.ts';
import { creditIn } from './credit-phrases.ts';

/**
 * above: just before the heading. head: between the heading and the story's second paragraph. foot: just after the
 * story's last paragraph. body: elsewhere in the page's own content. aside: in a box beside the story.
 */
export type Position = 'above' | 'head' | 'foot' | 'body' | 'aside';

export interface Line {
  text: string;
  position: Position;
  block: number;
  zone: number;
}

export interface Credits {
  /** The short lines around the heading and after the story. */
  lines: Line[];
  marks: (Omit<Mark, 'isLinked'> & { position: Position })[];
  /** The start of the story's first two paragraphs, of which one may be a summary. */
  openings: string[];
  /** The blocks of the heading and of the story's last paragraph. */
  top: number;
  last: number;
}

const BLOCKS_ABOVE = 4;
const BLOCKS_IN_HEAD = 14;
/** This near the heading, a byline counts although it is in an aside. */
const BLOCKS_BESIDE = 5;
const BLOCKS_IN_FOOT = 6;
/** More blocks than this with no paragraph among them end the story. */
const MAX_GAP = 12;
const MAX_BLOCKS = 1500;
const MAX_TEASER_LINKS = 60;
/** What a template writes before the headline of the post before or after. */
const NEIGHBOUR_LABEL =
  /^(?:prev(?:ious)?|next|older|newer|vorherige[rs]?|nächste[rs]?|zurück(?! zu)|weiter|précédent|suivant)(?: \p{L}+)? ?:/iu;
const ARROW = /^[←«‹]|[→»›]$/;
/** A manual links to its pages for developers as `../contributor/`. */
export const PROFILE_PATH =
  /\/(?:authors?|autor(?:en|es|in|e|i)?|auteurs?|writers?|journalists?|contributors|(?<!\.\.\/)contributor|reporters?|staff|by|byline|av|yazarlar)\/[^/?#]+|\/\?author=\d+$/i;

export function creditsOf(page: Page): Credits {
  const { blocks, heading } = page;
  const foreign = FOREIGN & ~(heading?.zone ?? 0);
  // Some themes lay the heading and the byline over a picture, as its caption.
  const ownZones = ~((heading?.zone ?? 0) & CITED);
  const isParagraph = (block: Block): boolean =>
    !(block.zone & foreign) &&
    isOwnParagraph({ zone: block.zone & ~NOT_OWN, weight: block.weight, linkWeight: block.linkWeight });
  const top = heading?.block ?? blocks.findIndex(isParagraph) - 1;
  const paragraphs = storyOf(blocks, top, isParagraph);
  const [, second = Infinity, third = Infinity] = paragraphs;
  // What comes before a menu is the site's.
  const from = Math.max(0, top - BLOCKS_ABOVE);
  const aboveStart = from + 1 + blocks.slice(from, Math.max(0, top)).findLastIndex(({ zone }) => zone & foreign & MENU);
  const headEnd = Math.min(top + BLOCKS_IN_HEAD, Math.max(second, Math.min(third, top + BLOCKS_BESIDE)));
  const last = paragraphs.at(-1) ?? Infinity;
  const mayBeOwn = ({ zone, block }: Place): boolean =>
    !(zone & foreign) || (zone & CONTENT) !== 0 || Math.abs(block - top) <= BLOCKS_BESIDE;
  const teasers = page.teasers.filter((teaser) => teaser.times.some(mayBeOwn) && linksAway(page, teaser, top));
  const teased = new Set(teasers.flatMap(({ times }) => times));
  const teasedBlocks = new Set([...teased].map(({ block }) => block));
  // A box of the story's own details may link away too, but does not start with a headline.
  const headlined = teasers
    .map((one) => one.blocks)
    .filter(({ from }) => blocks[from]?.linkWeight === blocks[from]?.weight);
  const isInTeaser = (at: number): boolean => headlined.some(({ from, to }) => from <= at && at < to);

  const positionOf = ({ block, zone }: Place): Position | null => {
    const outside = zone & foreign;
    if (outside & (COMMENTS | OVERLAY) || zone & CODE || teasedBlocks.has(block)) return null;
    if (outside & ASIDE && isInTeaser(block)) return null;
    const distance = block - top;
    if (distance < 0 && block >= aboveStart && !(outside & MENU)) {
      if (!(outside & MASTHEAD) || PUBLISHED.test(blocks[block]?.text ?? '')) return 'above';
    }
    if (distance >= 0 && block <= headEnd && (!outside || distance <= (outside & MENU ? 1 : BLOCKS_BESIDE)))
      return 'head';
    if (outside) return outside === ASIDE && zone & CONTENT ? 'aside' : null;
    if (block > last && block <= last + BLOCKS_IN_FOOT) return 'foot';
    return distance > 0 || zone & CONTENT ? 'body' : null;
  };
  const near = [...range(aboveStart, headEnd), ...range(Math.max(headEnd + 1, last - 2), last + BLOCKS_IN_FOOT)];
  const lines = near.flatMap((at): Line[] => {
    const block = blocks[at];
    if (!block?.isShort || at === heading?.block || (block.zone & HEADING && block.linkWeight > 30)) return [];
    if (block.linkWeight > 0 && holdsHeadline(page, block, at)) return [];
    const position = positionOf({ block: at, zone: block.zone });
    // A short last paragraph may be the credit itself.
    return position
      ? [
          {
            text: block.line,
            position: position === 'body' ? 'foot' : position,
            block: at,
            zone: block.zone & ownZones,
          },
        ]
      : [];
  });
  const marks = page.marks.flatMap((mark) => {
    const position = isHeadingMark(mark) ? null : positionOf(mark);
    const { kind, text, value, names, zone, block } = mark;
    return position ? [{ kind, text, value, names, zone: zone & ownZones, block, position }] : [];
  });
  return {
    lines,
    marks,
    top,
    last: paragraphs.at(-1) ?? top,
    openings: paragraphs.slice(0, 2).map((at) => blocks[at]?.start ?? ''),
  };
}

/** A date or a name in a headline is its subject, also in a breadcrumb and in the links to the posts before and after. */
function holdsHeadline(page: Page, { text, weight, linkWeight }: Block, at: number): boolean {
  const { heading, title } = page;
  const own = heading?.text ?? title;
  const trail = own.includes(' ') && text.endsWith(own) ? text.slice(0, -own.length) : '';
  if (/[/›»>] ?$/.test(trail)) return findDate(trail) === null && creditIn(trail) === null;
  if (linkWeight * 2 < weight) return false;
  if (NEIGHBOUR_LABEL.test(text)) return true;
  // A wrapper of the post or of its byline may be named like a pager, as `pagina` is.
  const leadsOn = (link: Link): boolean => isNeighbour(link) && (ARROW.test(text) || /prev|next/.test(link.rel));
  return !((heading?.zone ?? 0) & PAGER) && creditIn(text) === null && linksInBlock(page, at).some(leadsOn);
}

/** A shorter link may be the post's own date. */
const isNeighbour = ({ zone, weight }: Link): boolean => (zone & PAGER) !== 0 && weight >= TEASER_LINK_WEIGHT;

/** Most blocks have none, and are spared the search of all links. */
export const linksInBlock = ({ links, blocks }: Pick<Page, 'links' | 'blocks'>, at: number): Link[] =>
  blocks[at]?.linkWeight ? links.filter(({ block }) => block === at) : [];

const range = (from: number, to: number): number[] =>
  Number.isFinite(to) ? Array.from({ length: Math.max(0, to - from + 1) }, (_, at) => from + at) : [];

/** The indexes of the paragraphs that follow the heading, up to the end of its `article` or to the comments. */
function storyOf(blocks: Block[], top: number, isParagraph: (block: Block) => boolean): number[] {
  const paragraphs: number[] = [];
  for (let at = Math.max(0, top + 1); at < Math.min(blocks.length, top + MAX_BLOCKS); at++) {
    const block = blocks[at] as Block;
    const first = blocks[paragraphs[0] ?? -1];
    if (first && paragraphs.length > 2) {
      const hasLeft = first.zone & ~block.zone & CONTENT || block.zone & ~first.zone & COMMENTS;
      if (hasLeft || at - (paragraphs.at(-1) as number) > MAX_GAP) break;
    }
    if (isParagraph(block)) paragraphs.push(at);
  }
  return paragraphs;
}

/** A byline holds links too, but they are a small part of it or point to its writer. */
function linksAway(page: Page, { from, to, times, blocks: span }: Teaser, top: number): boolean {
  const { links, blocks, heading } = page;
  const isUnderHeading = heading !== null && span.from > top && span.from <= top + BLOCKS_ABOVE;
  return links.slice(from, Math.min(to, from + MAX_TEASER_LINKS)).some((link) => {
    const isByline =
      link.weight < 25 &&
      !(link.zone & HEADING && !heading) &&
      (isUnderHeading || Math.abs(link.block - top) <= BLOCKS_ABOVE);
    // The line under the heading may link to a category with a long name, and to ways of sharing the page.
    const isOfPage = (): boolean =>
      (times.some(({ block }) => block === link.block) && linksInBlock(page, link.block).some(namesWriter)) ||
      (!(link.zone & HEADING) && !leadsWithinSite(page, link));
    return (
      !isByline &&
      link.weight * 3 > (blocks[link.block]?.weight ?? 0) &&
      link.weight > 0 &&
      !/author|#(?:comment|respond)/.test(link.rel + link.href) &&
      // Themes put the date of the last change, hidden, right after that of publication.
      findDate(link.label.replace(/\d{4}/, '$& ')) === null &&
      !(isUnderHeading && isOfPage())
    );
  });
}

const namesWriter = ({ rel, href }: Link): boolean => rel.includes('author') || PROFILE_PATH.test(href);

function leadsWithinSite({ url, baseUrl }: Page, { href }: Link): boolean {
  const [own, target] = [URL.parse(url), URL.parse(href, baseUrl)];
  return target !== null && domainOf(target.href) === domainOf(url) && target.pathname !== own?.pathname;
}
