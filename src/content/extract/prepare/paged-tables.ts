// R Markdown gives a data frame as JSON, from which a script draws a table of ten rows at a time.
import { createElement, type Element, setChildren, soleText } from '../../html/tree.ts';

/** The parser's limit on elements has not counted these cells, so later tables are written as lines. */
const MAX_CELLS = 20_000;

export function writeOutPagedTables(scripts: readonly Element[]): void {
  let cells = 0;
  for (const script of scripts) {
    if (!script.has('data-pagedtable-source') || !script.parent?.has('data-pagedtable')) continue;
    const rows = rowsOf(soleText(script));
    if (!rows) continue;
    cells += rows.reduce((sum, { length }) => sum + length, 0);
    setChildren(script.parent, [cells > MAX_CELLS ? linesOf(rows) : tableOf(rows)]);
  }
}

const linesOf = (rows: string[][]): Element => createElement('pre', [rows.map((row) => row.join('\t')).join('\n')]);

function tableOf(rows: string[][]): Element {
  const cellsOf = (row: string[], at: number): Element[] =>
    row.map((text) => createElement(at === 0 ? 'th' : 'td', [text]));
  return createElement(
    'table',
    rows.map((row, at) => createElement('tr', cellsOf(row, at))),
  );
}

interface Frame {
  columns: { name: unknown; label: unknown }[];
  data: Record<string, unknown>[];
}

/** The first is the header. Null where the JSON is no data frame. */
function rowsOf(json: string): string[][] | null {
  try {
    const { columns, data }: Frame = JSON.parse(json);
    const names = columns.map(({ name }) => String(name));
    // Rows that lack their values, and columns that repeat one, must not make the table far larger than its source.
    if (names.length === 0 || new Set(names).size < names.length || names.length * data.length > json.length)
      return null;
    const shown = (value: unknown): string => String(value ?? '').replace('__NA__', '<NA>');
    return [columns.map(({ label }) => shown(label)), ...data.map((row) => names.map((name) => shown(row[name])))];
  } catch {
    return null;
  }
}
