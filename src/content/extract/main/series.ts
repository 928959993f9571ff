// Boxes that repeat one template, such as the plans on a page of prices. A word that only one of them has in its class,
// such as "popular", marks that one out and does not make it boilerplate.
import { type Element, findAll, isElement, lineOf } from '../../html/tree.ts';
import * as Holds from '../prepare/holds.ts';
import { ADVERT, BODY, DETAILS, FILTERS, SHARING, SIDEBAR, SIGN_UP, STATED } from '../prepare/labels.ts';
import { elementsOf, search, total, unlabel } from './landmarks.ts';
import { PRICE } from './prices.ts';

const MAX_BOX_SIZE = 1500;
/** Among more nodes, comparing each box with the others would take time by the square of their number. */
const MAX_SIBLINGS = 100;
const MAX_WRAPPERS = 2;
/** With fewer classes or tags within, any two boxes look alike. */
const MIN_PARTS = 3;
const MIN_SHARED_PARTS = 0.7;
const MIN_BOXES = 3;
const MAX_DETAIL_SIZE = 60;
const PROMOTION = SIGN_UP | ADVERT | SHARING;

const firstClass = ({ className }: Element): string => className.trim().split(/\s/, 1)[0] ?? '';
const baseOf = (element: Element): string => `${element.name}.${firstClass(element)}`;
const partsOf = (box: Element): Set<string> =>
  new Set(findAll(box, ({ holds, size }) => size > 0 || holds !== 0).map(baseOf));

/** Its siblings, or where a grid wraps each box in a column, its cousins. */
function peersOf(element: Element, wrappers = MAX_WRAPPERS): Element[] {
  const { parent } = element;
  if (!parent || parent.children.length > MAX_SIBLINGS) return [];
  if (parent.size > element.size || wrappers === 0) return elementsOf(parent).filter((peer) => peer !== element);
  return peersOf(parent, wrappers - 1).flatMap(({ children }) => children.find(isElement) ?? []);
}

/** Whether a box has a peer of its own template that lacks its `labels`. */
export function isOneOfSeries(box: Element, labels: number): boolean {
  const { size, holds, linked } = box;
  if (size === 0 || size > MAX_BOX_SIZE || box.labels & STATED || !(holds & (Holds.HEADING | Holds.LIST))) return false;
  const base = baseOf(box);
  const peers = peersOf(box).filter(
    (peer) =>
      !(peer.labels & labels) &&
      baseOf(peer) === base &&
      Math.max(peer.size, size) < Math.min(peer.size, size) * 3 &&
      Math.abs(peer.linked / peer.size - linked / size) < 0.25,
  );
  // Sections and widgets share a template too, but seldom have a price.
  const isFeature = peers.length > 1 && linked * 2 < size && !(labels & (SIDEBAR | FILTERS | SIGN_UP));
  if (peers.length === 0 || !(isFeature || PRICE.test(lineOf(box)))) return false;
  const parts = partsOf(box);
  return peers
    .slice(0, 2)
    .map(partsOf)
    .some((other) => {
      const shared = other.intersection(parts).size;
      return shared >= MIN_PARTS && shared >= Math.max(other.size, parts.size) * MIN_SHARED_PARTS;
    });
}

/** Site builders have a box named "promo", "social" or "call to action". Where such boxes are most of a page, they are its content. */
export function keepMainSeries(region: Element): void {
  const boxes = search(region, Holds.LABELLED, ({ labels }) => (labels & PROMOTION) !== 0).filter(
    ({ size, linked, holds }) => linked * 2 < size && holds & Holds.HEADING && !(holds & Holds.FIELD),
  );
  for (const series of Map.groupBy(boxes, baseOf).values())
    if (series.length >= MIN_BOXES && total(series, 'size') * 2 > region.size)
      for (const box of series) unlabel(box, PROMOTION);
}

/** A story has one byline. Names and dates that recur within its body are those of speakers, books or an agenda. */
export function keepRecurringDetails(region: Element): void {
  for (const body of search(region, Holds.BODY, ({ labels }) => (labels & BODY) !== 0)) {
    const details = search(body, Holds.LABELLED, ({ labels }) => (labels & DETAILS) !== 0).filter(
      ({ size, parent }) =>
        size > 0 && size <= MAX_DETAIL_SIZE && !((parent as Element).holds & (Holds.LINK | Holds.IMAGE)),
    );
    for (const series of Map.groupBy(details, baseOf).values())
      if (new Set(series.map(({ parent }) => parent)).size >= MIN_BOXES)
        for (const detail of series) unlabel(detail, DETAILS);
  }
}
