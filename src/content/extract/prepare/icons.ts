// Price lists and comparisons say yes and no with icons. Without them, every plan would seem to include everything.
import { BLOCK } from '../../html/tags.ts';
import { type Element, findFirst, isElement, isFilled, lineOf, siblingsOf } from '../../html/tree.ts';

const FONT = String.raw`(?:^|\s)(?:fa|bi|ti|mdi|ph|ri|bx|pi|ion|lucide|feather|octicon|glyphicon|icon|icon-tabler)-`;
const STYLE = String.raw`(?:-(?:circle|square|lg|fill|line|bold|outline|o|2))*(?:\s|$)`;
/** Semantic UI's names have no prefix, as in `checkmark icon`. */
const named = (names: string): RegExp =>
  new RegExp(String.raw`${FONT}(?:circle-|square-)?(?:${names})${STYLE}|(?:^|\s)(?:${names}) icon$`);
const SIGNS: [names: RegExp, sign: string][] = [
  [named('check(?:2|mark)?|ok|tick'), '✓'],
  [named('x|xmark|times|close|cross'), '✗'],
  // Asciidoctor's box for a task that is not done.
  [/(?:^|\s)fa-square-o(?:\s|$)/, '☐'],
];
const MAX_WRAPPERS = 4;
const MAX_LABEL_LENGTH = 40;
const MAX_ICONS = 5000;

export const mayBeIcon = ({ name, attributes, children }: Element): boolean =>
  attributes.length > 0 && (name === 'svg' || (children.length === 0 && (name === 'i' || name === 'span')));

interface Place {
  /** The cell, the item or the least element with text that the icon lies in. */
  row: Element;
  isFirst: boolean;
}

function placeOf(icon: Element): Place | undefined {
  let isFirst = true;
  for (let inner = icon, step = 0; inner.parent && step < MAX_WRAPPERS; inner = inner.parent, step++) {
    const row = inner.parent;
    if (row.name === 'button' || !siblingsOf(inner)) return undefined;
    isFirst &&= row.children.find(isFilled) === inner;
    if (row.name === 'td' || row.name === 'li') return { row, isFirst };
    const isOnlyWrapper = row.children.every((child) => child === inner || !isFilled(child));
    const item = row.parent?.name === 'li' && row.parent.children.filter(isFilled).length === 1;
    if (!isOnlyWrapper && !item) return { row, isFirst };
  }
  return undefined;
}

function signOf(icon: Element): string | undefined {
  const given = icon.get('uk-icon');
  const names = given ? `icon-${given.replace(/^icon: ?/, '')}` : icon.className;
  return SIGNS.find(([pattern]) => pattern.test(names))?.[1];
}

const holdsWords = ({ flags, children }: Element): boolean =>
  (flags & BLOCK) !== 0 && children.some((child) => !isElement(child) && isFilled(child));

function labelInCell(icon: Element): string | undefined {
  const label = icon.get('aria-label');
  return label && label.length <= MAX_LABEL_LENGTH && placeOf(icon)?.row.name === 'td' ? label : undefined;
}

/**
 * Puts a sign in the place of each tick or cross in a cell or at the start of an item. Elsewhere a cross may close or
 * remove something, so it counts only among rows that have both signs. In a cell, any icon's label is used too.
 */
export function writeOutIcons(icons: readonly Element[]): void {
  const found = icons.slice(0, MAX_ICONS).flatMap((icon) => {
    const text = labelInCell(icon) ?? signOf(icon);
    const place = text === undefined ? undefined : placeOf(icon);
    return place ? [{ icon, text, ...place }] : [];
  });
  for (const group of Map.groupBy(found, ({ row }) => row.parent).values()) {
    const hasBoth = ['✓', '✗'].every((sign) => group.some(({ text }) => text === sign));
    for (const { icon, text, row, isFirst } of group) {
      if (!hasBoth && row.name !== 'td' && !(row.name === 'li' && isFirst)) continue;
      // In a box of its own, the sign would be a paragraph apart from its words.
      const words = isFirst && icon.parent !== row ? findFirst(row, holdsWords) : undefined;
      replace(icon, words ? '' : ` ${text} `);
      if (words) words.children = [`${text} `, ...words.children];
    }
  }
}

/** A box beside a text is a form's field, and one in the first column chooses its row. */
export function writeOutCheckbox(box: Element): void {
  const row = placeOf(box)?.row;
  const isState = row?.name === 'td' && row.parent?.children.find(isElement) !== row && lineOf(row) === '';
  if (isState) replace(box, box.has('checked') ? '☒' : '☐');
}

function replace(element: Element, text: string): void {
  const parent = element.parent as Element;
  parent.children = parent.children.map((child) => (child === element ? text : child));
}
