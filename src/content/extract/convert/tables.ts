// Tells tables of data from those that lay out a page, and puts their cells in a grid.
import { type Element, findAll, isElement, lineOf } from '../../html/tree.ts';
import * as Holds from '../prepare/holds.ts';
import { UNREAD } from '../prepare/labels.ts';
import { isLineNumber } from '../prepare/line-numbers.ts';
import type { Block } from './blocks.ts';

const MAX_COLUMNS = 200;
/** A longer cell is a column of the page, unless the table has headers. */
const MAX_CELL_SIZE = 1500;
/** A longer cell is not repeated in the rows that it spans. */
const MAX_REPEATED_LENGTH = 400;
/** A longer cell is not repeated in the columns that it spans. */
const MAX_VALUE_SIZE = 40;
/** A wider span stands for the rest of the row. */
const MAX_REAL_SPAN = 24;
const EMPTY: Block[] = [];

const isCell = (element: Element): boolean =>
  element.name === 'td' || element.name === 'th' || /cell$|header$/.test(element.get('role') ?? '');
const isRowOrGroup = (element: Element): boolean =>
  /^t(?:r|body|head|foot)$/.test(element.name) || /^row(?:group)?$/.test(element.get('role') ?? '');
const isInHead = (cell: Element | undefined): boolean => cell?.parent?.parent?.name === 'thead';
const isHeader = (element: Element): boolean => element.name === 'th' || element.get('role') === 'columnheader';

const isShort = (blocks: Block[]): boolean =>
  blocks.length <= 3 &&
  blocks.every((block) => block.kind === 'paragraph' && block.markdown.length <= MAX_REPEATED_LENGTH);

/** Old pages draw a bar of a chart as a table of pictures. */
const isBar = (holds: number, size: number): boolean => size === 0 && (holds & Holds.IMAGE) !== 0;

const spanOf = (cell: Element, name: string, most: number): number => {
  const span = Number.parseInt(cell.get(name) ?? '1', 10);
  return span === 0 && name === 'rowspan' ? most : Math.max(1, Math.min(span || 1, most));
};

export interface Grid {
  /** The caption, and whatever else lies outside the cells. */
  loose: (Element | string)[];
  rows: Element[][];
  /** The most columns in a row. No span counts for more, since pages write `colspan="100"` for the whole row. */
  width: number;
}

/** The rows or cells within an element, which scripts put in boxes that scroll. Null if it has any other text. */
function unwrapped({ children }: Element, found: Element[] = []): Element[] | null {
  for (const child of children) {
    if (!isElement(child)) {
      if (child.trim() !== '') return null;
    } else if (isCell(child) || isRowOrGroup(child)) found.push(child);
    else if (!(child.labels & UNREAD) && (child.name === 'img' || !unwrapped(child, found))) return null;
  }
  return found;
}

/** Javadoc lays out a run of `div` elements as a grid, which starts with its headers. */
function gridOfRun({ children }: Element): Grid | null {
  const cells = children.filter(isElement);
  const width = cells.findIndex(({ className }) => !className.includes('table-header'));
  if (width < 2 || cells.length % width !== 0) return null;
  const rows = Array.from({ length: cells.length / width }, (_, row) => cells.slice(row * width, (row + 1) * width));
  return { loose: children.filter((child) => !isElement(child)), rows, width };
}

/** Word divides a table into as many columns as its cells have different edges, so spans may add up to more than the cells. */
function columnsOf(row: Element[]): number {
  const spans = row.map((cell) => spanOf(cell, 'colspan', MAX_COLUMNS));
  return row.length > 1 && spans.every((span) => span <= MAX_REAL_SPAN)
    ? spans.reduce((sum, span) => sum + span)
    : row.length;
}

/** Editors have no header cells, so writers put headings in the first row. */
const hasHeadingsAsHeaders = ([first = [], ...rest]: Element[][]): boolean =>
  rest.length > 1 &&
  first.some(({ size }) => size > 0) &&
  first.every(({ holds, size }) => holds & Holds.HEADING || size === 0) &&
  [first, ...rest].every((row) => row.every(({ size }) => size <= MAX_VALUE_SIZE));

/** Null for an element that is no table, and for a table that lays out a page rather than holds data. */
export function gridOf(table: Element): Grid | null {
  const role = table.get('role');
  if (table.name === 'div' && table.className.includes('summary-table')) return gridOfRun(table);
  if (
    table.name === 'table' ? role === 'presentation' || role === 'none' : !/^(?:table|grid|treegrid)$/.test(role ?? '')
  )
    return null;
  const grid: Grid = { loose: [], rows: [], width: 0 };
  const numbered = new Map<string | undefined, Element[]>();
  const visit = (parent: Element): void => {
    // Where some columns stay while the others scroll, a row comes in parts with one number.
    const number = table.name === 'div' ? parent.get('aria-rowindex') : undefined;
    const cells = numbered.get(number) ?? [];
    const isNew = cells.length === 0;
    if (number !== undefined) numbered.set(number, cells);
    for (const child of (table.name === 'div' && unwrapped(parent)) || parent.children) {
      if (!isElement(child)) grid.loose.push(child);
      else if (isCell(child)) cells.push(child);
      else if (isRowOrGroup(child)) visit(child);
      else grid.loose.push(child);
    }
    if (isNew && cells.length > 0) grid.rows.push(cells);
    grid.width = Math.max(grid.width, cells.length);
  };
  visit(table);
  const { rows } = grid;
  if (rows.length < 2 || grid.width < 2 || grid.width > MAX_COLUMNS) return null;
  const cells = rows.flat();
  const first = rows.find((row) => row.length > 1) as Element[];
  const hasHeaders = isInHead(first[0]) || first.some(isHeader) || hasHeadingsAsHeaders(rows);
  const isLayout = ({ holds, size }: Element): boolean =>
    hasHeaders
      ? (holds & Holds.TABLE) !== 0 && size > MAX_CELL_SIZE
      : ((holds & (Holds.TABLE | Holds.HEADING)) !== 0 && !isBar(holds, size)) ||
        size > (holds & Holds.CODE ? 400 : MAX_CELL_SIZE);
  const isGutter = (cell: Element): boolean => (cell.labels & UNREAD) !== 0 && isLineNumber(cell);
  if (cells.some((cell) => isLayout(cell) || isGutter(cell))) return null;
  // Spans must not make the grid far larger than the table.
  const areaAt = (width: number): number =>
    cells.reduce((sum, cell) => sum + spanOf(cell, 'colspan', width) * spanOf(cell, 'rowspan', rows.length), 0);
  const columns = rows.reduce((most, row) => Math.max(most, columnsOf(row)), 0);
  const width = [columns, grid.width].find((one) => one <= MAX_COLUMNS && areaAt(one) <= cells.length * 4 + 100);
  return width ? withTitlesLoose({ ...grid, width }) : null;
}

/** A title that spans the table above its headers is a caption. As a row, it would take the place of those headers. */
function withTitlesLoose({ loose, rows, width }: Grid): Grid {
  const count = rows.findIndex(
    ([cell, next]) => next || !isInHead(cell) || spanOf(cell as Element, 'colspan', width) < width,
  );
  // A table with all of its rows in the head marks no headers by that.
  if (count < 1 || !isInHead(rows[count]?.[1]) || isInHead(rows.at(-1)?.[0])) return { loose, rows, width };
  const titles = rows.slice(0, count).map(([cell]) => cell?.parent as Element);
  return { loose: [...loose, ...titles], rows: rows.slice(count), width };
}

/** Whether its first row is a name and a value like the next, as in a product's specifications, and so heads no column. */
export function hasOnlyRowHeaders({ rows }: Grid): boolean {
  const cell = rows[0]?.[0];
  // Sphinx sums up a module in rows of a name and a line about it, and marks no header.
  if (cell?.name === 'td' && cell.parent?.parent?.parent?.className.startsWith('autosummary')) return !isInHead(cell);
  const isNamed = ([first, ...rest]: Element[]): boolean =>
    first?.name === 'th' && first.size > 0 && !isInHead(first) && rest.length === 1 && !rest.some(isHeader);
  return rows.slice(0, 2).every(isNamed);
}

/** A word such as "Yes" holds for each column that it spans. A number may be their sum, and so is written once. */
const holdsForEach = (cell: Element): boolean =>
  cell.size <= MAX_VALUE_SIZE && !(cell.holds & Holds.IMAGE) && !/\d|:$/.test(lineOf(cell));

/** Of the columns that a value spans, those in which it is written. */
function homesOf(cell: Element, columns: number[], headed: ReadonlySet<number>): number[] {
  const under = columns.filter((column) => headed.has(column));
  return under.length > 1 && holdsForEach(cell) ? under : [(under[0] ?? columns[0]) as number];
}

/** Editors have no header cells, so writers set the first row in bold or as headings. */
function looksLikeHeader(cell: Element): boolean {
  if (isInHead(cell) || cell.holds & Holds.HEADING) return true;
  const bold = findAll(cell, ({ name }) => name === 'b' || name === 'strong', false);
  return bold.reduce((sum, { size }) => sum + size, 0) === cell.size;
}

/** A cell that spans rows stands in each of them, so that every row can be read alone. */
export function fillGrid({ rows, width }: Grid, read: (cell: Element) => Block[]): Block[][][] {
  /** For each column, the cell from above that covers it, and the first row that is free of it. */
  const above: { blocks: Block[]; until: number }[] = [];
  /** The columns in which any cell is written, and those that have a header. */
  const [used, headed] = [new Set<number>(), new Set<number>()];
  const filled = rows.map((cells, index) => {
    const row: Block[][] = [];
    const isHeaderRow = cells.some(isHeader)
      ? cells.slice(1).every((cell) => isHeader(cell) || cell.size === 0)
      : index === 0 && cells.every(looksLikeHeader);
    const coverOf = (column: number): Block[] | undefined =>
      (above[column]?.until ?? 0) > index ? above[column]?.blocks : undefined;
    for (const cell of cells) {
      for (let cover = coverOf(row.length); cover; cover = coverOf(row.length)) row.push(cover);
      const columns = Array.from({ length: spanOf(cell, 'colspan', width) }, (_, part) => row.length + part);
      // An empty cell may indent the name of a row.
      const isName = row.length === 0 || (!headed.has(row.length) && row.every(({ length }) => length === 0));
      const isValue = columns.length > 1 && cell.name === 'td' && !isName;
      const homes = isValue ? homesOf(cell, columns, headed) : [row.length];
      used.add(homes[0] as number);
      if (isHeaderRow && cell.size > 0) headed.add(row.length);
      const blocks = read(cell);
      const until = index + spanOf(cell, 'rowspan', rows.length);
      const isRepeated = until > index + 1 && isShort(blocks) && !isInHead(cell);
      for (const column of columns) {
        const shown = homes.includes(column) ? blocks : EMPTY;
        if (until > index + 1) above[column] = { blocks: isRepeated ? shown : EMPTY, until };
        row.push(shown);
      }
    }
    const covered = above.findLastIndex((_, column) => coverOf(column));
    while (row.length <= covered) row.push(coverOf(row.length) ?? EMPTY);
    return row;
  });
  return filled.map((row) => row.filter((_, column) => used.has(column)));
}
