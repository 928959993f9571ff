// Single signs of what a page is, which `kind.ts` weighs against each other.
import { creditIn } from '../metadata/credit-phrases.ts';
import { declaredDate } from '../metadata/date.ts';
import type { Metadata } from '../metadata/metadata.ts';
import { dateInSidebar } from '../metadata/sidebar-date.ts';
import { isFrontPage } from '../page/address.ts';
import { hasWordOfSlug } from '../page/heading.ts';
import type { Page } from '../page/page.ts';
import { isTime, type Link, openingHeading } from '../page/parts.ts';
import { findDate } from '../page/written-dates.ts';
import { FOREIGN, HEADING, MENU, NOT_OWN, PAGER } from '../page/zones.ts';
import type { Target } from './links.ts';
import type { Shape } from './shape.ts';

/** More plain headings than this, with no long run of paragraphs, make a page about a service. */
const MAX_SECTIONS = 7;
/** How many blocks, such as tags and a writer's name, may lie between a heading and its date. */
const BYLINE_BLOCKS = 6;
const NAME_AFTER_DAY = /\/20\d\d\/\d\d\/\d\d\/(?!index\.)([^/?.]+)(?:\.\w+|\/)?$/;

/** It has a dated heading and little text. With links to other pages and no writer, it is more likely a section. */
export function looksLikeBriefPost(page: Page, targets: Map<Link, Target>, shape: Shape, metadata: Metadata): boolean {
  if (shape.hasOwnText || shape.headlines > 0 || metadata.publishedAt === null) return false;
  const isMarked = hasTimeAtHeading(page) || isDatedElsewhere(page);
  if (!isMarked && !hasDatedByline(page)) return false;
  // A list of albums or files may have a plain byline too.
  if (isMarked && metadata.author !== null) return true;
  // A post links to its tags and its neighbours too.
  const others = [...targets].filter(([{ zone }, { byAddress }]) => !(zone & PAGER) && byAddress !== 'archive');
  return !linksOnward(new Map(others));
}

/** It shows several posts, perhaps in full, and has nothing of its own but perhaps a heading. */
export const looksLikeIndex = (page: Page, { headings, teasers, opening }: Shape): boolean =>
  headings >= 2 &&
  teasers >= 2 &&
  (page.heading?.isLinked === false ? opening === 0 && headsPosts(page, page.heading.block) : opensWithHeadline(page));

/** Right under the block `top`, one `article` follows another, and each opens with a linked heading. */
function headsPosts(page: Page, top: number): boolean {
  const { articles, blocks, marks } = page;
  // A round-up has a date of its own, or none on its picks.
  if (declaredDate(page) !== null || marks.filter((mark) => isTime(mark) && !(mark.zone & FOREIGN)).length < 2)
    return false;
  const postAt = (at?: number): Page['articles'][number] | undefined => {
    const block = blocks[at ?? -1];
    const isHeadline = block && (block.zone & (HEADING | NOT_OWN)) === HEADING && block.linkWeight === block.weight;
    return isHeadline ? articles.findLast(({ from }) => from === at) : undefined;
  };
  return postAt(postAt(top + 1)?.to) !== undefined;
}

/** Times on several lines are those of a list's entries. One more line may tell of a change. */
function hasTimeAtHeading({ heading, marks }: Page): boolean {
  const lines = new Set(marks.filter((mark) => isTime(mark) && !(mark.zone & FOREIGN)).map(({ block }) => block));
  return (
    heading?.isLinked === false &&
    lines.size <= 2 &&
    [...lines].some((at) => Math.abs(at - heading.block) <= BYLINE_BLOCKS)
  );
}

/** Its address has a day and then its name, or the box of its details in a sidebar dates it. */
function isDatedElsewhere(page: Page): boolean {
  const { heading, url } = page;
  if (heading?.isLinked !== false) return false;
  return hasWordOfSlug(heading.text, NAME_AFTER_DAY.exec(url)?.[1] ?? '') || dateInSidebar(page) !== undefined;
}

function hasDatedByline({ heading, blocks }: Page): boolean {
  const line = heading?.isLinked === false ? (blocks[heading.block + 1]?.text ?? '') : '';
  return creditIn(line) !== null && findDate(line) !== null;
}

function opensWithHeadline({ blocks }: Page): boolean {
  const first = openingHeading(blocks);
  return first !== undefined && first.linkWeight === first.weight;
}

export const hasPermalink = (targets: Map<Link, Target>): boolean =>
  [...targets].some(([link, { isSelf }]) => isSelf && link.rel.includes('bookmark') && !(link.zone & FOREIGN));

export const hasPrice = ({ blocks }: Page): boolean =>
  blocks.some(({ zone, text }) => !(zone & NOT_OWN) && text.length < 60 && /\p{Sc} ?\d|\d ?\p{Sc}/u.test(text));

export const hasSections = ({ blocks }: Page): boolean =>
  blocks.filter(({ zone, linkWeight }) => (zone & (HEADING | NOT_OWN)) === HEADING && linkWeight === 0).length >
  MAX_SECTIONS;

/** Servers add a slash to the address of a folder. */
export const isInMenu = (page: Page, targets: Map<Link, Target>): boolean =>
  [...targets].some(
    ([link, { url, isSelf }]) => (isSelf || `${url}/` === page.url) && link.zone & MENU && link.weight < 25,
  );

export const linksOnward = (targets: Map<Link, Target>): boolean =>
  [...targets].some(
    ([link, { url, isLocal, isSelf, byAddress }]) =>
      isLocal && !isSelf && !(link.zone & NOT_OWN) && byAddress !== 'other' && !isFrontPage(url),
  );
