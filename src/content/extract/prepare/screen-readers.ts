// Pages give some text twice, in one wording for the eye and in another for screen readers. One of the two is kept.
import { hidingOf } from '../../html/inline-style.ts';
import { BLOCK } from '../../html/tags.ts';
import {
  closest,
  type Element,
  findAll,
  isElement,
  isFilled,
  lineOf,
  type Node,
  siblingsOf,
  soleText,
  textOf,
} from '../../html/tree.ts';
import { squeeze } from '../../page/words.ts';
import { BY_CLASS, HIDDEN } from './labels.ts';

/** The font of an icon draws it from a word. */
const ICON = /icon|symbol/i;

export const isForScreenReaders = ({ className }: Element): boolean =>
  /sr-only|for-sr\b|screen-reader|visually-?hidden|element-invisible/.test(className);

/** Where a site's own class hides it, the extractor cannot tell, and keeps it in place of the other wording. */
const isDropped = (element: Element): boolean =>
  element.has('hidden') || element.className.split(/\s+/).some((name) => (BY_CLASS.get(name) ?? 0) & HIDDEN);

/** For use before the page is labelled. */
export const isOutOfSight = (element: Element): boolean =>
  isDropped(element) || hidingOf(element.get('style')) !== undefined;

const isTwin = (node: Node | undefined): boolean => isElement(node) && isForScreenReaders(node) && isDropped(node);
const endsWithTwin = (node: Node | undefined): boolean =>
  isElement(node) && (isTwin(node) || endsWithTwin(node.children.at(-1)));

/** Its pieces would read as another number, as 19 dollars and 99 cents would as 1999. */
const hasNumberInPieces = (element: Element): boolean =>
  [element, ...findAll(element, () => true)]
    .flatMap(({ children }) => children)
    .filter((node) => !isElement(node) && /\d/.test(node)).length > 1;

/** Whether it gives screen readers a number that only a style sheet makes readable for the eye. */
export function spellsOutNumber(element: Element): boolean {
  const siblings = isTwin(element) ? siblingsOf(element) : null;
  return [siblings?.before.findLast(isFilled), siblings?.after.find(isFilled)].some(
    (other) =>
      isElement(other) && other.get('aria-hidden') === 'true' && other.name === 'span' && hasNumberInPieces(other),
  );
}

/** Whether it is the sign between two numbers that the eye gets from their layout, as in a stacked fraction. */
export function isSignInNumber(element: Element): boolean {
  const siblings = isTwin(element) && /^[/.,]$/.test(soleText(element)) ? siblingsOf(element) : null;
  const [before = '', after = ''] = [siblings?.before.at(-1), siblings?.after[0]].map((node) =>
    isElement(node) ? textOf(node) : node,
  );
  return soleText(element) === '/' ? /\S$/.test(before) && /^\S/.test(after) : /\d$/.test(before) && /^\d/.test(after);
}

/** Whether screen readers get the text of an element with `aria-hidden` beside it or from its parent's label. */
export function isWordedForEye(element: Element): boolean {
  const { parent, name, flags, className, children } = element;
  const siblings = flags & BLOCK || name === 'svg' || children.length === 0 ? null : siblingsOf(element);
  if (!parent || !siblings) return false;
  const hasTwin = endsWithTwin(siblings.before.findLast(isFilled)) || isTwin(siblings.after.find(isFilled));
  const label = /^(?:a|button)$/.test(parent.name) ? undefined : parent.get('aria-label');
  if ((!hasTwin && label === undefined) || closest(element, (outer) => outer.get('aria-hidden') === 'true'))
    return false;
  if (hasNumberInPieces(element)) return false;
  const text = lineOf(element);
  const isInitial = /^\p{Lu}$/u.test(text) && hasTwin && lineOf(parent).startsWith(text + text);
  if (!isInitial && !/\p{N}/u.test(text) && (!/\p{L}{2}/u.test(text) || ICON.test(className + parent.className)))
    return false;
  // A marquee repeats its text.
  return hasTwin || (squeeze(label ?? '').includes(squeeze(text)) && lineOf(parent).split(text).length === 2);
}

/** To animate a text, scripts cut it into pieces, hide those from screen readers and give them the whole as a label. */
export function joinSplitText(element: Element): void {
  const label = element.get('aria-label');
  const isPiece = (node: Node): boolean =>
    isElement(node) ? node.get('aria-hidden') === 'true' && !ICON.test(node.className) : !isFilled(node);
  const first = label ? element.children.find(isFilled) : undefined;
  if (!label || first === undefined || !isPiece(first)) return;
  const text = textOf(element);
  if (squeeze(label) === '' || squeeze(text) !== squeeze(label)) return;
  if (element.children.every(isPiece)) element.children = [text.replace(/\S(?:.*\S)?/s, () => label)];
  // Some pieces lie in a link or in emphasis, which the label lacks.
  else for (const piece of findAll(element, isPiece)) piece.setAttributes([]);
}
