// Prices are content, also under a name that marks boilerplate elsewhere.
import { type Element, lineOf, named, soleText } from '../../html/tree.ts';
import * as Holds from '../prepare/holds.ts';
import { ADVERT, CONTROL, DIALOG, FOOTER, HEADER, NAVIGATION, SIDEBAR, SIGN_UP } from '../prepare/labels.ts';
import { holdsInput, namesOf, search, unlabel } from './landmarks.ts';

export const PRICE = /(?:[$€£¥₹]|CHF) ?\d|\d ?(?:[€£]|kr\b|zł|USD|EUR|CHF)/;
export const BUY =
  /^\s*(?:add to (?:cart|bag|basket)|buy (?:it )?now|in den warenkorb|ajouter au panier|añadir al carrito|aggiungi al carrello|в корзину|カートに入れる|加入购物车)/i;
const BOOK =
  /^\s*(?:book(?: now| online)?|reserve(?: now)?|enroll? now|register now|(?:buy|get) tickets|jetzt (?:buchen|anmelden)|réserver|reservar|prenota(?: ora)?)\s*$/i;
const OFFER = SIGN_UP | ADVERT;

/** A restaurant's menu has several prices, and leads nowhere. Says whether the element is one, or one of its items. */
export function keepPriceList(element: Element): boolean {
  const { linked, size, holds, labels, parent } = element;
  if (linked * 4 >= size || holds & Holds.FIELD || labels & (FOOTER | HEADER | DIALOG | CONTROL)) return false;
  if (!/menu/i.test(namesOf(element))) return false;
  const isItem = /item/i.test(element.className) && parent !== null && parent.size > size;
  const isBarePrice = (box: Element): boolean => /price/i.test(box.className) && /^\d/.test(soleText(box));
  const prices = lineOf(element).split(PRICE, 3).length - 1 || search(element, 0, isBarePrice).length;
  if (prices < (isItem ? 1 : 2)) return false;
  unlabel(element, NAVIGATION);
  return true;
}

/** Keeps a product's reduced price, the choice of buying it by subscription, and the column in which it is bought. */
export function keepOffers(region: Element): void {
  const isChoice = (box: Element): boolean => holdsInput(box, 'radio') && !holdsInput(box, 'email');
  const statesPrice = (box: Element): boolean =>
    (box.labels & OFFER) !== 0 && (/price/i.test(box.className) || isChoice(box)) && PRICE.test(lineOf(box));
  for (const box of search(region, Holds.LABELLED, statesPrice)) unlabel(box, OFFER);
  const isBuyBox = (box: Element): boolean =>
    (box.labels & SIDEBAR) !== 0 && box.linked * 4 < box.size && sellsOneThing(box) && PRICE.test(lineOf(box));
  for (const box of search(region, Holds.LABELLED, isBuyBox)) box.labels &= ~SIDEBAR;
}

/** Keeps the column in which a room, a course or an event is booked. One that offers others has pictures or lists of links. */
export function keepBookingBox(region: Element): void {
  const isBookingBox = (box: Element): boolean => {
    if ((box.labels & (SIDEBAR | ADVERT)) !== SIDEBAR || box.holds & Holds.IMAGE) return false;
    const [call, another] = [...named(box, 'button'), ...named(box, 'a')].filter((one) => BOOK.test(lineOf(one)));
    const listsLinks = (): boolean => named(box, 'li').some(({ holds }) => holds & Holds.LINK);
    return call !== undefined && !another && PRICE.test(lineOf(box)) && !listsLinks();
  };
  for (const box of search(region, Holds.LABELLED, isBookingBox)) box.labels &= ~SIDEBAR;
}

/** A column of other products repeats its button. */
function sellsOneThing(box: Element): boolean {
  const labels = named(box, 'button')
    .map(lineOf)
    .filter((label) => BUY.test(label));
  return labels.length > 0 && new Set(labels).size === labels.length;
}
