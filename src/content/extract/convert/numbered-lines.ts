// Takes the line numbers out of a block of code, where no class names them. A line of data may start with a number too.
import { BLOCK } from '../../html/tags.ts';
import { type Element, soleText, textOf } from '../../html/tree.ts';
import { isCount } from '../prepare/line-numbers.ts';

const NUMBER = /^\d{1,6}:?$/;
/** Some editors write a margin of 0 on every element. */
const SET_APART = /user-select|select-none|(?<![\w-])(?:min-)?width:|(?:padding|margin)[\w-]*:[^;]*[1-9]/;
const PADDED = /^(?: +\d+|0\d{3,}) $/;

export interface NumberPlace {
  /** Of the first part of the code on its line. */
  index: number;
  /** Missing for a number that its class names, which is in no part. */
  element?: Element;
}

/** TeX4ht's number is a label, with an anchor before it. */
const numberIn = (element: Element): string => (element.className === 'label' ? textOf(element) : soleText(element));

/** An element that holds only a number, and that is set apart from its line as no number in the code would be. */
export function mayBeLineNumber(element: Element): boolean {
  const text = numberIn(element);
  if (!NUMBER.test(text) || element.flags & BLOCK) return false;
  const { name, className } = element;
  if (name === 'a') return (element.get('href') ?? '#').startsWith('#');
  if (className === 'label' || SET_APART.test(`${className} ${element.get('style')}`)) return true;
  return text.endsWith(':') ? name === 'font' : PADDED.test(textOf(element));
}

/** They count up, each line has one, and they are not all that there is. */
function numbersEveryLine(parts: string[], elements: Element[]): boolean {
  const texts = elements.map(numberIn);
  const lines = parts.join('').trim().split('\n');
  const numbers = texts.map((text) => Number.parseInt(text, 10));
  return (
    texts.length === lines.length &&
    (texts.length > 1 || numbers[0] === 1) &&
    isCount(numbers.join('\n')) &&
    lines.some((line, at) => line.trim() !== texts[at])
  );
}

/** Removes the numbers from `parts`, and the one space that may stand between each and its line. */
export function removeLineNumbers(parts: string[], places: NumberPlace[]): void {
  const unnamed = places.flatMap(({ element }) => element ?? []);
  if (unnamed.length > 0 && !numbersEveryLine(parts, unnamed)) return;
  for (const { index, element } of places) if (element) parts[index] = '';
  const starts = [...new Set(places.map(({ index, element }) => (element ? index + 1 : index)))];
  const lines = starts.map((start) => parts.slice(start, start + 2).join(''));
  if (!lines.every((line) => /^(?:\s|$)/.test(line)) || !lines.some((line) => /^ \S/.test(line))) return;
  for (const start of starts) parts[start] = parts[start]?.replace(/^ /, '') ?? '';
}
