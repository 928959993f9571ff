// Prices are content, also under a name that marks boilerplate elsewhere.
import { type Element, lineOf, named } from '../../html/tree.ts';
import * as Holds from '../prepare/holds.ts';
import { ADVERT, NAVIGATION, SIGN_UP } from '../prepare/labels.ts';
import { search } from './landmarks.ts';

export const PRICE = /[$€£¥₹] ?\d|\d ?(?:[€£]|kr\b|zł|USD|EUR)/;
const OFFER = SIGN_UP | ADVERT;

function unlabel(element: Element, labels: number): void {
  for (const part of [element, ...search(element, Holds.LABELLED, () => true, true)]) part.labels &= ~labels;
}

/** A restaurant's menu has prices, and leads nowhere. Says whether the element is one. */
export function keepPriceList(element: Element): boolean {
  const { linked, size, holds } = element;
  const isPriceList = linked * 4 < size && !(holds & Holds.FIELD) && PRICE.test(lineOf(element));
  if (isPriceList) unlabel(element, NAVIGATION);
  return isPriceList;
}

/** Keeps a product's reduced price, and the choice of buying it by subscription. */
export function keepOffers(region: Element): void {
  const isChoice = (box: Element): boolean => named(box, 'input').some((input) => input.get('type') === 'radio');
  const statesPrice = (box: Element): boolean =>
    (box.labels & OFFER) !== 0 && (/price/i.test(box.className) || isChoice(box)) && PRICE.test(lineOf(box));
  for (const box of search(region, Holds.LABELLED, statesPrice)) unlabel(box, OFFER);
}
