// Pages give some text twice, in one wording for the eye and in another for screen readers. One of the two is kept.
import { BLOCK } from '../../html/tags.ts';
import { type Element, isElement, lineOf, type Node } from '../../html/tree.ts';
import { squeeze } from '../../page/words.ts';
import { FOR_SCREEN_READERS } from './labels.ts';

const MAX_SIBLINGS = 200;
/** The font of an icon draws it from a word. */
const ICON = /icon|symbol/i;

export const isForScreenReaders = ({ className }: Element): boolean =>
  className.split(/\s+/).some((name) => FOR_SCREEN_READERS.has(name));

const isBlank = (node: Node): boolean => !isElement(node) && node.trim() === '';

function endsForScreenReaders(node: Node | undefined): boolean {
  return isElement(node) && (isForScreenReaders(node) || endsForScreenReaders(node.children.at(-1)));
}

/** Whether screen readers get the text of an element with `aria-hidden` beside it or from its parent's label. */
export function isWordedForEye(element: Element): boolean {
  const { parent, name, flags, className } = element;
  if (!parent || flags & BLOCK || name === 'svg' || element.children.length === 0 || ICON.test(className)) return false;
  const text = parent.children.length > MAX_SIBLINGS ? '' : lineOf(element);
  if (!/\p{N}|\p{L}{2}/u.test(text)) return false;
  const label = /^(?:a|button)$/.test(parent.name) ? undefined : parent.get('aria-label');
  if (label !== undefined && squeeze(label).includes(squeeze(text))) return true;
  const siblings = parent.children.filter((node) => !isBlank(node));
  const at = siblings.indexOf(element);
  const next = siblings[at + 1];
  return endsForScreenReaders(siblings[at - 1]) || (isElement(next) && isForScreenReaders(next));
}

/** To animate a text, scripts cut it into pieces, hide those from screen readers and give them the whole as a label. */
export function joinSplitText(element: Element): void {
  const label = element.get('aria-label');
  if (!label || element.children.length === 0) return;
  const isPiece = (node: Node): boolean => (isElement(node) ? node.get('aria-hidden') === 'true' : isBlank(node));
  if (element.children.every(isPiece) && squeeze(label) !== '' && squeeze(lineOf(element)) === squeeze(label))
    element.children = [label];
}
