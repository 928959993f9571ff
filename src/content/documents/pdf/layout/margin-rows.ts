// Picks the rows at a page's edges that may be a header or a footer, and says what to compare with other pages.
import { monthNumber } from '../../../months.ts';
import { commonest, isLevel, type Line, overlaps, roundSize } from './run.ts';

const MAX_ROWS = 2;
/** How many further rows show whether one is like them. */
const ROWS_COMPARED = 8;
const MAX_ROW_LINES = 6;
const MAX_ROW_LENGTH = 250;
const MAX_WORDS = 12;
const MIN_BODY_LINES = 3;
/** As shares of the page's height. Ordinary text may start in the wider margin, but not in the narrow one. */
const NARROW_MARGIN = 0.08;
const WIDE_MARGIN = 0.2;
/** In documents that were joined, the count starts again. */
const PAGE_NUMBER = /\b(?:page|seite|p[aá]gina) \d/i;
/** Longer than the number of a section or a year. */
const SERIAL = /^\d{5,}$/;
/** Such a number counts something else, even if it rises with the page. */
const COUNTED =
  /(?<!page )\b(?:no|nr|number|invoice|order|room|question|exercise|task|table|figure|fig|day|week|rechnung|raum|aufgabe|tabelle|abbildung)\.? #?\d+/gi;
const DATE = /\b\d\d?\.? (\p{L}+) \d{4}\b|(\p{L}+) \d\d?, \d{4}\b/gu;
const SOURCE = /^(?:sources?|notes?|quellen?|fuentes?|fonte) ?:/i;
const ROMAN: Record<string, number> = { i: 1, v: 5, x: 10, l: 50 };

/** A row at the top or bottom of a page, which may be a header or a footer. */
export interface MarginRow {
  lines: Line[];
  /** Its place and its text. */
  wording: string;
  /** Its place, and how far each number in it is from the page's own. */
  numberings: string[];
  /** The first of its words that are no numbers. */
  words: string[];
  /** Its long numbers, each with a key like those in `numberings`. */
  serials: { word: string; key: string }[];
  /** Its place and those words, if it is set like the text and so may be a label with a value. */
  label?: string;
}

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

function numberOf(word: string): number {
  if (!/^[ivxl]{1,7}$/i.test(word)) return /^\d{1,5}$/.test(word) ? Number(word) : Number.NaN;
  const values = Array.from(word.toLowerCase(), (digit) => ROMAN[digit] as number);
  return values.reduce((sum, value, at) => sum + (value < (values[at + 1] ?? 0) ? -value : value), 0);
}

/** Those that may number the page. */
function numbersIn({ text }: Line): number[] {
  const undated = text.replace(DATE, (date, after, before) => (monthNumber(after ?? before) ? '' : date));
  return wordsOf(undated.replace(COUNTED, ''))
    .map(numberOf)
    .filter((number) => !Number.isNaN(number));
}

/** Its lines stand side by side. `step` is the distance to the next row inwards. */
interface EdgeRow {
  lines: Line[];
  step: number;
}

/** `lines` are sorted from the edge inwards. */
function edgeRows(lines: readonly Line[]): EdgeRow[] {
  const rows: EdgeRow[] = [];
  for (const line of lines) {
    const row = rows.at(-1);
    const first = row?.lines[0];
    if (row && first && isLevel(first, line)) row.lines.push(line);
    else {
      if (row && first) row.step = Math.abs(line.y - first.y);
      if (rows.length === MAX_ROWS + ROWS_COMPARED) break;
      rows.push({ lines: [line], step: 0 });
    }
  }
  return rows;
}

/** Whether it is a table's row or an entry of a list, whose `gap` to the `inner` rows is like those between them. */
function isLikeInnerRows(cells: readonly Line[], gap: number, inner: readonly EdgeRow[]): boolean {
  if (cells.length > MAX_ROW_LINES || cells.some(({ text }) => PAGE_NUMBER.test(text))) return false;
  const hasSameSize = (cell: Line, other: Line): boolean => Math.abs(cell.size - other.size) < other.size / 10;
  const isOver = (cell: Line, other: Line): boolean => overlaps(cell, other) && hasSameSize(cell, other);
  const linesUp = ({ lines }: EdgeRow): boolean =>
    lines.length >= Math.min(3, cells.length) &&
    cells.filter((cell) => lines.some((other) => isOver(cell, other))).length >= Math.min(2, cells.length);
  // Many headers have one or two parts, and may stand over a table of contents or two columns of text.
  const tolerance = gap / (cells.length > 2 ? 5 : 100);
  return inner.filter(linesUp).length > 1 && inner.filter(({ step }) => Math.abs(gap - step) < tolerance).length > 1;
}

/** The outermost rows, if a gap sets them apart from the rest. */
function outerRows(lines: readonly Line[], size: number): Line[][] {
  const rows = edgeRows(lines);
  const count = rows.slice(0, MAX_ROWS).findIndex(({ step }) => step > 1.7 * size) + 1;
  const [outer, inner] = [rows.slice(0, count), rows.slice(count)];
  const gap = outer.at(-1)?.step ?? 0;
  return outer.some((row) => isLikeInnerRows(row.lines, gap, inner)) ? [] : outer.map((row) => row.lines);
}

/** `top` and `bottom` are the y of the page's edges. */
export function marginRows(lines: readonly Line[], top: number, bottom: number, page: number): MarginRow[] {
  const size = commonest(lines, roundSize, ({ text }) => text.length) ?? 0;
  const raised = new Set(lines.flatMap(({ spans }) => spans.map(({ script, text }) => script && text.trim())));
  const fromTop = lines.toSorted((a, b) => a.y - b.y);
  return [...outerRows(fromTop, size), ...outerRows(fromTop.reverse(), size)].flatMap((row) => {
    const text = row
      .sort((a, b) => a.x - b.x)
      .map((line) => line.text)
      .join(' ');
    if (row.length > MAX_ROW_LINES || text.length > MAX_ROW_LENGTH) return [];
    const { y, size: own } = row[0] as Line;
    const margin = Math.min(y - top, bottom - y) / (bottom - top);
    const words = wordsOf(text);
    const isApart =
      row.length > 1 || own < size || words.every((word) => numberOf(word) >= 0) || margin < NARROW_MARGIN;
    if (margin > WIDE_MARGIN || !isApart || own > size * 1.25 || lines.length - row.length < MIN_BODY_LINES) return [];
    const isCitedNote = y > (top + bottom) / 2 && /\p{L}/u.test(text) && row.length === 1 && raised.has(words[0]);
    if (isCitedNote || SOURCE.test(text)) return [];
    const place = Math.round(y / 2);
    const keyOf = (number: number): string => `${place} ${number - page}`;
    // A footnote starts with a number too, and may do so on page after page.
    const isFootnote = row[0]?.spans[0]?.script !== undefined || (row.length === 1 && words.length > MAX_WORDS);
    const numberings = isFootnote ? [] : [...new Set(row.flatMap(numbersIn))].slice(0, 6).map(keyOf);
    const named = words.filter((word) => !/\d/.test(word) && Number.isNaN(numberOf(word))).slice(0, MAX_WORDS);
    const serials = words.filter((word) => SERIAL.test(word)).map((word) => ({ word, key: keyOf(Number(word)) }));
    const mayBeLabel = own >= size && margin >= NARROW_MARGIN && !PAGE_NUMBER.test(text);
    const label = mayBeLabel ? `label ${place} ${named.join(' ')}` : undefined;
    return [{ lines: row, wording: `${place} ${text}`, numberings, words: named, serials, label }];
  });
}
