// The box around a recipe's ingredients and steps holds its summary, times and notes too, among many buttons.
import { contains, type Element, lineOf } from '../../html/tree.ts';
import { findDate } from '../../page/written-dates.ts';
import { elementsOf, isLine, total, withAncestors } from '../main/landmarks.ts';
import { isRequest } from '../main/requests.ts';
import * as Holds from '../prepare/holds.ts';
import { CERTAIN, DETAILS, HEADER, STATED, UNREAD } from '../prepare/labels.ts';
import { markCertain, mayBeBoilerplate } from './mark.ts';

/** A box that is this many times larger than the parts within it is the page's layout. */
const MAX_GROWTH = 2.5;
/** As in "Preparation time 20 minutes". */
const MAX_FACT_SIZE = 40;
/** A card calls the box of its times and servings its header or its "meta". */
const OF_FACTS = HEADER | DETAILS | STATED;
const FACT = /\p{L}.*\p{N}|\p{N} ?\p{L}/u;

const isOfLine = (part: Element): boolean => !(part.holds & Holds.BLOCK) || !mayBeBoilerplate(part);

function isFact(block: Element): boolean {
  if (block.size > MAX_FACT_SIZE || block.linked > 0 || block.holds & Holds.BUTTON) return false;
  const text = lineOf(block);
  return FACT.test(text) && findDate(text) === null;
}

function isNote(block: Element): boolean {
  const { size, linked, prose, holds } = block;
  return (
    prose > 0 && linked * 3 < size && !(holds & (Holds.BUTTON | Holds.FIELD)) && isLine(block) && !isRequest(block)
  );
}

function markOwnText(box: Element, wantsProse: boolean): void {
  for (const child of elementsOf(box)) {
    const { size, holds, labels } = child;
    if (size === 0 || !(holds & Holds.BLOCK) || labels & (CERTAIN | UNREAD)) continue;
    const mayHoldFacts = labels !== 0 && !(labels & ~OF_FACTS);
    if (mayBeBoilerplate(child) && !mayHoldFacts && !(holds & Holds.CERTAIN)) continue;
    // The prose among the details is the writer's biography.
    const wants = wantsProse && !(labels & DETAILS);
    if (isFact(child) || (wants && isNote(child))) markCertain(child, isOfLine);
    else markOwnText(child, wants);
  }
}

/** `boxes` show the declared parts. */
export function keepCard(boxes: Element[]): void {
  const [first, ...others] = new Set(boxes);
  if (!first || others.length === 0) return;
  const card = [...withAncestors([first])].find((outer) => others.every((box) => contains(outer, box)));
  if (card && card.size < total([first, ...others], 'size') * MAX_GROWTH) markOwnText(card, true);
}
