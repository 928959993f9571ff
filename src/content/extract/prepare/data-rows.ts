// In a table of data, a class names what a row or a column is about. Dropping the cell "comments" would lose its value,
// and move those after it under the wrong headers.
import { type Element, findAll, isElement, named } from '../../html/tree.ts';
import * as Holds from './holds.ts';
import { CONTROL, HIDDEN, OF_WRITING, PANEL, STATED, TOOLTIP } from './labels.ts';

/** A longer row, such as a forum's post, lays out the page. */
const MAX_ROW_SIZE = 1000;
const MAX_LINKS = 2;
const OF_CELL = OF_WRITING | HIDDEN | PANEL;
const OF_VALUE = OF_CELL | CONTROL | TOOLTIP;

function unlabelCell(cell: Element): void {
  const isMenu = cell.linked === cell.size && named(cell, 'a').length > MAX_LINKS;
  if (isMenu) return;
  cell.labels &= OF_CELL;
  const values = findAll(cell, ({ size, labels }) => size > 0 && size === cell.size && !(labels & STATED));
  for (const value of values) value.labels &= OF_VALUE;
}

/** `table` must have been measured. */
export function unlabelDataRows(table: Element): void {
  if (!(table.holds & Holds.TABLE_HEADER) || !(table.holds & Holds.LABELLED)) return;
  for (const row of findAll(table, ({ name }) => name === 'tr', false)) {
    const cells = row.children.filter(isElement);
    if (cells.length < 2 || row.size > MAX_ROW_SIZE || row.holds & (Holds.TABLE | Holds.HEADING)) continue;
    row.labels &= OF_CELL;
    cells.forEach(unlabelCell);
  }
}
