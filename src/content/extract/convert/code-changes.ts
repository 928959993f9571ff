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

/**
 * Joins the parts of a block, and starts each unchanged line with a space, as a patch does. The lines then keep their
 * indentation, and an item of YAML does not read as removed. `signs` are the indexes of the parts that are signs.
 */
export function alignedWithSigns(parts: readonly string[], signs: ReadonlySet<number>): string {
  const changed = new Set<number>();
  let line = 0;
  parts.forEach((part, index) => {
    if (signs.has(index)) changed.add(line);
    line += part.split('\n').length - 1;
  });
  const lines = parts.join('').split('\n');
  return lines.map((text, at) => (changed.has(at) || text === '' ? text : ` ${text}`)).join('\n');
}
