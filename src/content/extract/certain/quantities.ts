// Lists of quantities, such as ingredients, measurements or fees. They have no paragraphs, so nothing else speaks for them.
import { closest, type Element, isElement, lineOf, siblingsOf } from '../../html/tree.ts';
import { findDate } from '../../page/written-dates.ts';
import { elementsOf, holdsInput, linksIn, namesOf, withAncestors } from '../main/landmarks.ts';
import { PRICE } from '../main/prices.ts';
import { isRequest } from '../main/requests.ts';
import { lookOf } from '../main/runs.ts';
import * as Holds from '../prepare/holds.ts';
import * as Label from '../prepare/labels.ts';
import { markCertain, mayBeBoilerplate } from './mark.ts';

/** Numbers in such a box are counts, dates or offers. */
const ELSEWHERE =
  Label.RELATED |
  Label.ADVERT |
  Label.COMMENTS |
  Label.SHARING |
  Label.SIGN_UP |
  Label.DETAILS |
  Label.FOOTER |
  Label.FILTERS |
  Label.REVIEWS |
  Label.CAPTION;
const QUANTITY = /(?<![\p{L}\d:(.,])[\d¼-¾⅐-⅞](?:[\d.,/]{0,6}\d)? ?\p{L}/u;
const DURATION = /\d ?(?:min|h\b|hrs?\b|hour|std|stunde|heure|hora|uur)/i;
const TIME_OF_DAY = /\b[012]?\d[:.h][0-5]\d\b/;
/** Such a number tells how old, long or popular a story is. */
const OF_STORY =
  /\b(?:ago|read|listen|views?|likes?|shares?|comments?|posts?|articles?|followers|fans|subscribers|votes?|vor|lese\w+|aufrufe|kommentare?|beitr\S+|il y a|le[ct]tur[ae]|anhören|hace|fa|geleden)\b/i;
const MAX_TERMS_SIZE = 400;
const RANK = /^(?:\d+\.)?(\d+)/;
const MIN_LINES = 3;
const MAX_LINE_SIZE = 200;
/** A longer link is a headline. */
const MAX_LINK_SIZE = 50;
/** What a list's wrapper may add to it, such as "For the sauce". */
const MAX_GROUP_NAME_SIZE = 60;

function statesQuantity(line: Element): boolean {
  const { size, linked, holds, labels } = line;
  if (size > MAX_LINE_SIZE || linked === size || linked > MAX_LINK_SIZE || holds & Holds.HEADING || labels & ELSEWHERE)
    return false;
  const text = lineOf(line);
  if (!QUANTITY.test(text) || OF_STORY.test(text) || findDate(text) !== null) return false;
  const links = linksIn(line);
  // A headline or a category is followed by its age or its count, and a ticker's by the time of day.
  if (links[0] && linked > 0 && (text.startsWith(lineOf(links[0])) || TIME_OF_DAY.test(text))) return false;
  // A number in a link is part of a name.
  return QUANTITY.test(links.reduce((left, link) => left.replace(lineOf(link), 'link'), text));
}

/** The most read stories and a table of contents are numbered in turn, perhaps after a heading. */
function isRanking(lines: Element[]): boolean {
  const ranks = lines.map((line) => Number(RANK.exec(lineOf(line))?.[1]));
  return ranks.filter((rank, at) => rank === at || rank === at + 1).length >= lines.length * 0.8;
}

/** Such as the answers of a poll or the terms of a subscription. */
const isChoice = (list: Element): boolean => holdsInput(list, 'radio');

function isListOfQuantities(list: Element): boolean {
  const { children, size, prose, linked } = list;
  if (children.length < MIN_LINES || prose * 2 > size || linked === size) return false;
  const lines = elementsOf(list).filter((line) => line.size > 0 && (line.holds & Holds.BLOCK || line.name === 'label'));
  if (lines.length < MIN_LINES) return false;
  const stating = lines.filter(statesQuantity);
  return stating.length >= MIN_LINES && stating.length * 2 >= lines.length && !isRanking(lines) && !isChoice(list);
}

/** Themes name the times of a recipe and the price of an event as they name a byline, which has neither. */
function statesTerms(box: Element): boolean {
  const { labels, size, prose, linked } = box;
  if ((labels & ELSEWHERE) !== Label.DETAILS || size > MAX_TERMS_SIZE || prose > 0 || linked * 2 > size) return false;
  if (!/meta|date/i.test(namesOf(box))) return false;
  const text = lineOf(box);
  if (PRICE.test(text)) return !isRequest(box);
  return text.split(DURATION, 3).length > 2 && !OF_STORY.test(text) && findDate(text) === null;
}

/** The other groups of a list that headings divide. They may be too short to tell by themselves. */
function groupsBeside(list: Element): Element[] {
  const wrappers = [...withAncestors([list])].filter(({ size }) => size <= list.size + MAX_GROUP_NAME_SIZE);
  return wrappers.flatMap((group) => {
    const { before = [], after = [] } = siblingsOf(group) ?? {};
    const isGroup = (other: Element): boolean =>
      other.size > other.linked &&
      other.prose * 2 <= other.size &&
      (other.holds & group.holds & Holds.LIST) !== 0 &&
      lookOf(other) === lookOf(group);
    const isNamed = group.className !== '' || group.name !== 'div';
    return isNamed ? [...before, ...after].filter(isElement).filter(isGroup) : [];
  });
}

/** Marks them as certain content, within the least element that holds the heading and most of the prose. */
export function keepQuantities(region: Element, heading: Element | undefined): void {
  const frame = heading && closest(heading, (outer) => outer === region || outer.prose * 2 > region.prose);
  if (!frame) return;
  // Where declared parts were found, a sidebar's list is a copy of them or another recipe's.
  const elsewhere = frame.holds & Holds.CERTAIN ? ELSEWHERE | Label.SIDEBAR : ELSEWHERE;
  // A line may be the label of a box to tick.
  const isOfList = (part: Element): boolean => !mayBeBoilerplate(part) || (part.name === 'label' && part.size > 1);
  const visit = (element: Element): void => {
    for (const child of element.children) {
      if (!isElement(child) || child.size === 0 || !(child.holds & Holds.BLOCK)) continue;
      if (child.labels & (Label.CERTAIN | Label.CODE_BLOCK)) continue;
      if (statesTerms(child)) markCertain(child, (part) => !(part.labels & ELSEWHERE & ~Label.DETAILS));
      else if (child.labels & elsewhere && child.size * 2 < frame.size) continue;
      else if (!isListOfQuantities(child)) visit(child);
      else for (const list of [child, ...groupsBeside(child)]) markCertain(list, isOfList);
    }
  };
  visit(frame);
}
