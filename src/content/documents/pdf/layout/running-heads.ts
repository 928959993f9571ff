// Finds the headers and footers that a document repeats on its pages.
import { commonest, isLevel, type Line, overlaps, roundSize } from './run.ts';

const MAX_ROWS = 2;
/** How many further rows show whether one is a table's. */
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

/** Whether its cells line up with those of the `inner` rows, which are as far apart as its `gap` to them. */
function isTableRow(cells: readonly Line[], gap: number, inner: readonly EdgeRow[]): boolean {
  const [next] = inner;
  if (!next || cells.length < 2 || cells.length > MAX_ROW_LINES) return false;
  if (cells.some(({ text }) => PAGE_NUMBER.test(text))) return false;
  const isOver = (cell: Line, other: Line): boolean => overlaps(cell, other) && cell.size > other.size * 0.9;
  const linesUp = ({ lines }: EdgeRow): boolean =>
    lines.length >= Math.min(3, cells.length) &&
    cells.filter((cell) => lines.some((other) => isOver(cell, other))).length >= Math.max(2, cells.length / 2);
  // Many headers have two parts, and may stand over a table of contents or two columns of text.
  if (cells.length === 2) return linesUp(next) && Math.abs(gap - next.step) < gap / 50;
  return inner.filter(linesUp).length > 1 && inner.filter(({ step }) => Math.abs(gap - step) < gap / 5).length > 1;
}

/** The outermost rows, if a gap sets them apart from the rest. */
function outerRows(lines: readonly Line[], size: number): Line[][] {
  const rows = edgeRows(lines);
  const count = rows.slice(0, MAX_ROWS).findIndex(({ step }) => step > 1.7 * size) + 1;
  const [outer, inner] = [rows.slice(0, count), rows.slice(count)];
  const gap = outer.at(-1)?.step ?? 0;
  return outer.some((row) => isTableRow(row.lines, gap, inner)) ? [] : outer.map((row) => row.lines);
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
    if (row.length > MAX_ROW_LINES || text.length > MAX_ROW_LENGTH) return [];
    const { y, size: own } = row[0] as Line;
    const margin = Math.min(y - top, bottom - y) / (bottom - top);
    const words = wordsOf(text);
    const isApart =
      row.length > 1 || own < size || words.every((word) => numberOf(word) >= 0) || margin < NARROW_MARGIN;
    if (margin > WIDE_MARGIN || !isApart || own > size * 1.25 || lines.length - row.length < MIN_BODY_LINES) return [];
    const place = Math.round(y / 2);
    const keyOf = (number: number): string => `${place} ${number - page}`;
    const numbers = words.map(numberOf).filter((number) => !Number.isNaN(number));
    // A footnote starts with a number too, and may do so on page after page.
    const isFootnote = row[0]?.spans[0]?.script !== undefined || (row.length === 1 && words.length > MAX_WORDS);
    const numberings = isFootnote ? [] : [...new Set(numbers)].slice(0, 6).map(keyOf);
    const named = words.filter((word) => !/\d/.test(word) && Number.isNaN(numberOf(word))).slice(0, MAX_WORDS);
    const serials = words.filter((word) => SERIAL.test(word)).map((word) => ({ word, key: keyOf(Number(word)) }));
    const mayBeLabel = own >= size && margin >= NARROW_MARGIN && !PAGE_NUMBER.test(text);
    const label = mayBeLabel ? `label ${place} ${named.join(' ')}` : undefined;
    return [{ lines: row, wording: `${place} ${text}`, numberings, words: named, serials, label }];
  });
}

export class RunningHeads {
  readonly #counts = new Map<string, number>();
  readonly #shown = new Set<string>();
  /** For each label, its latest wording, how many it has had, and whether one came back after another. */
  readonly #values = new Map<string, { latest: string; count: number; hasReturned: boolean }>();
  #textBefore = '';

  count(rows: readonly MarginRow[]): void {
    for (const { wording, numberings, words, serials, label = wording } of rows) {
      const { latest = wording, count = 0, hasReturned = false } = this.#values.get(label) ?? {};
      const isNew = !this.#counts.has(wording);
      this.#values.set(label, {
        latest: wording,
        count: count + Number(isNew),
        hasReturned: hasReturned || (!isNew && latest !== wording),
      });
      const ofSerials = serials.flatMap(({ word, key }) => [word, key]);
      for (const key of new Set([wording, label, ...numberings, ...words, ...ofSerials]))
        this.#counts.set(key, (this.#counts.get(key) ?? 0) + 1);
    }
  }

  /** Of a page's rows, the lines to leave out. Words that are repeated with no page number are kept the first time. */
  unwanted(rows: readonly MarginRow[], lines: readonly Line[], pageCount: number): Set<Line> {
    const inMargins = new Set(rows.flatMap((row) => row.lines));
    const text = lines.flatMap((line) => (inMargins.has(line) ? [] : line.text.toLowerCase())).join(' ');
    // A header names the document or a section. One with words of its own is data, as on a batch of numbered invoices.
    const isKnown = (word: string): boolean =>
      (this.#counts.get(word) ?? 0) > 1 || text.includes(word) || this.#textBefore.includes(word);
    const isRepeated = (key: string): boolean => (this.#counts.get(key) ?? 0) >= (pageCount > 3 ? 3 : 2);
    const repeated = rows.filter(({ wording, numberings, words, serials, label = wording }) => {
      const wasShown = this.#shown.has(wording);
      if (isRepeated(wording) && !this.#isData(label)) this.#shown.add(wording);
      const hasOwnSerial = serials.some(({ word, key }) => !isRepeated(key) && !isKnown(word));
      return wasShown || (numberings.some(isRepeated) && words.every(isKnown) && !hasOwnSerial);
    });
    this.#textBefore = text;
    return new Set(repeated.flatMap(({ lines }) => lines));
  }

  /** A total may be the same on some statements. A chapter's number changes seldom, and never comes back. */
  #isData(label: string): boolean {
    const { count = 0, hasReturned = false } = this.#values.get(label) ?? {};
    return hasReturned || count > Math.max(1, (this.#counts.get(label) ?? 0) / 2);
  }
}
