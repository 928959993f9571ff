// What the rules for hidden text ask of the nodes beside it.
import { type Element, isElement, type Node } from '../../html/tree.ts';
import { squeeze } from '../../page/words.ts';
import { isButton } from '../main/landmarks.ts';
import { HIDDEN, UNREAD } from '../prepare/labels.ts';

const CLICK_HANDLERS = ['onclick', '@click', 'x-on:click'];
const START_LETTERS = 30;
const MIN_START_LETTERS = 12;

export const isShown = (node: Node): boolean =>
  isElement(node) ? node.size > 0 && !(node.labels & (HIDDEN | UNREAD)) : node.trim() !== '';

export const isClickable = (element: Element): boolean =>
  isButton(element) || CLICK_HANDLERS.some((name) => element.has(name));

/** Whether `hidden` is likely a copy of `shown`, or the whole of which that is the start. */
export function startsLike(hidden: Element, shown: Node): boolean {
  const start = lettersOf(shown, START_LETTERS);
  return start.length >= MIN_START_LETTERS && lettersOf(hidden, START_LETTERS).startsWith(start);
}

/** Its first letters and digits, less those of the element `omitted` and of what is hidden within it. */
export function lettersOf(node: Node, most: number, omitted?: Element): string {
  if (!isElement(node)) return squeeze(node.trimStart().slice(0, 4 * most)).slice(0, most);
  let letters = '';
  for (const child of node.children) {
    if (letters.length >= most) break;
    if (isShown(child) && child !== omitted) letters += lettersOf(child, most - letters.length, omitted);
  }
  return letters;
}
