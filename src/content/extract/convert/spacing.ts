// What plain text needs in place of the layout that it loses.
import { BLOCK } from '../../html/tags.ts';
import type { Element } from '../../html/tree.ts';
import { UNREAD } from '../prepare/labels.ts';
import { emphasisOf } from './emphasis.ts';

const BOX_CLASS = /(?:^|\s)(?:d-)?block(?:\s|$)/;
const FLEX_CLASS = /(?:^|\s)(?:d-)?flex(?:\s|$)/;
const FLOAT_CLASS = /(?:^|\s)(?:float|pull)-(?:right|end)(?:\s|$)/;
const CLAUSE_NUMBER = /^\((?:\d+|[a-z]|[ivx]+)\)$/;
const TWO_WORDS = /^[\p{L}\p{N}]{2}/u;
/**
 * Two whole values, with `|` where they touch. Editors and highlighters cut words and numbers anywhere, so a piece of
 * a sentence and a short piece are left joined.
 */
const FIELDS = [
  // Was $145|19% off
  /\d\|\d\d?% /,
  // 28.09.19|12:44
  /^[!-~£€]{3,}[\dA-Z]\|\d.{2}/,
  // 1|serving
  /^[\d.,/]*[\d¼-¾]\|\p{sc=Latn}\p{Ll}{3}/u,
  // Serves|4
  /^\p{L}+\p{Ll}{3}\|\d/u,
  // PUT|/pets
  /^(?:get|post|put|patch|delete|head|options)\|\//i,
  // 180 IU|Iron
  /\p{Lu}{2}\|\p{Lu}\p{Ll}{3}/u,
];
const SENTENCE_END = /\p{Ll}{2}[.!?]$/u;
const MAX_FIELD_LENGTH = 30;
const BADGE_CLASS = /(?:^|\s)(?:[a-z]+-)?(?:badge|tag)(?:\s|$)/;

/** The text of an element that is shown as code. */
export function visibleText({ children }: Element): string {
  let text = '';
  for (const child of children) {
    if (typeof child === 'string') text += child;
    else if (child.labels & UNREAD) continue;
    else if (child.flags & BLOCK || child.name === 'br') text += ` ${visibleText(child)} `;
    else if (child.name === 'sup' || child.name === 'sub')
      text += (child.name === 'sup' ? '^' : '_') + visibleText(child);
    else text += visibleText(child);
  }
  return text;
}

function firstText({ children: [first] }: Element): string {
  return first === undefined ? '' : typeof first === 'string' ? first : firstText(first);
}

const isBox = ({ name, className }: Element): boolean =>
  name === 'button' ||
  name === 'label' ||
  name === 'time' ||
  (className.includes('block') && BOX_CLASS.test(className));

const isFloated = ({ className }: Element): boolean => className.length > 8 && FLOAT_CLASS.test(className);

const isBadge = ({ className, size }: Element): boolean => size > 0 && BADGE_CLASS.test(className);

/** Editors cut a sentence into runs at any letter, wherever it was edited or its language seems to change. */
function areRuns(left: Element, right: Element): boolean {
  const isRun = (element: Element): boolean =>
    element.className === '' ? element.name === 'span' && element.has('lang') : element.className.includes('TextRun');
  return isRun(left) && isRun(right);
}

const areNamesOfLanguages = (left: Element, right: Element, joint: string): boolean =>
  left.get('lang') !== right.get('lang') && /^\p{Lu}\p{Ll}{3,}\|\p{Lu}\p{Ll}+$/u.test(joint);

const followsOldPrice = (left: Element, textBefore: string, textAfter: string): boolean =>
  emphasisOf(left) === '~~' && /\d\s?\p{Sc}?$/u.test(textBefore.slice(-3)) && /^\p{Sc}?\d/u.test(textAfter);

/** Two values that touch would read as one, as a price of $145 and a discount of 19% would. */
function areFields(textBefore: string, textAfter: string): boolean {
  const joint = `${textBefore}|${textAfter.slice(0, 4)}`;
  return textBefore.length <= MAX_FIELD_LENGTH && FIELDS.some((pattern) => pattern.test(joint));
}

/**
 * Whether only a style sheet sets an element apart from the text that it touches. `left` is the element before it, or
 * null where plain text comes before.
 */
export function isApart(left: Element | null, right: Element, textBefore: string): boolean {
  if (right.name === 'cite' && SENTENCE_END.test(textBefore.slice(-3))) return true;
  // The whole number before a fraction, as MediaWiki writes one.
  const isPart = right.className === 'num' || right.className === 'tion';
  const isFraction = right.className === 'frac' || (isPart && /frac/.test(right.parent?.className ?? ''));
  if (isFraction && /\d$/.test(textBefore)) return true;
  // JSDoc marks a parameter as optional in small capitals, and Doxygen puts badges after a name.
  const isMark = right.className === 'signature-attributes' || right.className === 'mlabels';
  if (right.size > 0 && (isFloated(right) || isMark)) return true;
  if (!left) return right.className.includes('badge') && isBadge(right) && /[\p{L}\p{N}]$/u.test(textBefore.slice(-1));
  if (isBox(left) || isBox(right)) return true;
  if (left.size === 0 || right.size === 0 || right.name === 'sup' || right.name === 'sub') return false;
  const textAfter = firstText(right);
  if (followsOldPrice(left, textBefore, textAfter)) return true;
  if (areRuns(left, right) && !areNamesOfLanguages(left, right, `${textBefore}|${textAfter}`)) return false;
  if (left.className !== '' && right.className !== '' && areFields(textBefore, textAfter)) return true;
  if (/label$/i.test(left.className) && TWO_WORDS.test(textBefore.slice(-1) + textAfter)) return true;
  if (
    left.className !== '' &&
    textBefore.includes(' ') &&
    SENTENCE_END.test(textBefore.slice(-3)) &&
    /^\p{Lu}\p{Ll}* /u.test(textAfter)
  )
    return true;
  if (left.size < 2 || right.size < 2) return false;
  if (left.name === 'code' && FLEX_CLASS.test(left.parent?.className ?? '')) return true;
  const joint = textBefore.slice(-1) + textAfter.slice(0, 1);
  const areTwoLinks = left.name === 'a' && right.name === 'a' && left.get('href') !== right.get('href');
  if (areTwoLinks) return TWO_WORDS.test(joint);
  if (TWO_WORDS.test(joint) && (isBadge(left) || isBadge(right))) return true;
  return /^(?:[\p{Ll}\d!?%][\p{Lu}$€£]|\p{Ll}\d)/u.test(joint) || CLAUSE_NUMBER.test(textBefore);
}

/** Like `isApart`, for the plain text after an element, such as the number of a step or a price that is struck out. */
export function isApartFromText(left: Element, textBefore: string, text: string): boolean {
  if (left.size === 0 || text.charCodeAt(0) <= 32) return false;
  const isStep = left.name === 'span' && /^\p{N}\p{Lu}\p{Ll}/u.test(textBefore.slice(-1) + text.slice(0, 2));
  return isStep || followsOldPrice(left, textBefore, text);
}

/** Docutils leaves the colon between a term and its classifier, such as a parameter's type, to a style sheet. */
export const lacksColon = ({ className, parent, size }: Element, textBefore: string): boolean =>
  className === 'classifier' && parent?.name === 'dt' && size > 0 && /[^:]$/.test(textBefore.slice(-1));

/** What goes before and after a superscript or subscript in plain text, so that 2³² is not read as 232. */
export function scriptSign({ name, linked, children }: Element, text: string, textBefore: string): [string, string] {
  const followsDigit = /\d$/.test(textBefore);
  if (name === 'sub' && /^\d+$/.test(text) && !followsDigit) return ['', ''];
  if (/^(?:st|nd|rd|th|e|er|re|ème|[oa]|TM|SM|[^\p{L}\p{N}+−-].*)$/u.test(text) && name === 'sup' && text[0] !== '(')
    return ['', ''];
  const isFootnote = linked > 0 || children.some((child) => typeof child !== 'string' && child.name === 'a');
  if (isFootnote) return ['[', ']'];
  const sign = name === 'sup' ? '^' : '_';
  return /^(?:[−+-]?[\p{L}\p{N}.,]*|\(.*\))$/u.test(text) ? [sign, ''] : [`${sign}(`, ')'];
}
