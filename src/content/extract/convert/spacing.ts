// What plain text needs in place of the layout that it loses.
import { BLOCK } from '../../html/tags.ts';
import type { Element } from '../../html/tree.ts';
import { UNREAD } from '../prepare/labels.ts';

const BOX_CLASS = /(?:^|\s)(?:d-)?block(?:\s|$)/;
const CLAUSE_NUMBER = /^\((?:\d+|[a-z]|[ivx]+)\)$/;
const TWO_WORDS = /^[\p{L}\p{N}]{2}/u;
const ENDS_IN_WORD = /[\p{L}\p{N}]$/u;
const NUMBER_AT_JOINT = /^(?:\p{N}[\p{sc=Latn}\p{N}]|\p{sc=Latn}\p{N})/u;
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

/**
 * Whether only a style sheet sets an element apart from the text that it touches. `left` is the element before it, or
 * null where plain text comes before.
 */
export function isApart(left: Element | null, right: Element, textBefore: string): boolean {
  if (!left)
    return (
      right.size > 0 &&
      right.className.includes('badge') &&
      BADGE_CLASS.test(right.className) &&
      ENDS_IN_WORD.test(textBefore.slice(-1))
    );
  if (isBox(left) || isBox(right)) return true;
  if (left.size === 0 || right.size === 0 || right.name === 'sup' || right.name === 'sub') return false;
  const textAfter = firstText(right);
  const joint = textBefore.slice(-1) + textAfter.slice(0, 1);
  // Two fields, such as a price and a discount, would read as another number.
  if (
    left.className !== '' &&
    right.className !== '' &&
    left.className !== right.className &&
    NUMBER_AT_JOINT.test(joint)
  )
    return true;
  if (left.size < 2 || right.size < 2) return false;
  if (/^\p{Lu}{3}\p{Ll}/u.test(textBefore.slice(-2) + textAfter.slice(0, 2))) return true;
  const areTwoLinks = left.name === 'a' && right.name === 'a' && left.get('href') !== right.get('href');
  if (areTwoLinks) return TWO_WORDS.test(joint);
  if (TWO_WORDS.test(joint) && BADGE_CLASS.test(`${left.className} ${right.className}`)) return true;
  return /^(?:[\p{Ll}\d!?%][\p{Lu}$€£]|\p{Ll}\d)/u.test(joint) || CLAUSE_NUMBER.test(textBefore);
}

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
