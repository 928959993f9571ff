// Groups a region's lines into rows of cells. A row of one cell is running text, and several such rows may be a table.
import { extendLine } from './lines.ts';
import { isOnlyMarker } from './paragraphs.ts';
import { commonest, isLevel, type Line, overlaps, type Rule, widthOf } from './run.ts';

/** In units of the font's size. */
const MAX_MARKER_GAP = 4;
const MAX_WORD_GAP = 1.5;
const MAX_LINE_STEP = 2.2;
export const MAX_ROW_GAP = 5;
const MAX_CODE_GAP = 60;
const MAX_COLUMNS = 40;
const AMOUNT = /^[-–−+(\p{Sc} ]{0,3}\d[\d.,' ]{0,20}[-–)%*\p{Sc} ]{0,3}$/u;

export interface Cell extends Rule {
  lines: Line[];
}
export type Row = Cell[];
type Column = Omit<Rule, 'y'>;

export const cellOf = (line: Line): Cell => ({ x: line.x, right: line.right, y: line.y, lines: [line] });
const lastLine = (cell: Cell): Line => cell.lines.at(-1) as Line;
export const topOf = (row: Row): number => Math.min(...row.map(({ y }) => y));
export const bottomOf = (row: Row): number => Math.max(...row.map((cell) => lastLine(cell).y));
const isBeside = (line: Line, next: Line | undefined): next is Line =>
  next !== undefined && isLevel(line, next) && next.x >= line.right - line.size / 2;

export const characterWidth = (line: Line): number => Math.max(widthOf(line) / line.text.length, line.size / 4);

/** Joins what a wide gap has parted: the pieces of a line of code, a list's marker and its text, and justified words. */
function withGapsClosed(lines: readonly Line[]): Line[] {
  const joined: Line[] = [];
  for (let at = 0, end = 1; at < lines.length; at = end++) {
    while (isBeside(lines[end - 1] as Line, lines[end])) end++;
    const pieces = lines.slice(at, end);
    const isCode = pieces.every((piece) => piece.isCode);
    for (const [index, piece] of pieces.entries()) {
      const line = joined.at(-1) as Line;
      const gap = index === 0 || piece.followsBorder ? Infinity : (piece.x - line.right) / line.size;
      // The line above or below has text where this one has its gap.
      const isSpanned = (other?: Line): boolean =>
        other !== undefined &&
        Math.abs(other.y - piece.y) < 1.7 * piece.size &&
        other.x < line.right - line.size &&
        other.right > piece.x + line.size;
      if (index > 0 && isCode) {
        const spaces = Math.round((piece.x - line.right) / characterWidth(piece));
        extendLine(line, piece, ' '.repeat(Math.max(1, Math.min(spaces, MAX_CODE_GAP))));
      } else if (index === 1 && gap < MAX_MARKER_GAP && isOnlyMarker(line.text)) extendLine(line, piece);
      else if (gap < MAX_WORD_GAP && (isSpanned(joined.at(-2)) || isSpanned(lines[end]))) extendLine(line, piece);
      else joined.push(piece);
    }
  }
  return joined;
}

export function toRows(region: readonly Line[]): Row[] {
  const lines = withGapsClosed(region);
  const rows: Row[] = [];
  for (const [at, line] of lines.entries()) {
    const row = rows.at(-1) ?? [];
    const cell = row.at(-1);
    if (!cell) {
      rows.push([cellOf(line)]);
      continue;
    }
    const [last, { size }] = [lastLine(cell), line];
    // Where cells are aligned at their middle or bottom, a tall one starts far above the cell before it.
    const startsHigh = (above: Row = []): boolean =>
      above.length > 1 && line.y > bottomOf(above) && line.y < bottomOf(above) + MAX_ROW_GAP * size;
    const isInRow =
      line.y < last.y + (row.length > 1 ? 2.5 : 0.8) * size && (line.y > cell.y - 4 * size || startsHigh(rows.at(-2)));
    const isBelow = line.y > last.y && line.y - last.y < MAX_LINE_STEP * Math.min(size, last.size);
    // Until a row has a second cell, a line with one beside it is more likely the start of the next row.
    const continues =
      row.length > 1
        ? line.x >= (row.at(-2) as Cell).right
        : line.y - last.y < 1.45 * size && !isBeside(line, lines[at + 1]);
    if (line.x >= cell.right - size / 4 && isInRow && row.length < MAX_COLUMNS) row.push(cellOf(line));
    else if (isBelow && continues && overlaps(cell, line)) {
      cell.lines.push(line);
      cell.x = Math.min(cell.x, line.x);
      cell.right = Math.max(cell.right, line.right);
    } else rows.push([cellOf(line)]);
  }
  return rows;
}

/** From left to right: of each column, if the rows' cells line up one for one, or else of each cell. */
function extentsOf(rows: readonly Row[]): Column[] {
  const byPlace = (rows[0] as Row).map((_, at) =>
    rows.reduce(
      (all, row) => ({ x: Math.min(all.x, (row[at] as Cell).x), right: Math.max(all.right, (row[at] as Cell).right) }),
      { x: Infinity, right: -Infinity },
    ),
  );
  const areApart = byPlace.every(({ x }, at) => x >= (byPlace[at - 1]?.right ?? x));
  return areApart ? byPlace : rows.flat().sort((a, b) => a.x - b.x);
}

function columnsOf(fromLeft: readonly Column[]): Column[] {
  const columns: Column[] = [];
  for (const { x, right } of fromLeft) {
    const last = columns.at(-1);
    if (last && x < last.right) last.right = Math.max(last.right, right);
    else columns.push({ x, right });
  }
  return columns;
}

const columnsThrough = (rows: readonly Row[]): Column[] => columnsOf(rows.flat().sort((a, b) => a.x - b.x));

/** By the gutters that run through all these rows. */
export const columnCount = (rows: readonly Row[]): number => columnsThrough(rows).length;

const fitsIn = (cell: Cell, { x, right }: Column): boolean => cell.x >= x && cell.right <= right;
const isAmount = (cell: Cell): boolean => !lastLine(cell).isCode && AMOUNT.test(lastLine(cell).text);

/** No row has both a debit and a credit. Text that starts further in is only indented, and has no column of its own. */
function lackOnlyAmounts(columns: readonly Column[], rows: readonly Row[]): boolean {
  const cells = rows.flat();
  return columns.every((column) => {
    const own = cells.filter((cell) => fitsIn(cell, column));
    return own.length >= rows.length * 0.8 || own.every(isAmount);
  });
}

/** A spreadsheet sets headers at the left of their columns and numbers at the right, so the two need not overlap. */
function columnsUnder([header = [], ...rest]: readonly Row[]): Column[] {
  const columns = header.map(({ x }, at) => ({ x: x - 1, right: (header[at + 1]?.x ?? Infinity) - 1 }));
  const fits = (row: Row): boolean => {
    const places = row.map((cell) => columns.findIndex((column) => fitsIn(cell, column)));
    return places.every((place, at) => place > (places[at - 1] ?? -1));
  };
  const isNamed = header.every((cell) => /\p{L}/u.test(lastLine(cell).text));
  return isNamed && rest.every((row) => row.some(isAmount) && fits(row)) ? columns : [];
}

/** The lines of each cell, by row and column, or null if these rows do not line up as a table. */
export function toGrid(rows: readonly Row[]): Line[][][] | null {
  const width = commonest(
    rows,
    ({ length }) => length,
    ({ length }) => length,
  ) as number;
  const typical = rows.filter(({ length }) => length === width);
  if (typical.length < 2 || (width === 2 && rows.length < 3)) return null;
  // Where most rows have an empty cell, only the gutters that run through all rows show every column.
  // A row with fewer cells than those may have one that spans a gutter.
  const columns = [rows, rows.filter(({ length }) => length >= width)]
    .map(columnsThrough)
    .filter((found) => found.length <= MAX_COLUMNS)
    .filter((found) => rows.some(({ length }) => length >= found.length) || lackOnlyAmounts(found, rows))
    .concat([columnsUnder(rows)])
    .reduce((best, found) => (found.length > best.length ? found : best), columnsOf(extentsOf(typical)));
  if (columns.length < 2 || columns.length > Math.min(MAX_COLUMNS, 2 * width)) return null;
  return rows.map((row) => {
    const cells = columns.map((): Line[] => []);
    for (const { x, lines } of row) cells.at(columns.findIndex(({ right }) => x < right))?.push(...lines);
    return cells;
  });
}
