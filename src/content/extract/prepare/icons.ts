// Price lists and comparisons say yes and no with icons. Without them, every plan would seem to include everything.
import { BLOCK } from '../../html/tags.ts';
import { type Element, findFirst, isElement, isFilled, lineOf, siblingsOf } from '../../html/tree.ts';
import { signOfShape } from './icon-shapes.ts';
import { isForScreenReaders, isOutOfSight } from './screen-readers.ts';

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
const MAX_FORM_PARTS = 20;
const MAX_ICONS = 5000;

export const mayBeIcon = ({ name, attributes, children }: Element): boolean =>
  attributes.length > 0 && (name === 'svg' || (children.length === 0 && (name === 'i' || name === 'span')));

interface Place {
  /** The cell, the item or the least element with text that the icon lies in. */
  row: Element;
  isFirst: boolean;
  /** The row has no text besides. */
  isAlone: boolean;
}

function fillsItem(element: Element): boolean {
  const siblings = element.parent?.name === 'li' ? siblingsOf(element) : null;
  return siblings !== null && !siblings.before.some(isFilled) && !siblings.after.some(isFilled);
}

/** Such as a cross that cancels and a tick that saves. */
const hasCommandIcons = (box: Element): boolean =>
  box.name === 'form' && box.children.slice(0, MAX_FORM_PARTS).filter(isElement).filter(signOf).length > 1;

function placeOf(icon: Element): Place | undefined {
  let [isFirst, isAlone] = [true, true];
  for (let inner = icon, step = 0; inner.parent && step < MAX_WRAPPERS; inner = inner.parent, step++) {
    const row = inner.parent;
    if (row.name === 'button' || hasCommandIcons(row) || isOutOfSight(inner) || !siblingsOf(inner)) return undefined;
    const others = row.children.filter((child) => child !== inner && isFilled(child));
    isFirst &&= row.children.find(isFilled) === inner;
    isAlone &&= others.every((other) => isElement(other) && other.children.length === 0);
    const isWorded = row.name === 'td' && others.some((other) => isElement(other) && isForScreenReaders(other));
    if (isWorded) return undefined;
    if (row.name === 'td' || row.name === 'li' || (others.length > 0 && !fillsItem(row)))
      return { row, isFirst, isAlone };
  }
  return undefined;
}

function signOf(icon: Element): string | undefined {
  const given = icon.get('uk-icon');
  const names = given ? `icon-${given.replace(/^icon: ?/, '')}` : icon.className;
  return SIGNS.find(([pattern]) => pattern.test(names))?.[1] ?? (icon.name === 'svg' ? signOfShape(icon) : undefined);
}

const holdsWords = ({ flags, children }: Element): boolean =>
  (flags & BLOCK) !== 0 &&
  children.some((child) => (isElement(child) ? !(child.flags & BLOCK) && lineOf(child) !== '' : isFilled(child)));

const fillsCell = (place: Place | undefined): place is Place => place?.row.name === 'td' && place.isAlone;

function labelInCell(icon: Element): string | undefined {
  const label = icon.get('aria-label');
  return label && label.length <= MAX_LABEL_LENGTH && fillsCell(placeOf(icon)) ? label : undefined;
}

/**
 * Puts a sign in the place of each tick or cross in a cell or at the start of an item. Elsewhere a cross may close or
 * remove something, so it counts only among rows that have both signs. An icon that fills a cell gives its label.
 */
export function writeOutIcons(icons: readonly Element[]): void {
  const some = icons.slice(0, MAX_ICONS);
  // Asciidoctor's arrow between a menu and its item.
  for (const icon of some) if (icon.parent?.className === 'menuseq') replace(icon, '›');
  const found = some.flatMap((icon) => {
    const text = labelInCell(icon) ?? signOf(icon);
    const place = text === undefined ? undefined : placeOf(icon);
    return place ? [{ icon, text, ...place }] : [];
  });
  for (const group of Map.groupBy(found, ({ row }) => row.parent).values()) {
    const hasBoth = ['✓', '✗'].every((sign) => group.some(({ text }) => text === sign));
    for (const { icon, text, row, isFirst } of group) {
      if (!hasBoth && row.name !== 'td' && !(row.name === 'li' && isFirst)) continue;
      // In a box of its own, the sign would be a paragraph apart from its words.
      const words = isFirst && icon.parent !== row ? (holdsWords(row) ? row : findFirst(row, holdsWords)) : undefined;
      replace(icon, words ? '' : ` ${text} `);
      if (words) words.children = [`${text} `, ...words.children];
    }
  }
}

/** A box beside a text is a form's field, and one in the first column chooses its row. */
export function writeOutCheckbox(box: Element): void {
  const place = placeOf(box);
  const isState = fillsCell(place) && place.row.parent?.children.find(isElement) !== place.row;
  if (isState) replace(box, box.has('checked') ? '☒' : '☐');
}

function replace(element: Element, text: string): void {
  const parent = element.parent as Element;
  parent.children = parent.children.map((child) => (child === element ? text : child));
}
