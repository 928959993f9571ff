// A product's sizes and colours are the choices of a form, which other pages have no use for.
import { closest, type Element, findAll, lineOf, named } from '../../html/tree.ts';
import * as Holds from '../prepare/holds.ts';
import { CONTROL, UNREAD } from '../prepare/labels.ts';
import { holdsInput, namesOf, search, unlabel } from './landmarks.ts';
import { BUY } from './prices.ts';

const VARIANT = /varia(?:nt|tion)|swatch|product[-_]*option|super-attribute/i;
const OF_PRODUCT = /product[-_]*opt(?:ion|\b)/i;
const QUANTITY = /qty|quantity/i;
const SOLD_OUT = /^(?:sold out|out of stock|ausverkauft|épuisé|agotado|esaurito|esgotado|uitverkocht)$/i;
const MAX_OPTIONS = 40;

const liesInBox = (element: Element, test: (box: Element) => boolean): boolean =>
  closest(element, (outer) => outer.size < 1000 && test(outer)) !== undefined;
const isOfVariant = (element: Element): boolean =>
  OF_PRODUCT.test(element.className) || liesInBox(element, (box) => VARIANT.test(`${box.name} ${namesOf(box)}`));
const isOfReview = (element: Element): boolean => liesInBox(element, (box) => /rating|star|review/i.test(namesOf(box)));

/** One of a list of buttons. Those that buy or count stand alone. */
const isChoice = ({ parent, size }: Element): boolean =>
  size > 0 &&
  parent?.name === 'li' &&
  parent.size === size &&
  VARIANT.test(`${parent.className} ${parent.parent?.className}`);

/** Makes the choices plain text, and so a button that says there is nothing to choose. */
export function writeOutOptions(region: Element): void {
  const buttons = search(region, Holds.BUTTON, ({ name }) => name === 'button');
  // A template may hold both buttons, and hide one by a style or a script.
  const isForSale = buttons.some((button) => BUY.test(lineOf(button)));
  const saysSoldOut = (button: Element): boolean =>
    !isForSale && button.has('disabled') && SOLD_OUT.test(lineOf(button));
  for (const button of buttons) if (isChoice(button) || saysSoldOut(button)) unlabel(button, CONTROL);
  if (!(region.holds & Holds.FIELD)) return;
  for (const control of findAll(region, ({ name }) => name === 'select' || name === 'label', false)) {
    if (control.name === 'label' && holdsInput(control, 'radio') && !isOfReview(control)) {
      // It may be styled as a button.
      unlabel(control, CONTROL);
      control.holds &= ~Holds.FIELD;
    } else if (!isOfVariant(control) || QUANTITY.test(`${namesOf(control)} ${control.get('name')}`)) continue;
    if (control.name === 'label') {
      // Without its `for`, a label is no longer dropped as part of a form.
      control.setAttributes([]);
      continue;
    }
    // An option with an empty value only asks to choose.
    const options = named(control, 'option').filter((option) => option.get('value') !== '');
    if (options.length > MAX_OPTIONS) continue;
    control.children = [` ${options.map(lineOf).join(', ')} `];
    control.labels &= ~UNREAD;
  }
}
