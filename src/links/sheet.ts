// Visits repeat their hosts, user agents and referrers, so they travel and are stored with each value spelled once.

type Value = string | number;
type Row<Column extends string> = Record<Column, Value>;

/** Row after row, each cell is a place in `values`. */
export interface Sheet {
  values: Value[];
  cells: number[];
}

/** Four digits and a comma. */
const CELL_BYTES = 5;

export class SheetWriter<Column extends string> {
  readonly sheet: Sheet = { values: [], cells: [] };
  /** No less than the sheet's cells and values take as JSON, up to 10,000 values. */
  bytes = 0;
  rows = 0;
  readonly #columns: readonly Column[];
  readonly #places = new Map<Value, number>();

  constructor(columns: readonly Column[]) {
    this.#columns = columns;
  }

  add(row: Row<Column>): void {
    for (const column of this.#columns) this.sheet.cells.push(this.#placeOf(row[column]));
    this.bytes += CELL_BYTES * this.#columns.length;
    this.rows++;
  }

  #placeOf(value: Value): number {
    let place = this.#places.get(value);
    if (place === undefined) {
      place = this.sheet.values.push(value) - 1;
      this.#places.set(value, place);
      this.bytes += Buffer.byteLength(JSON.stringify(value)) + 1;
    }
    return place;
  }
}

export function sheetOf<Column extends string>(columns: readonly Column[], rows: readonly Row<Column>[]): Sheet {
  const writer = new SheetWriter(columns);
  for (const row of rows) writer.add(row);
  return writer.sheet;
}

export function rowsOf<Read>(columns: readonly (keyof Read)[], { values, cells }: Sheet): Read[] {
  const rows: Read[] = [];
  for (let cell = 0; cell < cells.length; ) {
    const row = {} as Record<keyof Read, unknown>;
    for (const column of columns) row[column] = values[cells[cell++] as number];
    rows.push(row as Read);
  }
  return rows;
}
