// While a dialog is open, libraries hide the rest of the page from screen readers. It is still the page.
import { hidingOf } from '../../html/inline-style.ts';
import type { Element } from '../../html/tree.ts';
import { elementsOf, search, total, withAncestors } from '../main/landmarks.ts';
import { LABELLED } from '../prepare/holds.ts';
import { DIALOG, HIDDEN, STATED } from '../prepare/labels.ts';

const isDialog = ({ labels }: Element): boolean => (labels & DIALOG) !== 0 && (labels & STATED) !== 0;

/** Takes the label `HIDDEN` from what lies behind an open dialog. */
export function showBehindDialogs(body: Element): void {
  const outermost = search(body, LABELLED, (element) => isDialog(element) || (element.labels & HIDDEN) !== 0);
  const open = outermost.filter(({ labels, size }) => !(labels & HIDDEN) && size > 0);
  const behind = [...withAncestors(open.map(({ parent }) => parent))].flatMap(elementsOf).filter(isOnlyUnread);
  // A style sheet may have closed the dialog, and then little of the page is hidden.
  if (total(behind, 'prose') * 2 > body.prose - total(open, 'prose'))
    for (const element of behind) element.labels &= ~HIDDEN;
}

/** It is hidden from screen readers, and from nobody else. */
const isOnlyUnread = (element: Element): boolean =>
  element.prose > 0 &&
  element.get('aria-hidden') === 'true' &&
  !element.has('hidden') &&
  !hidingOf(element.get('style')) &&
  !/none|hid(?:e|den)/.test(element.className.replaceAll('overflow-hidden', ''));
