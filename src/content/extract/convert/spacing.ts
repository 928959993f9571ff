// What plain text needs in place of the layout that it loses.
import { BLOCK } from '../../html/tags.ts';
import type { Element } from '../../html/tree.ts';
import { UNREAD } from '../prepare/labels.ts';

const BOX_CLASS = /(?:^|\s)(?:d-)?block(?:\s|$)/;
const CLAUSE_NUMBER = /^\((?:\d+|[a-z]|[ivx]+)\)$/;
const TWO_WORDS = /^[\p{L}\p{N}]{2}/u;
/** Editors and highlighters cut a word or a number into short pieces, so shorter ones are left joined. */
const MIN_FIELD_SIZE = 4;
/** In each, `|` is where the two texts touch: "180 IU|Iron", "1|serving" and "Serves|4". */
const BETWEEN_FIELDS = /\p{Lu}{2}\|\p{Lu}\p{Ll}{3}|\p{N}\|\p{sc=Latn}\p{Ll}{3}|\p{Ll}{4}\|\p{N}/u;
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

const isBadge = ({ className, size }: Element): boolean => size > 0 && BADGE_CLASS.test(className);

/** Two values that touch would read as one, as a price of $145 and a discount of 19% would. */
function areFields(left: Element, right: Element, textBefore: string, textAfter: string): boolean {
  const joint = `${textBefore.slice(-4)}|${textAfter.slice(0, 4)}`;
  const areWhole = left.className !== right.className && Math.min(left.size, right.size) >= MIN_FIELD_SIZE;
  return BETWEEN_FIELDS.test(joint) || (areWhole && /[\p{N}\p{Lu}]\|\p{N}/u.test(joint));
}

/**
 * Whether only a style sheet sets an element apart from the text that it touches. `left` is the element before it, or
 * null where plain text comes before.
 */
export function isApart(left: Element | null, right: Element, textBefore: string): boolean {
  if (!left) return right.className.includes('badge') && isBadge(right) && /[\p{L}\p{N}]$/u.test(textBefore.slice(-1));
  if (isBox(left) || isBox(right)) return true;
  if (left.size === 0 || right.size === 0 || right.name === 'sup' || right.name === 'sub') return false;
  const textAfter = firstText(right);
  if (left.className !== '' && right.className !== '' && areFields(left, right, textBefore, textAfter)) return true;
  if (left.size < 2 || right.size < 2) return false;
  const joint = textBefore.slice(-1) + textAfter.slice(0, 1);
  const areTwoLinks = left.name === 'a' && right.name === 'a' && left.get('href') !== right.get('href');
  if (areTwoLinks) return TWO_WORDS.test(joint);
  if (TWO_WORDS.test(joint) && (isBadge(left) || isBadge(right))) return true;
  return /^(?:[\p{Ll}\d!?%][\p{Lu}$€£]|\p{Ll}\d)/u.test(joint) || CLAUSE_NUMBER.test(textBefore);
}

/** Whether an element is the number of a step, which only a style sheet sets apart from the sentence after it. */
export const numbersText = (left: Element, textBefore: string, text: string): boolean =>
  left.name === 'span' && left.size > 0 && /^\p{N}\p{Lu}\p{Ll}/u.test(textBefore.slice(-1) + text.slice(0, 2));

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
