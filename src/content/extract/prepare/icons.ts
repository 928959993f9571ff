// Price lists and comparisons say yes and no with icons. Without them, every plan would seem to include everything.
import { type Element, isElement, isFilled } from '../../html/tree.ts';

const FONT = String.raw`(?:^|\s)(?:fa|bi|ti|mdi|ph|ri|bx|pi|ion|lucide|feather|octicon|glyphicon|icon|icon-tabler)-`;
const STYLE = String.raw`(?:-(?:circle|square|lg|fill|line|bold|outline|o|2))*(?:\s|$)`;
const SIGNS: [names: RegExp, sign: string][] = [
  [new RegExp(`${FONT}(?:circle-|square-)?(?:check(?:2|mark)?|ok|tick)${STYLE}`), '✓'],
  [new RegExp(`${FONT}(?:circle-|square-)?(?:x|xmark|times|close|cross)${STYLE}`), '✗'],
];
/** Asciidoctor's box for a task that is not done. */
const EMPTY_BOX = /(?:^|\s)fa-square-o(?:\s|$)/;
const MAX_WRAPPERS = 3;
const MAX_LABEL_LENGTH = 40;

/** The element within an item or a cell that comes before all of its text, and has none. */
function leadingIcon(holder: Element): Element | undefined {
  let outer = holder;
  for (let depth = 0; depth <= MAX_WRAPPERS; depth++) {
    const first = outer.children.find(isFilled);
    if (!isElement(first) || first.name === 'a' || first.name === 'button') return undefined;
    if (first.name === 'svg' || first.children.length === 0) return first;
    outer = first;
  }
  return undefined;
}

function meaningOf(icon: Element, isCell: boolean): string | undefined {
  const label = isCell && icon.name !== 'input' && icon.name !== 'img' ? icon.get('aria-label') : undefined;
  if (label && label.length <= MAX_LABEL_LENGTH) return label;
  if (!icon.className.includes('-')) return undefined;
  return EMPTY_BOX.test(icon.className) ? '☐' : SIGNS.find(([names]) => names.test(icon.className))?.[1];
}

/** Puts a sign in the place of a tick or a cross that starts a list's item or a cell. In a cell, an icon's label does too. */
export function writeOutIcon(holder: Element): void {
  const icon = leadingIcon(holder);
  const meaning = icon && meaningOf(icon, holder.name === 'td');
  if (!meaning || !icon.parent) return;
  icon.parent.children = icon.parent.children.map((child) => (child === icon ? `${meaning} ` : child));
}
