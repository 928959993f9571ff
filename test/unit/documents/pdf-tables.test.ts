// Tables as programs for reports and statements draw them, with no borders.
import { describe, expect, test } from 'vitest';
import { PDF, pdf, shown, times } from '../../support/documents.ts';
import { openFile } from '../../support/open-file.ts';

const read = (pages: string[]) => openFile(PDF, pdf(pages));
const ROW_STEP = 20;

/** Its first row is bold if it has a header. */
const table = (rows: string[][], { top = 740, width = 100, hasHeader = false } = {}) =>
  rows
    .flatMap((cells, row) =>
      cells.map((cell, column) =>
        shown(cell, 72 + column * width, top - row * ROW_STEP, hasHeader && !row ? 'B' : 'R'),
      ),
    )
    .join('');
const line = (cells: string[]) => `| ${cells.join(' | ')} |`;
const tablesIn = (markdown: string) => markdown.match(/^\| --- /gm)?.length;

describe('a table over several pages', () => {
  test.for([
    ['four columns', (page, row) => [`${page + 1}`, 'Rope', `${row % 4}`, '4.50']],
    ['two columns', (page) => ['Rope', `${page + 1}`]],
  ])('keeps rows of %s in which a number rises like that of the page', async ([, cellsOf]) => {
    const { text } = await read(times(4, (page) => table(times(35, (row) => cellsOf(page, row)))));
    expect(text.match(/Rope/g)).toHaveLength(4 * 35);
  });

  test('keeps its header on each page, and loses the page numbers', async () => {
    const rows = [['Item', 'Count', 'Price'], ...times(30, (row) => ['Rope', `${row}`, '4.50'])];
    const footer = (page) => shown('Stock', 72, 50) + shown(`Page ${page + 1}`, 272, 50);
    const { text } = await read(times(4, (page) => table(rows) + footer(page)));
    expect([text.match(/Item/g)?.length, text.includes('Page')]).toEqual([4, false]);
  });

  test('keeps a last row that stands apart, and has a number of its own', async () => {
    const prose = shown(times(5, () => 'The harbour board thanks you for your custom.'));
    const sums = ['818633', '719617', '520.48', '9,071.52'];
    const { text } = await read(sums.map((sum, page) => prose + table([['Sum', `${page + 1}`, sum]], { top: 60 })));
    expect(text.match(/[\d.,]{6,}/g)).toEqual(sums);
  });
});

test('a running header of two rows in three parts is no table', async () => {
  const head = (page) =>
    table([['Harbour', 'Manual', 'May']], { top: 760 }) + table([['Board', 'Fees', `${page + 1}`]], { top: 748 });
  const prose = shown(times(20, () => 'The harbour board thanks you for your custom.'));
  expect((await read(times(4, (page) => head(page) + prose))).text.match(/Manual|Fees/g)).toEqual(['Manual']);
});

test('debits and credits stay apart where no header stands over them', async () => {
  const rows = times(6, (row) => ['2 May', 'Rope', ...(row === 4 ? ['', '25.00'] : ['10.00', '']), `10${row}`]);
  expect((await read([table(rows)])).markdown).toContain(line(rows[4]));
});

test('a tall cell stays in its row where cells are aligned at their bottom', async () => {
  const tall = shown('Rope', 72, 660) + shown(['braided', 'and', 'tarred', 'for', 'mooring', 'boats'], 172, 720);
  const page = `${table([['Item', 'Kind', 'Price']])}${tall}${shown('4.50', 272, 660)}${table([['Chain', 'steel', '9.00']], { top: 640 })}`;
  expect((await read([page])).markdown).toContain('| Rope | braided and tarred for mooring boats | 4.50 |');
});

describe('after a gap', () => {
  const FEES = [['Ship', 'Day', 'Berth', 'Fee'], ...times(3, (row) => ['Ada', `Day ${row}`, 'North', '40'])];
  const OWNERS = [['Account', 'Holder'], ...times(2, (row) => [`1000${row}`, 'Mara Quill'])];

  test('a header with other columns starts another table', async () => {
    const page = table(OWNERS, { width: 150, hasHeader: true }) + table(FEES, { top: 660, hasHeader: true });
    const { markdown } = await read([page]);
    expect([tablesIn(markdown), markdown]).toEqual([2, expect.stringContaining(line(OWNERS[1]))]);
  });

  test('rows with the same columns go on', async () => {
    const page = table(FEES, { hasHeader: true }) + table(FEES.slice(1), { top: 640 });
    expect(tablesIn((await read([page])).markdown)).toBe(1);
  });

  test.for([
    ['a subtotal', shown('Sum', 72, 640, 'B') + shown('120', 372, 640, 'B') + table(FEES.slice(1), { top: 620 })],
    ['a large total', shown('Sum', 72, 640, 'B', 12) + shown('120', 372, 640, 'B', 12)],
  ])('%s stays in its table', async ([, rest]) => {
    const { markdown } = await read([table(FEES, { hasHeader: true }) + rest]);
    expect([tablesIn(markdown), markdown]).toEqual([1, expect.stringContaining('| **Sum** |  |  | **120** |')]);
  });

  test('a bold line between two like tables parts them', async () => {
    const page = table(FEES) + shown('Winter', 72, 660, 'B', 12) + table(FEES, { top: 640 });
    expect((await read([page])).markdown).toMatch(/\|\n\n\*\*Winter\*\*\n\n\|/);
  });

  test('a numbered heading is no row of the table under it', async () => {
    const page = shown('2.1', 72, 740, 'B', 14) + shown('Fees', 110, 740, 'B', 14) + table(FEES, { top: 705 });
    const prose = shown(
      times(5, () => 'The harbour board thanks you for your custom.'),
      72,
      500,
    );
    expect((await read([page + prose])).markdown).toMatch(/^#+ 2\.1 Fees\n\n\| Ship /);
  });

  test('two columns of text are no row of the table above them', async () => {
    const column = (x) =>
      shown(
        times(4, () => 'the board met on Monday and agreed to it'),
        x,
        640,
      );
    expect((await read([table(FEES) + column(72) + column(290)])).markdown).toMatch(/\|\n\nthe board [^|]+$/);
  });
});

describe('a spreadsheet', () => {
  /** A digit of the font is this wide. */
  const DIGIT = 5.56;
  const endingAt = (digits: string, right: number, y: number) => shown(digits, right - digits.length * DIGIT, y);

  test('keeps numbers at the right of their columns under headers at the left', async () => {
    const sums = times(
      4,
      (row) =>
        shown('Rent', 72, 720 - 20 * row) +
        endingAt('900', row % 2 ? 365 : 265, 720 - 20 * row) +
        endingAt('1', 465, 720 - 20 * row),
    );
    const { markdown } = await read([table([['Text', 'Debit', 'Credit', 'Balance']]) + sums.join('')]);
    expect(markdown).toContain('| Rent | 900 |  | 1 |\n| Rent |  | 900 | 1 |');
  });

  test('keeps a number apart from the text that starts just behind a border', async () => {
    const rows = times(
      3,
      (row) =>
        shown('Rice', 72, 720 - 12 * row) + endingAt('1', 171, 720 - 12 * row) + shown('250 g', 173.1, 720 - 12 * row),
    );
    expect((await read([`172 690 m 172 735 l S ${rows.join('')}`])).markdown).toContain('| Rice | 1 | 250 g |');
  });

  test('does not join the numbers of cells that nearly touch', async () => {
    expect((await read([endingAt('120', 100, 700) + shown('340', 101.25, 700)])).text).toBe('120 340');
  });

  test('goes on after rows that have only a name', async () => {
    const rows = [['Name', 'Jan', 'Feb'], ['Ann', '1', '2'], ['Bob'], ['Carl', '', '7'], ['Dora', '', '9']];
    const names =
      shown(['Emil', 'Fay'], 72, 640) +
      table(
        [
          ['Gus', '3', '4'],
          ['Hal', '5', '6'],
        ],
        { top: 608 },
      );
    const { markdown } = await read([table(rows) + names]);
    expect(markdown).toContain('| Bob |  |  |\n| Carl |  | 7 |\n| Dora |  | 9 |\n| Emil |  |  |\n| Fay |  |  |');
  });
});
