// Outside a story, `aside` is often only a column: the details of a job, the contacts on a CV, the title of a section.
import { closest, type Element, lineOf } from '../../html/tree.ts';
import * as Holds from '../prepare/holds.ts';
import { MAIN, SHARING, SIDEBAR, STATED } from '../prepare/labels.ts';
import { linksIn, search } from './landmarks.ts';
import { isAdvert } from './requests.ts';

const MAX_LINKED_SHARE = 0.3;

/** One that links to a number or an address which it shows gives a contact, and shares nothing. */
const showsContact = (box: Element): boolean =>
  linksIn(box).some((link) => /^(?:tel|mailto):[^?]/.test(link.get('href') ?? '') && /@|\d{3}/.test(lineOf(link)));

function isColumn(aside: Element): boolean {
  const { name, labels, holds, linked, size } = aside;
  if (name !== 'aside' || labels !== (SIDEBAR | STATED) || holds & (Holds.FIELD | Holds.COMMAND)) return false;
  const isInContent = closest(aside, (outer) => (outer.labels & MAIN) !== 0 || outer.name === 'section') !== undefined;
  return isInContent && !isAdvert(aside) && (linked < size * MAX_LINKED_SHARE || showsContact(aside));
}

/** Keeps such columns, and contact details that lie among links to social networks. */
export function keepColumns(region: Element): void {
  for (const box of search(region, Holds.LABELLED, ({ labels }) => (labels & (SIDEBAR | SHARING)) !== 0, true)) {
    if (isColumn(box)) box.labels &= ~SIDEBAR;
    else if (box.labels & SHARING && showsContact(box)) box.labels &= ~SHARING;
  }
}
