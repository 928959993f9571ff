import { piecesIfLong } from './long-text.ts';

export type Cell = string | number | boolean | null | undefined;
/** A file for Excel, which expects semicolons and decimal commas in the countries that write those. */
export type Excel = 'commas' | 'semicolons';

/** Without it, Excel does not read a file as UTF-8. */
export const BYTE_ORDER_MARK = '\ufeff';

/** Spreadsheets skip blanks before a formula, and some take the full-width signs for one too. */
const FORMULA = /^(?:[\t\r\n]|[\s\p{Cc}]*[=+\-@＝＋－＠])/u;
/** Semicolons and tabs separate cells in some locales, where what follows one could start a formula. */
const NEEDS_QUOTES = /[",;\t\r\n]/;
const NEGATIVE_NUMBER = /^-\d+(?:[.,]\d+)*$/;
/** Excel would drop the leading zeros of such a code, or round it. */
const CODE = /^(?:0\d{1,200}|\d{12,200})$/;
/** What is beyond Excel's 32,767 characters would spill into the next row. */
const EXCEL_LENGTH = 32_700;

function cutForExcel(text: string): string {
  return text.length > EXCEL_LENGTH ? `${text.slice(0, EXCEL_LENGTH).toWellFormed()} [cut to fit Excel]` : text;
}

function csvCell(cell: Cell, excel: Excel | undefined): string {
  if (typeof cell === 'number' && excel === 'semicolons') return String(cell).replace('.', ',');
  if (typeof cell !== 'string') return String(cell ?? '');
  if (excel && CODE.test(cell)) return `"=""${cell}"""`;
  const safe = FORMULA.test(cell) && !NEGATIVE_NUMBER.test(cell) ? `'${cell}` : cell;
  const text = excel ? cutForExcel(safe) : safe;
  return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** One RFC 4180 row, with its CRLF. Text that looks like a formula gets an apostrophe in front. */
export function csvRow(cells: readonly Cell[], excel?: Excel): string {
  // Readers skip a blank line, so a lone empty cell is quoted.
  return `${cells.map((cell) => csvCell(cell, excel)).join(excel === 'semicolons' ? ';' : ',') || '""'}\r\n`;
}

/** One cell, from the pieces of a text that is too long to hold at once. */
function* csvCellInPieces(pieces: Iterable<string>): Generator<string> {
  let opening: string | undefined;
  for (const piece of pieces) {
    // After a first piece of nothing but blanks, a formula may still follow.
    opening = opening === undefined ? `"${FORMULA.test(`${piece}=`) ? "'" : ''}` : '';
    yield opening + piece.replaceAll('"', '""');
  }
  yield '"';
}

/** Like `csvRow`, with no whole copy of a long cell. Such a cell may also be given in pieces. */
export function* csvRowInPieces(cells: readonly (Cell | Generator<string>)[]): Generator<string> {
  for (const [index, cell] of cells.entries()) {
    if (index > 0) yield ',';
    const pieces = piecesIfLong(cell);
    if (pieces) yield* csvCellInPieces(pieces);
    else yield csvCell(cell as Cell, undefined);
  }
  yield '\r\n';
}
