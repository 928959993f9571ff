import { decodeHTML } from 'entities/decode';
import { codeAt } from '../html/characters.ts';
import { collapse } from '../html/tree.ts';

/** Text with single spaces and no soft hyphens, cut to a length. It is a copy, as V8 keeps a whole page alive for the sake of a slice. */
export function tidy(text: string, maxLength = 500): string {
  const plain = collapse(text.slice(0, maxLength * 8).replaceAll('\xad', ''));
  return ` ${plain.slice(0, maxLength).replace(/[\ud800-\udbff]$/, '')}`.slice(1);
}

/** `tidy` for text that may hold character references. */
export const readable = (raw: string, maxLength = 500): string =>
  tidy(decodeHTML(raw.slice(0, maxLength * 8)), maxLength);

/** How much a piece of text says, in Latin letters. One character of Chinese, Japanese or Korean says more. */
export function weigh(given: string): number {
  // Much of a page's text is indentation, which `trim` passes over faster than a loop.
  const text = given.length > 12 ? given.trim() : given;
  let halves = 0;
  for (let at = 0, { length } = text; at < length; at++) {
    const code = codeAt(text, at);
    if (code > 32) halves += code >= 0x3040 && code <= 0xd7af ? 5 : 2;
  }
  return halves >> 1;
}
