// Code that only a colour or a stroke shows as removed or added. Without a sign, it would read as current code.
import { type Element, textOf } from '../../html/tree.ts';

/** As Shiki and Expressive Code name such lines. */
const CHANGED_LINE = /(?:^|\s)(?:diff (add|remove)|ec-line(?: \S+)* (ins|del))(?:\s|$)/;

/** What is written before and after an element within code. Within a line, these are the signs of `git diff --word-diff`. */
export function signsOfChange(element: Element, isAtLineStart: boolean): [before: string, after: string] | undefined {
  const { name, className } = element;
  if (name === 'del') {
    const text = textOf(element);
    return text.trim() === '' || (isAtLineStart && text.startsWith('-')) ? undefined : ['[-', '-]'];
  }
  const change = className.includes('line') ? CHANGED_LINE.exec(className)?.findLast(Boolean) : undefined;
  if (change === undefined) return undefined;
  return [change === 'add' || change === 'ins' ? '+' : '-', ''];
}
