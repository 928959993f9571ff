import { closest, contains, type Element, isElement } from '../../html/tree.ts';
import { dropAll } from '../prepare/drop.ts';
import * as Holds from '../prepare/holds.ts';
import { BODY } from '../prepare/labels.ts';
import { blocksIn, elementsOf, headingsIn, isHeading, isPlainSentence, total } from './landmarks.ts';
import { linksToSite } from './link-targets.ts';

const MAX_CARD_SIZE = 600;
const NO_CARDS: readonly Element[] = [];

/** A small box that stands for another page: a linked heading or picture, with at most a few lines of text. */
export function isCard(element: Element): boolean {
  const { holds, size, linked, name } = element;
  if (!(holds & Holds.LINK) || !(holds & Holds.BLOCK) || size < 10 || size > MAX_CARD_SIZE) return false;
  if (name === 'p' || name === 'tr' || name === 'td' || isHeading(element)) return false;
  if ((holds & Holds.IMAGE && linked >= 10 && linked * 5 >= size) || (name === 'a' && size > 60)) return true;
  const [heading] = holds & Holds.HEADING ? headingsIn(element) : [];
  return heading !== undefined && heading.linked * 2 > heading.size;
}

/** The children that are cards, if there are at least `least` and they are most of the element. */
export function cardsIn(parent: Element, least: number): readonly Element[] {
  const { children, holds, size } = parent;
  if (children.length < least || !(holds & Holds.LINK) || !(holds & Holds.BLOCK)) return NO_CARDS;
  const cards = children.filter((child): child is Element => isElement(child) && isCard(child));
  return cards.length >= least && total(cards, 'size') > size * 0.6 ? cards : NO_CARDS;
}

/** A short story may share its element with teasers, while a box of teasers starts with its heading. */
function startsWithText(group: Element): boolean {
  const children = elementsOf(group).filter((child) => !isCard(child));
  const first = children.find((child) => child.holds & Holds.HEADING || isPlainSentence(child));
  return first?.name === 'p';
}

/** A plain list under one of a story's paragraphs, whose items lead to shops or sources. */
const isListOfSources = (group: Element, site: string): boolean =>
  /^[uo]l$/.test(group.name) &&
  group.className === '' &&
  (group.parent?.prose ?? 0) > group.prose &&
  !linksToSite(group, site);

/** The picks of a round-up lie in the story's body, say something of their own, and lead to shops. */
const arePicks = (group: Element, site: string): boolean =>
  group.prose > 0 && closest(group, ({ labels }) => (labels & BODY) !== 0) !== undefined && !linksToSite(group, site);

/** Drops the groups of cards for other stories or products. Beside the element `story`, they may be most of the page. */
export function dropTeasers(region: Element, site: string, story?: Element): void {
  const mayBeTeasers = (element: Element): boolean =>
    element.size < region.size / 2 || (story !== undefined && !contains(story, element) && !contains(element, story));
  const groups = blocksIn(region, (element) => mayBeTeasers(element) && cardsIn(element, 2).length > 0);
  const teasers = groups.filter((group) => !isListOfSources(group, site) && !arePicks(group, site));
  dropAll(teasers.flatMap((group) => (startsWithText(group) ? cardsIn(group, 2) : group)));
}
