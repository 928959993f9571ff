// Decides where one paragraph ends and the next begins, and joins the lines of each.
import type { Span } from '../../shared/markup.ts';
import { type Line, overlaps, UNSPACED, widthOf } from './run.ts';

/** A bullet or a number that starts an item of a list, with the space after it. A dash before an amount is its sign. */
export const MARKER = /^(?:[•◦▪▫‣⁃∙●○■□◆◇❖➢➤►▶▸✓✔・\uf000-\uf0ff] ?|[·*∗] |[–-] (?!\d[\d.,]+[.,]\d\d$)|(\d{1,3})[.)] )/;
export const isOnlyMarker = (text: string): boolean => MARKER.exec(`${text} `)?.[0] === `${text} `;
export const SENTENCE_END = /[.!?:;。！？：؟…][)\]"'’”»」』）]{0,3}\d{0,2}$/;
/** Stands where a word was hyphenated, until the whole document shows whether the hyphen belongs to the word. */
export const BREAK_HYPHEN = '\u00ad';
/** The dots that lead from an entry of a table of contents to its page number. A price may start with one. */
export const LEADER = /\.{6,} (?=\.\d)|(?:[.·…] ?){6,}/;

const OTHER_MARKER = /^(?:\(?[a-z][.)]|\(\w{1,4}\)|\[\w{1,8}\]) /;
/** Typesetters break an address after its punctuation, with no hyphen. Each pair is how one line ends and the next starts. */
const BROKEN_ADDRESSES: [RegExp, RegExp][] = [
  [/\bhttps?:$/, /^\/\//],
  [/:\/\/[^\s/]*\.$/, /^(?:[a-z][\w-]*(?:\/|\.\w\w)|(?:com|org|net)\b)/],
  [/:\/\/\S*[_=&#~]$/, /^\w/],
  [/:\/\/\S*\?$/, /^\w+=/],
  // After a path, a dot more likely ends the sentence.
  [/:\/\/\S*\.$/, /^(?:html?|pdf|php|aspx?|txt|zip)\b/],
  [/:\/\/\S*\/10\.$/, /^\d{4,5}\//],
];
/** A column's right edge is taken from this many lines above and below. */
const NEIGHBOURS = 8;

export interface Paragraph {
  lines: Line[];
  /** The lines that end although the next word would have fitted. */
  shortLines: Set<Line>;
}

function isShort(lines: readonly Line[], at: number): boolean {
  const [line, next] = [lines[at] as Line, lines[at + 1]];
  const sameColumn = (other: Line): boolean =>
    overlaps(other, line) &&
    Math.abs(other.x - line.x) < 5 * line.size &&
    Math.abs(other.size - line.size) < line.size / 10;
  const near = lines.slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS + 1).filter(sameColumn);
  const edge = Math.max(line.right, ...near.map(({ right }) => right));
  // With no long line near it, the edge is not known. No column of text is this narrow.
  if (edge - line.x < 10 * line.size && !/^\p{Ll}/u.test(next?.text ?? '')) return true;
  const word = !next || UNSPACED.test(next.text[0] ?? '') ? 2 : (next.text.split(' ', 1)[0] as string).length;
  const wordWidth = next ? (widthOf(next) * word) / next.text.length : 0;
  return line.right + wordWidth + Math.max(2 * line.size, (edge - line.x) / 12) < edge;
}

/** `step` is the usual distance between two lines of a paragraph, in units of their size. */
function startsParagraph({ lines, shortLines }: Paragraph, line: Line, step: number): boolean {
  const [first, last] = [lines[0] as Line, lines.at(-1) as Line];
  const { size } = line;
  const distance = (line.y - last.y) / size;
  const isAfterShort = shortLines.has(last);
  if (
    distance <= 0 ||
    (!overlaps(line, last) && !(line.isCode && last.isCode) && Math.abs(line.x - first.x) > 4 * size)
  )
    return true;
  if (last.isCode && line.isCode && first.isCode) return distance > 3.5 || Math.abs(size - last.size) > size / 5;
  const isClosed = isAfterShort || SENTENCE_END.test(last.text);
  // An exponent or another script pushes the lines of a sentence apart.
  const isWrapped =
    !isClosed && widthOf(last) > 15 * size && Math.abs(line.x - last.x) < size / 2 && !last.isBold && !last.isCode;
  const maxDistance = Math.max(step * (isWrapped && /^[\p{Ll}\p{Lo}]/u.test(line.text) ? 1.4 : 1.18), step + 0.15);
  if (Math.abs(size - last.size) > size / 9 || distance > maxDistance) return true;
  // Footnotes follow each other with no gap.
  if (isClosed && line.spans[0]?.script === 'sup' && first.spans[0]?.script === 'sup') return true;
  if (line.isCode !== last.isCode && (isClosed || (first.isCode && lines.length > 1))) return true;
  if (line.isBold !== last.isBold && (isClosed || (lines.length === 1 && last.isBold && /^\P{Ll}/u.test(line.text))))
    return true;
  if (LEADER.test(last.text)) return true;
  const isItem = MARKER.test(first.text) || OTHER_MARKER.test(first.text);
  if (MARKER.test(line.text) || OTHER_MARKER.test(line.text))
    return isClosed || /^[^\d(a-z[*–-]/.test(line.text) || (isItem && line.x < first.x + size / 2);
  const shift = (line.x - last.x) / size;
  if (isItem && lines.length === 1 && shift > 0.4 && !isAfterShort) return false;
  // An indent starts a paragraph. So does its end, where all lines but the first are indented.
  const isCentred = Math.abs(line.x + line.right - last.x - last.right) < size;
  if (Math.abs(shift) > 0.7 && !isCentred && isClosed && (lines.length > 1 || isAfterShort)) return true;
  return isAfterShort && (SENTENCE_END.test(last.text) || isItem);
}

export function toParagraphs(lines: readonly Line[], step: number): Paragraph[] {
  const paragraphs: Paragraph[] = [];
  const shortLines = new Set(lines.filter((_, at) => isShort(lines, at)));
  for (const line of lines) {
    const last = paragraphs.at(-1);
    if (last && !startsParagraph(last, line, step)) last.lines.push(line);
    else paragraphs.push({ lines: [line], shortLines });
  }
  return paragraphs;
}

/** What goes between the end of one line and the start of the next. `BREAK_HYPHEN` replaces the hyphen before it. */
export function jointOf(before: string, after: string): string {
  const end = before.slice(-2);
  if (BROKEN_ADDRESSES.some(([last, next]) => next.test(after) && last.test(before.slice(-200)))) return '';
  if (/^\p{L}[-‐]$/u.test(end) && /^\p{L}/u.test(after) && !/^(?:and|or|und|oder)\b/.test(after)) return BREAK_HYPHEN;
  if (/^\S[-‐–—/]$/u.test(end) && !/^(?:and|or|und|oder)\b/.test(after)) return '';
  return UNSPACED.test(before.at(-1) ?? '') && UNSPACED.test(after[0] ?? '') ? '' : ' ';
}

/** The lines as one text. Those that end early keep their line break, as an address or a poem needs. */
export function joinLines({ lines, shortLines }: Paragraph): Span[] {
  const spans: Span[] = [];
  for (const [at, line] of lines.entries()) {
    const [last, lastSpan] = [lines[at - 1], spans.at(-1)];
    if (last && lastSpan) {
      // The address of a link goes on with no space.
      const isOneLink =
        lastSpan.href !== undefined &&
        lastSpan.href === line.spans[0]?.href &&
        lastSpan.href.includes(`${lastSpan.text.trim()}${line.spans[0].text.slice(0, 3)}`);
      const joint = isOneLink ? '' : jointOf(last.text, line.text);
      if (joint === BREAK_HYPHEN) {
        if (!lastSpan.isCode) spans[spans.length - 1] = { ...lastSpan, text: lastSpan.text.slice(0, -1) + joint };
      } else spans.push({ text: shortLines.has(last) && /^\P{Ll}/u.test(line.text) ? '\n' : joint });
    }
    for (const span of line.spans) spans.push(span);
  }
  return spans;
}
