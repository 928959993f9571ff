// Which of a region's rows belong to one table.
import { LEADER, SENTENCE_END } from './paragraphs.ts';
import { bottomOf, cellOf, columnCount, MAX_ROW_GAP, type Row, toGrid, topOf } from './rows.ts';
import type { Line } from './run.ts';

/** A gap this much wider than is usual between the rows may lie between two tables. */
const WIDE_GAP = 1.5;
/** In units of the font's size. A cell that is centred beside a taller one leaves a narrower gap. */
const MIN_TABLE_GAP = 2.5;
/** Comparing the parts takes time by the square of this. */
const MAX_PARTS = 20;
const MIN_ROWS = 3;
const NEIGHBOURS = 3;
const MAX_NAME_LENGTH = 30;
const MIN_COLUMN_LINES = 3;
const SECTION_NUMBER = /^(?:\d\d?|[A-Z]|[IVX]+)(?:\.\d+)*\.?$/;

const gapAbove = (rows: readonly Row[], at: number): number => topOf(rows[at] as Row) - bottomOf(rows[at - 1] as Row);
/** A subtotal is bold too, but has cells with no letters. */
const isHeader = (row: Row = []): boolean => linesIn([row]).every(({ isBold, text }) => isBold && /\p{L}/u.test(text));

function follows(row: Row, above: Row): boolean {
  const top = topOf(row);
  const maxGap = MAX_ROW_GAP * (row[0]?.lines[0]?.size ?? 0);
  return top > (above[0]?.y ?? 0) && top - bottomOf(above) < maxGap;
}

const linesIn = (rows: readonly Row[]): Line[] => rows.flat().flatMap(({ lines }) => lines);
const largestSize = (rows: readonly Row[]): number => linesIn(rows).reduce((most, { size }) => Math.max(most, size), 0);

/** A table of contents has gaps and bold rows too. */
const isTable = (rows: readonly Row[]): boolean =>
  rows.length >= MIN_ROWS && toGrid(rows) !== null && !linesIn(rows).some(({ text }) => LEADER.test(text));

const shareColumns = (first: readonly Row[], second: readonly Row[]): boolean =>
  columnCount([...first, ...second]) >= Math.max(columnCount(first), columnCount(second));

const startsWithName = ([first]: Row): boolean =>
  first?.lines.every(({ text, isCode }) => !isCode && text.length <= MAX_NAME_LENGTH && /^\p{L}/u.test(text)) ?? false;

/** Such a row has one cell, in the first column of the rows above and below it. A heading or a sentence ends a table. */
function isNameWithNoValues(rows: readonly Row[], at: number): boolean {
  const [row, above, below] = [rows[at] as Row, rows[at - 1] ?? [], rows[at + 1] ?? []];
  if (above.length < 2 || below.length < 2 || ![above, row, below].every(startsWithName)) return false;
  const [before, after] = [gapAbove(rows, at), gapAbove(rows, at + 1)];
  const isInColumn = [above, below].every(([name]) => Math.abs((name?.x ?? 0) - (row[0]?.x ?? 0)) < 1);
  const isPlain = ({ isBold, size, text }: Line): boolean =>
    !isBold && size <= largestSize([above]) && !SENTENCE_END.test(text);
  if (!isInColumn || !linesIn([row]).every(isPlain) || Math.abs(before - after) > before / 20) return false;
  const near = rows.slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS + 1).filter(({ length }) => length > 1);
  return isTable(near) && columnCount([...near, row]) === columnCount(near);
}

/** A heading with its number, and columns of text, look like one row of a table. */
function isTextBeside(row: Row, table: readonly Row[]): boolean {
  if (!isTable(table)) return false;
  if (row.every(({ lines }) => lines.length >= MIN_COLUMN_LINES)) return !shareColumns([row], table);
  const isNumbered = row.length === 2 && SECTION_NUMBER.test(row[0]?.lines[0]?.text ?? '');
  return isNumbered && largestSize([row]) > largestSize(table) * 1.05;
}

/** Groups of rows within one table share its columns, and have no header of their own. */
function areApart(first: readonly Row[], second: readonly Row[]): boolean {
  const [last, next] = [first.at(-1) as Row, second[0] as Row];
  if (first.length === 1) return isTextBeside(last, second);
  if (second.length === 1) return isTextBeside(next, first);
  if (!isTable(first) || !isTable(second)) return false;
  if (isHeader(first[0]) && isHeader(next) && next.length > Math.max(...first.map(({ length }) => length))) return true;
  const isSetOff = isHeader(next) || topOf(next) - bottomOf(last) > MIN_TABLE_GAP * largestSize([next]);
  return isSetOff && !shareColumns(first, second) && columnCount(first) !== columnCount(second);
}

/** Cuts rows where `isCut` holds for a row and the one above it. */
function cut(rows: readonly Row[], isCut: (at: number) => boolean): Row[][] {
  const parts: Row[][] = [];
  for (const [at, row] of rows.entries()) {
    if (at === 0 || isCut(at)) parts.push([]);
    parts.at(-1)?.push(row);
  }
  return parts;
}

function withTablesApart(rows: Row[]): Row[][] {
  const gaps = rows.slice(1).map((_, at) => gapAbove(rows, at + 1));
  const usual = gaps.toSorted((a, b) => a - b)[(gaps.length - 1) >> 1] ?? 0;
  const [first, ...rest] = cut(rows, (at) => (gaps[at - 1] as number) > usual * WIDE_GAP);
  if (!first || rest.length > MAX_PARTS) return [rows];
  const tables = [first];
  for (const part of rest) {
    const last = tables.at(-1) as Row[];
    if (areApart(last, part)) tables.push(part);
    else last.push(...part);
  }
  return tables;
}

/** Several names with no values look like the lines of one cell. */
const asRowForEachLine = (row: Row): Row[] => (row.length > 1 ? [row] : linesIn([row]).map((line) => [cellOf(line)]));

/** All rows in their order, in groups. A group of several rows may be a table. */
export function groupRows(rows: readonly Row[]): Row[][] {
  const isTabular = rows.map((row, at) => row.length > 1 || isNameWithNoValues(rows, at));
  const isCut = (at: number): boolean =>
    !(isTabular[at] && isTabular[at - 1] && follows(rows[at] as Row, rows[at - 1] as Row));
  return cut(rows, isCut).flatMap((group) =>
    group.length > 1 ? withTablesApart(group.flatMap(asRowForEachLine)) : [group],
  );
}
