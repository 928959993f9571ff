// What a reader sees and the tags do not say: text that an attribute holds, and meaning that only a style gives.
import { BLOCK, UNSHOWN } from '../../html/tags.ts';
import {
  createElement,
  type Element,
  isBlockElement,
  isElement,
  isFilled,
  lineOf,
  type Node,
  prepend,
  setChildren,
  soleText,
  textOf,
} from '../../html/tree.ts';
import { isOutOfSight } from './screen-readers.ts';

/** The attributes in which scripts find the number that they count up to. */
const COUNT_TARGETS = [
  'data-to-value',
  'data-purecounter-end',
  'data-count',
  'data-to',
  'data-end',
  'data-target',
  'data-number',
];
/** A countdown's number is a timestamp. */
const COUNTER_CLASS = /(?<![a-z])(?:(?:pure)?count(?:er|up|to)?|number|odometer)s?(?![a-z]|[-_]down)/i;
/** The class is Tailwind's or Bootstrap's. */
export const STRUCK = /(?:^|[\s;]|text-decoration(?:-line)?[-:])line-through\b/;
const KEEPS_LINES = /white-?space(?:: ?|-)(?:pre|break-spaces)/;
const SCORE = /^\D{0,20}\d[.,]?\d* (?:out of|of|von|sur|stars?)\b.{0,20}$/i;
/** Slides and photos are counted in the same way. */
const OF_RATING = /^[\d.,]+ out of \d+$|\b(?:stars?|rated|rating|sterne?n?|bewert\w+)\b|étoile/i;
/** A longer one is a copy of the story for others to republish. */
const MAX_VALUE_LENGTH = 300;
const EMOJI = /^(?:\p{Emoji_Presentation}|\p{Extended_Pictographic}\ufe0f|\u200d\p{Emoji}?|\ufe0f)+$/u;
/** A larger picture is a photo that an emoji describes. */
const MAX_EMOJI_WIDTH = 100;

/** A text's line breaks as elements. */
export const withBreaks = (node: Node): Node[] =>
  isElement(node)
    ? [node]
    : node.split('\n').flatMap((line, at) => (at > 0 ? [createElement('br', []), line] : [line]));

function countOf(element: Element): string | undefined {
  if (element.name === 'span' && element.has('data-to-value')) return element.get('data-to-value');
  const { className, children } = element;
  if (children.length > 1 || isElement(children[0])) return undefined;
  if (!COUNTER_CLASS.test(className) || /comment/i.test(className)) return undefined;
  const shown = soleText(element);
  // An empty element that is named a number is as likely that of a line of code.
  const isAtStart = shown === '0' || (shown === '' && !/number/i.test(className));
  if (!isAtStart) return undefined;
  return COUNT_TARGETS.map((name) => element.get(name)).find((value) => /^\d[\d.,]*$/.test(value ?? ''));
}

/** A field that cannot be changed shows something to copy, such as a command. */
function shownValue(field: Element): Element | undefined {
  const isText = field.name === 'textarea' || (field.get('type') ?? 'text') === 'text';
  const text = field.name === 'textarea' ? textOf(field) : (field.get('value') ?? '');
  if (!isText || !field.has('readonly') || text.length > MAX_VALUE_LENGTH || !/\S\s+\S/.test(text)) return undefined;
  return createElement(text.includes('\n') ? 'pre' : 'code', [text], field.attributes);
}

function replacementOf(element: Element): Node | undefined {
  const { name } = element;
  if (name === 'input' || name === 'textarea') return shownValue(element);
  if (name === 'img') {
    const alt = element.get('alt') ?? '';
    return alt.length <= 16 && EMOJI.test(alt) && !(Number(element.get('width')) > MAX_EMOJI_WIDTH) ? alt : undefined;
  }
  const label = element.get('role') === 'img' ? element.get('aria-label') : undefined;
  return label && SCORE.test(label) && OF_RATING.test(label) && !/\d/.test(lineOf(element)) ? ` ${label} ` : undefined;
}

/** Keeps the line breaks of an element whose style does, where its lines are not elements. */
export function keepLines(element: Element): void {
  if (KEEPS_LINES.test(stylesOf(element))) breakLines(element);
}

/** Marks the text of an element that a style strikes out. A `span` stands for that by itself. */
export function strikeText(element: Element): void {
  const { name, children } = element;
  const holdsBlocks = children.some(isBlockElement);
  if (name === 'span' || holdsBlocks || !STRUCK.test(stylesOf(element))) return;
  // A task's checkbox must stay at the start of its item.
  const first = children.find(isFilled);
  const from = isElement(first) && first.name === 'input' ? children.indexOf(first) + 1 : 0;
  setChildren(element, [...children.slice(0, from), createElement('del', children.slice(from))]);
}

const stylesOf = (element: Element): string => `${element.className};${element.get('style')}`;

function breakLines(element: Element): void {
  const { name, children } = element;
  if (name === 'pre' || name === 'code' || element.flags & UNSHOWN) return;
  // The style is inherited, but style sheets often reset it for blocks.
  for (const child of children)
    if (isElement(child) && !(child.flags & BLOCK) && !/white-?space/.test(stylesOf(child))) breakLines(child);
  if (children.some((child) => !isElement(child) && child.trim().includes('\n')))
    setChildren(element, children.flatMap(withBreaks));
}

/** For an element with attributes besides its class. Gives what stands in its place, if anything does. */
export function writeOutAttributes(element: Element): Node | undefined {
  const { name } = element;
  const count = countOf(element);
  if (count) element.children = [count];
  // In a diff, a style sheet draws each line's sign from an attribute.
  const sign = name === 'span' ? (element.get('data-type-marker') ?? element.get('data-code-marker')) : undefined;
  if (sign?.length === 1) setChildren(element, [sign, ...element.children]);
  const style = element.get('style');
  if (style?.includes('white-space')) keepLines(element);
  if (style?.includes('line-through')) strikeText(element);
  // A web component draws its title from an attribute.
  const summary = name.includes('-') ? element.get('summary') : undefined;
  if (summary && !lineOf(element).includes(summary)) prepend(element, createElement('summary', [summary]));
  const replacement = replacementOf(element);
  return replacement === undefined || isOutOfSight(element) ? undefined : replacement;
}
