// LaTeX's converters lay out equations as a table, with a cell for each side and one for the number.
import { type Element, findAll, lineOf, named } from '../../html/tree.ts';
import * as Holds from '../prepare/holds.ts';
import { MATH } from '../prepare/labels.ts';
import { type Formula, formulaOf } from './math.ts';

const TABLE_CLASS = /equation|eqnarray/;
const FOR_DISPLAY = /^\\displaystyle ?|^\\begin\{equation\} ?| ?\\end\{equation\}$/g;
const NUMBER = /^\(([\w.]{1,12})\)$/;

/** A formula for each row. Null for any other table, and for one that has other text too. */
export function equationsOf(table: Element): Formula[] | null {
  if (!(table.holds & Holds.MATH) || !TABLE_CLASS.test(table.className)) return null;
  if (table.holds & Holds.TABLE_HEADER || named(table, 'caption').length > 0) return null;
  const rows = named(table, 'tr').map((row) => named(row, 'td').map(texOf));
  if (rows.some((cells) => cells.includes(undefined))) return null;
  return rows.flatMap((cells) => {
    const tex = cells.filter(Boolean).join(' ');
    return tex === '' ? [] : { tex, isDisplayed: true };
  });
}

function texOf(cell: Element): string | undefined {
  const [math, other] = findAll(cell, ({ labels }) => (labels & MATH) !== 0, false);
  if (math) return math.size === cell.size && !other ? formulaOf(math)?.tex.replace(FOR_DISPLAY, '') : undefined;
  if (cell.size === 0) return cell.holds & Holds.IMAGE ? undefined : '';
  const number = NUMBER.exec(lineOf(cell))?.[1];
  return number && `\\tag{${number}}`;
}
