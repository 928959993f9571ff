import type { Element } from '../../html/tree.ts';
import { CODE_BLOCK, DETAILS, RELATED, SIDEBAR, UNREAD } from '../prepare/labels.ts';
import { cardsIn } from './cards.ts';
import { best, total } from './landmarks.ts';
import { BUY, PRICE } from './prices.ts';
import { runsIn } from './runs.ts';

/** A generator links its pages by their files. */
const PLACE_IN_PAGE = /^[^:#?]+\.html?#./;
const OF_EVENT = /(?<![a-z])events?[-_]+(?:date|time|details?|meta|info)/;
const MAX_LABEL_SIZE = 40;

/** What a region is made of. */
export interface Shape {
  prices: number;
  buyButtons: number;
  /** Boxes that are named as an event's date or details. */
  eventDetails: number;
  /** Names that are set as code. */
  terms: number;
  /** Places that are named for links to point to, and links to such places. */
  crossReferences: number;
  /** The share of the text that is in cards for other pages. */
  cardShare: number;
  /** The prose in the longest run of paragraphs, and its share of all prose. */
  runProse: number;
  runShare: number;
}

function crossReferenceWeight(link: Element): number {
  const href = link.get('href');
  if (href === undefined) return Number(link.has('name') || link.has('id'));
  // A long post has a table of contents and footnotes too.
  return href[0] === '#' && href.length > 1 ? 0.1 : Number(PLACE_IN_PAGE.test(href));
}

export function shapeOf(region: Element): Shape {
  let [prices, buyButtons, eventDetails, terms, crossReferences, inCards] = [0, 0, 0, 0, 0, 0];
  const visit = (element: Element): void => {
    const { name, size, labels } = element;
    if (name === 'a') crossReferences += crossReferenceWeight(element);
    if (labels & (UNREAD | CODE_BLOCK) || size === 0 || (labels & (RELATED | SIDEBAR) && size < region.size * 0.9))
      return;
    if (name === 'code' || name === 'tt' || name === 'var') return void terms++;
    if (labels & DETAILS && element.linked * 2 < size && OF_EVENT.test(element.className)) eventDetails++;
    inCards += total(cardsIn(element, 3), 'size');
    for (const child of element.children) {
      if (typeof child !== 'string') visit(child);
      else if (size < MAX_LABEL_SIZE && child.length > 1) {
        if (PRICE.test(child)) prices++;
        else if (BUY.test(child)) buyButtons++;
      }
    }
  };
  visit(region);
  const runProse = best(runsIn(region), ({ prose }) => prose)?.prose ?? 0;
  const [cardShare, runShare] = [inCards / (region.size || 1), runProse / (region.prose || 1)];
  return { prices, buyButtons, eventDetails, terms, crossReferences, cardShare, runProse, runShare };
}
