import { type Element, textOf } from '../../html/tree.ts';

const LINE_NUMBER =
  /(?:^|[\s_-])(?:(?:source)?line-?(?:no|nr|num|number|count)s?|tag_listingline|gutter|lin|lnt?|lnum|num|numbers?)(?:[\s_-]|$)/i;
/** To a highlighter, `number` and `num` alone are literals in the code. */
const LITERAL = /(?:^|\s)(?:(?:hljs|cm|hl|hs|tok|token|syntax|json)-|sh_|ace_)?(?:number|num)(?:\s|$)/;
/** Prism names the code itself, or each line of it, for the numbers that a style draws beside it. */
const HOLDS_CODE = /(?:^|\s)(?:code-line(?:\s|$)|language-)/;

/** Whether an element holds nothing but the numbers of lines, by its names and its text. */
export function isLineNumber(element: Element): boolean {
  const { className } = element;
  const isNamed =
    className.length > 1 && (className.includes('n') || className.includes('gutter')) && LINE_NUMBER.test(className);
  if (!(isNamed && !LITERAL.test(className) && !HOLDS_CODE.test(className)) && !element.has('data-nosnippet'))
    return false;
  return /^[\d\s.:|]*$/.test(textOf(element));
}

/** Other highlighters have prefixes of their own, so within a line only these names count. */
export const isNamedForLines = ({ className }: Element): boolean => /line|gutter|\bln/i.test(className);

/** Whether a text is 1, 2, 3 and so on, each on a line. */
export function isCount(text: string): boolean {
  if (!/^[\d\s]+$/.test(text)) return false;
  const numbers = text.trim().split('\n');
  return numbers.every((number, index) => Number(number) === Number(numbers[0]) + index);
}
