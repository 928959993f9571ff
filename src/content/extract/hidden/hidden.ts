// Hidden text is dropped, unless a click, a swipe or scrolling would show it.
import { hidingOf } from '../../html/inline-style.ts';
import { closest, type Element, findFirst, isElement, isFilled, lineOf, siblingsOf } from '../../html/tree.ts';
import { unlabel, withAncestors } from '../main/landmarks.ts';
import { drop, dropAll, keepOnly } from '../prepare/drop.ts';
import * as Holds from '../prepare/holds.ts';
import * as Label from '../prepare/labels.ts';
import { isForScreenReaders, isOutOfSight } from '../prepare/screen-readers.ts';
import { expand, followsTitle, liesInAccordion } from './collapsed.ts';
import { showBehindDialogs } from './dialogs.ts';
import { isMessage } from './messages.ts';
import { placeholdersOf } from './read-more.ts';
import { isShownInTurn, waitsForAnimation } from './slides.ts';

/** Drops what a reader cannot see or open. False if the heading went with it. */
export function dropHidden(body: Element, heading: Element | undefined): boolean {
  showBehindDialogs(body);
  const { size, prose } = body;
  const titled = withAncestors([heading?.parent]);
  const placeholders: Element[] = [];
  const blanks: Element[] = [];
  let hasHeading = false;
  drop(body, Holds.LABELLED | Holds.HEADING, (element) => {
    const { labels, name, holds } = element;
    hasHeading ||= element === heading;
    if (element === heading) return false;
    // Some pages give their text, or the code that a script embeds, only to readers without scripts.
    if (name === 'noscript') return element.size < Math.max(200, size * 0.3) && !(holds & Holds.CODE);
    if (!(labels & Label.HIDDEN) || labels & (Label.PANEL | Label.MATH)) return false;
    // Others hide everything until a script has run.
    if (holds & Holds.MAIN || element.size > size * (titled.has(element) ? 0.2 : 0.8)) return false;
    if (labels & Label.BODY && element.prose > prose * 0.3) return false;
    // lwarp starts each table with a hidden row that holds a full stop.
    if (name === 'tr') return repeatsHeader(element) || (element.size === 1 && lineOf(element) === '.');
    if (/^t(?:head|h|d)$/.test(name) && isForScreenReaders(element)) return false;
    if (holds & Holds.CODE || namesIcon(element)) return false;
    if (holdsColumn(element)) {
      blanks.push(element);
      return false;
    }
    return !reveal(element, placeholders);
  });
  dropAll(placeholders);
  for (const cell of blanks) keepOnly(cell, []);
  return hasHeading;
}

/** Says whether a reader can have it shown. What would then go, such as its button, is added to `placeholders`. */
function reveal(element: Element, placeholders: Element[]): boolean {
  if (waitsForAnimation(element)) return true;
  if (element.size === 0 || element.holds & Holds.FIELD || element.labels & (Label.DIALOG | Label.TOOLTIP))
    return false;
  const isFolded = liesInAccordion(element);
  const isText = !isForScreenReaders(element) && !isMessage(element);
  const replaced = isText ? placeholdersOf(element) : undefined;
  if (replaced === 'copy' && !isFolded) return false;
  if (Array.isArray(replaced)) {
    placeholders.push(...replaced);
    // "Read more" is in the names of teasers too.
    unlabel(element, Label.RELATED);
  } else if (isFolded || followsTitle(element)) expand(element);
  else return isText && isShownInTurn(element);
  return true;
}

/** A cell that is hidden and still takes its place. Without it, the cells after it would fall under other headers. */
function holdsColumn(cell: Element): boolean {
  if (cell.name !== 'td' && cell.name !== 'th') return false;
  if (isOutOfSight(cell)) return hidingOf(cell.get('style')) === 'invisible';
  // A table without headers may lay out a letter, with such cells as spacers.
  return ((closest(cell, ({ name }) => name === 'table')?.holds ?? 0) & Holds.TABLE_HEADER) !== 0;
}

/** Scripts measure a table's columns with a copy of its first row. Other hidden rows are only filtered out. */
function repeatsHeader(row: Element): boolean {
  const group = row.parent as Element;
  const mayBe = row.has('aria-hidden') && group.children.slice(0, 4).includes(row) && siblingsOf(group) !== null;
  const table = mayBe ? closest(row, ({ name }) => name === 'table') : undefined;
  const header = table && findFirst(table, ({ name }) => name === 'tr');
  return header !== undefined && header !== row && header.size === row.size && lineOf(header) === lineOf(row);
}

/** The words that screen readers get for the icon in a table's cell, or for the one that starts a list's item. */
function namesIcon(element: Element): boolean {
  const { parent, size, holds } = element;
  if (!parent || size === 0 || holds & Holds.BLOCK || !isForScreenReaders(element)) return false;
  if (parent.name === 'td')
    return parent.size === size && parent.children.some((node) => isElement(node) && node !== element);
  const [icon, words] = parent.name === 'li' ? parent.children.slice(0, 5).filter(isFilled) : [];
  return words === element && isElement(icon) && icon.size === 0 && parent.size > size && parent.linked === 0;
}
