// The box around a recipe's ingredients and steps holds its summary, times and notes too, among many buttons.
import { contains, type Element, lineOf } from '../../html/tree.ts';
import { elementsOf, isLine, total, withAncestors } from '../main/landmarks.ts';
import { isRequest } from '../main/requests.ts';
import * as Holds from '../prepare/holds.ts';
import { CERTAIN, HEADER, STATED, UNREAD } from '../prepare/labels.ts';
import { isDoubtful, markCertain } from './mark.ts';

/** A box that is this many times larger than the parts within it is the page's layout. */
const MAX_GROWTH = 2.5;
/** As in "Preparation time 20 minutes". */
const MAX_FACT_SIZE = 40;
const FACT = /\p{L}.*\p{N}|\p{N} ?\p{L}/u;

function isOwnText(block: Element): boolean {
  const { size, linked, prose, holds } = block;
  if (holds & (Holds.BUTTON | Holds.FIELD)) return false;
  if (size <= MAX_FACT_SIZE) return linked === 0 && FACT.test(lineOf(block));
  return prose > 0 && linked * 3 < size && isLine(block) && !isRequest(block);
}

function markOwnText(box: Element): void {
  for (const child of elementsOf(box)) {
    const { size, holds, labels } = child;
    if (size === 0 || !(holds & Holds.BLOCK) || labels & (CERTAIN | UNREAD)) continue;
    const isHeader = (labels & ~STATED) === HEADER;
    if (isDoubtful(child) && !isHeader && !(holds & Holds.CERTAIN)) continue;
    if (isOwnText(child)) markCertain(child, () => false);
    else markOwnText(child);
  }
}

/** `boxes` show the declared parts. */
export function keepCard(boxes: Element[]): void {
  const [first, ...others] = new Set(boxes);
  if (!first || others.length === 0) return;
  const card = [...withAncestors([first])].find((outer) => others.every((box) => contains(outer, box)));
  if (card && card.size < total([first, ...others], 'size') * MAX_GROWTH) markOwnText(card);
}
