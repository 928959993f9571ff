// What to compare with other pages, for each row at a page's edge that may be a header or a footer.
import { monthNumber } from '../../../months.ts';
import { outerRows, PAGE_NUMBER } from './outer-rows.ts';
import { commonest, type Line, roundSize } from './run.ts';

const MAX_ROW_LENGTH = 250;
const MAX_WORDS = 12;
const MIN_BODY_LINES = 3;
/** As shares of the page's height. Ordinary text may start in the wider margin, but not in the narrow one. */
const NARROW_MARGIN = 0.08;
const WIDE_MARGIN = 0.2;
/** A sum, or a number that is longer than a year. */
const LONG_NUMBER = /\d{5,}|\d[\d,]+\.\d\d\b|\d[\d.]*,\d\d\b/g;
/** Such a number counts something else, even if it rises with the page. */
const COUNTED =
  /(?<!page |sheet )\b(?:no|nr|number|invoice|room|question|exercise|task|table|figure|fig|day|week|rechnung|raum|aufgabe|tabelle|abbildung)\.? #?\d+/gi;
const DATE = /\b\d\d?\.? (\p{L}+) \d{4}\b|(\p{L}+) \d\d?, \d{4}\b/gu;
const SOURCE = /^(?:sources?|quellen?|fuentes?|fonte) ?:/i;
const NOTE_NUMBER = /^\d+(?=\.? ?\p{L})/u;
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
  longNumbers: { word: string; key: string }[];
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

/** Whether a line starts with a number that is raised somewhere on its page, as a footnote's is. */
function isCited(note: string, lines: readonly Line[]): boolean {
  const number = NOTE_NUMBER.exec(note)?.[0];
  if (number === undefined) return false;
  return lines.some(({ spans }) => spans.some(({ script, text }) => script === 'sup' && text.trim() === number));
}

/** `top` and `bottom` are the y of the page's edges. */
export function marginRows(lines: readonly Line[], top: number, bottom: number, page: number): MarginRow[] {
  const size = commonest(lines, roundSize, ({ text }) => text.length) ?? 0;
  const fromTop = lines.toSorted((a, b) => a.y - b.y);
  return [...outerRows(fromTop, size), ...outerRows(fromTop.reverse(), size)].flatMap((row) => {
    const text = row
      .sort((a, b) => a.x - b.x)
      .map((line) => line.text)
      .join(' ');
    if (text.length > MAX_ROW_LENGTH) return [];
    const { y, size: own } = row[0] as Line;
    const margin = Math.min(y - top, bottom - y) / (bottom - top);
    const words = wordsOf(text);
    const isApart =
      row.length > 1 || own < size || words.every((word) => numberOf(word) >= 0) || margin < NARROW_MARGIN;
    if (margin > WIDE_MARGIN || !isApart || own > size * 1.25 || lines.length - row.length < MIN_BODY_LINES) return [];
    const isCitedNote = y > (top + bottom) / 2 && row.length === 1 && isCited(text, lines);
    if (isCitedNote || (SOURCE.test(text) && !PAGE_NUMBER.test(text))) return [];
    const place = Math.round(y / 2);
    const keyOf = (number: number): string => `${place} ${number - page}`;
    // A footnote starts with a number too, and may do so on page after page.
    const isFootnote = row[0]?.spans[0]?.script !== undefined || (row.length === 1 && words.length > MAX_WORDS);
    const numberings = isFootnote ? [] : [...new Set(row.flatMap(numbersIn))].slice(0, 6).map(keyOf);
    const named = words.filter((word) => !/\d/.test(word) && Number.isNaN(numberOf(word))).slice(0, MAX_WORDS);
    const longNumbers = (text.match(LONG_NUMBER) ?? []).map((word) => ({
      word,
      key: keyOf(Number(word.replace(/\D/g, ''))),
    }));
    const mayBeLabel = own >= size && margin >= NARROW_MARGIN && !PAGE_NUMBER.test(text);
    const label = mayBeLabel ? `label ${place} ${named.join(' ')}` : undefined;
    return [{ lines: row, wording: `${place} ${text}`, numberings, words: named, longNumbers, label }];
  });
}
