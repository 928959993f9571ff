// The rows that stand apart at a page's top or bottom, and are not like the rows further in.
import { isLevel, type Line, overlaps } from './run.ts';

const MAX_ROWS = 2;
/** How many further rows show whether one is like them. */
const ROWS_COMPARED = 8;
const MAX_ROW_LINES = 6;
/** Such a row is a header or a footer, even where joined documents start their count again. */
export const PAGE_NUMBER = /\b(?:page|seite|p[aá]gina) \d/i;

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

const isAligned = (one: Line, other: Line): boolean =>
  Math.abs(one.x - other.x) < 1 || (/\p{L}/u.test(one.text) && Math.abs(one.x + one.right - other.x - other.right) < 1);

/** Whether it is a table's row or an entry of a list, whose `gap` to the `inner` rows is like those between them. */
function isLikeInnerRows(cells: readonly Line[], gap: number, inner: readonly EdgeRow[]): boolean {
  if (cells.some(({ text }) => PAGE_NUMBER.test(text))) return false;
  const hasSameSize = (cell: Line, other: Line): boolean => Math.abs(cell.size - other.size) < other.size / 10;
  // The header of a paper with double spacing overlaps its lines too.
  const isOver = (cell: Line, other: Line): boolean =>
    (cells.length > 1 ? overlaps(cell, other) : isAligned(cell, other)) && hasSameSize(cell, other);
  const linesUp = ({ lines }: EdgeRow): boolean =>
    lines.length >= Math.min(3, cells.length) &&
    cells.filter((cell) => lines.some((other) => isOver(cell, other))).length >= Math.min(2, cells.length);
  // Many headers have one or two parts, and may stand over a table of contents or two columns of text.
  const tolerance = gap / (cells.length > 2 ? 5 : 100);
  return inner.filter(linesUp).length > 1 && inner.filter(({ step }) => Math.abs(gap - step) < tolerance).length > 1;
}

/** The outermost rows, if a gap sets them apart from the rest. */
export function outerRows(lines: readonly Line[], size: number): Line[][] {
  const rows = edgeRows(lines);
  const count = rows.slice(0, MAX_ROWS).findIndex(({ step }) => step > 1.7 * size) + 1;
  const [gap, inner] = [rows[count - 1]?.step ?? 0, rows.slice(count)];
  const outer = rows.slice(0, count).filter((row) => row.lines.length <= MAX_ROW_LINES);
  return outer.some((row) => isLikeInnerRows(row.lines, gap, inner)) ? [] : outer.map((row) => row.lines);
}
