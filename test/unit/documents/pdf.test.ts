import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { jointOf } from '../../../src/content/documents/pdf/layout/paragraphs.ts';
import ENCRYPTED from '../../fixtures/encrypted-pdfs.json' with { type: 'json' };
import { bomb, endlessPage, linkTo, PDF, pdf, rawStream, shown, stream, times } from '../../support/documents.ts';
import { openFile } from '../../support/open-file.ts';

const read = (...args: Parameters<typeof pdf>) => openFile(PDF, pdf(...args));
const markdownOf = async (...args: Parameters<typeof pdf>) => (await read(...args)).markdown;

const LINES = [
  'The harbour board met on Monday and agreed to repair the old pier before',
  'the winter storms, which the weather office expects to start in November,',
  'and to pay for it from the dues.',
];
const PROSE = LINES.join(' ');

describe('layout', () => {
  test('gives headings, paragraphs, lists and code', async () => {
    const page = [
      shown('Harbour report', 72, 740, 'B', 20),
      shown(LINES, 72, 710),
      shown(LINES, 72, 665),
      shown('Repairs', 72, 610, 'B', 14),
      shown(['1. Drain the dock', '2. Replace the piles'], 72, 590),
      shown('\x95 # of oak', 92, 566),
      shown(['if (tide > 3)', '  warn();'], 72, 540, 'C'),
    ];
    const { markdown, text, metadata } = await read([page.join('')]);
    expect(markdown).toBe(
      `# Harbour report\n\n${PROSE}\n\n${PROSE}\n\n## Repairs\n\n1. Drain the dock\n2. Replace the piles\n   - \\# of oak\n\n\`\`\`\nif (tide > 3)\n  warn();\n\`\`\``,
    );
    expect(text).toContain('1. Drain the dock\n2. Replace the piles\n• # of oak');
    expect(metadata.title).toBe('Harbour report');
  });

  test("joins a broken word, and keeps a hyphen that is the word's own", async () => {
    const lines = [
      'The deep-water berth is the one that is used by all of the inter-',
      'national ferries, which is why the board has built another deep-',
      'water berth, to be opened next year with the help of the Anglo-',
      'Dutch company.',
    ];
    expect(await markdownOf([shown(lines)])).toMatch(/international ferries.*another deep-water.*Anglo-Dutch/);
  });

  test('keeps the line breaks of an address', async () => {
    expect((await read([shown(['Tide Office', 'Old Quay 4', 'Portsea'])])).text).toBe(
      'Tide Office\nOld Quay 4\nPortsea',
    );
  });

  const column = (name: string) => times(6, (at) => `the ${name} column runs on in its line ${at} and`);
  const [left, right] = [column('left'), column('right')];
  const inColumn = (lines: string[], x: number) => lines.map((line, at) => shown(line, x, 700 - 12 * at));
  const [ofLeft, ofRight, title] = [
    inColumn(left, 72),
    inColumn(right, 310),
    shown('Two columns under one wide title', 72, 740, 'B', 24),
  ];
  test.for([
    ['in order', [title, ...ofLeft, ...ofRight]],
    ['line by line', [title, ...ofLeft.flatMap((line, at) => [line, ofRight[at]])]],
    ['backwards', [title, ...ofLeft, ...ofRight].reverse()],
  ])('reads columns that were drawn %s', async ([, pieces]) => {
    const { text } = await read([pieces.join('')]);
    expect(text.replace(/\s+/g, ' ')).toBe(['Two columns under one wide title', ...left, ...right].join(' '));
  });

  test('gives a table, also one whose cells are as wide as columns', async () => {
    const row = (y: number, ...cells: (string | string[])[]) =>
      cells.map((cell, at) => shown(cell, 72 + 120 * at, y)).join('');
    const table =
      row(700, 'Day', 'High water', 'Sea') +
      row(680, 'Mon', '12:04', ['calm, then', 'rough']) +
      row(650, 'Tue', '12:51', 'calm');
    expect(await markdownOf([table])).toBe(
      '| Day | High water | Sea |\n| --- | --- | --- |\n| Mon | 12:04 | calm, then rough |\n| Tue | 12:51 | calm |',
    );
    const ruled = ofLeft.map((line, at) => `${line}${ofRight[at]} 70 ${697 - 12 * at} m 540 ${697 - 12 * at} l S `);
    expect(await markdownOf([ruled.join('')])).toContain(`| ${left[2]} | ${right[2]} |`);
  });

  test('leaves out running heads unless the whole is wanted, and joins a paragraph across pages', async () => {
    const pages = times(
      4,
      (at) =>
        shown('Tide tables', 72, 765) +
        shown([...LINES.slice(0, 2), 'the last of it goes on from one page to the next, as far as the very edge']) +
        shown(`${at + 1}`, 300, 30),
    );
    const body = pdf(pages.map((page) => page.replace('(The harbour', '(the harbour')));
    const { text } = await openFile(PDF, body);
    expect(text).toMatch(/^Tide tables\n\n(?:the harbour[^\n\d]*edge ?){4}$/);
    expect((await openFile(PDF, body, { isWhole: true })).text.match(/Tide tables|\d/g)).toHaveLength(8);
  });

  test('keeps a line that only looks like a running head', async () => {
    const { text } = await read(times(5, (at) => shown(`Section ${at + 1}`, 72, 720) + shown(LINES, 72, 690)));
    expect(text.match(/Section \d/g)).toHaveLength(5);
  });

  test('reads rotated text, text in forms and filled fields, and no text off the page or drawn twice', async () => {
    const page = `${shown('Bold') + shown('Bold', 72.3) + shown('Cropped', 72, 900)}/X Do q 0 1 -1 0 700 0 cm ${shown('Margin', 300, 660)} Q`;
    const objects = [
      stream(shown('Stamp', 72, 600), '/Subtype/Form'),
      stream(shown('Typed', 2, 2), '/BBox[0 0 50 12]'),
    ];
    const field = '/Annots[<</Subtype/Widget/Rect[72 500 122 512]/AP<</N 5 0 R>>>>]';
    expect((await read([page], { xObjects: '/X 4 0 R', page: field, objects })).text).toBe(
      'Bold\n\nStamp\n\nTyped\n\nMargin',
    );
  });
});

describe('characters', () => {
  const composite = (encoding: string, more = '', ordering = 'Identity') =>
    `/F<</Subtype/Type0/Encoding/${encoding}${more}/DescendantFonts[<</CIDSystemInfo<</Ordering(${ordering})>>>>]>>`;
  const toUnicode = stream(
    '1 beginbfchar <0001> <00660069> endbfchar 2 beginbfrange <0002> <0003> <0073> <0010> <002a> <05d0> endbfrange',
  );
  test.for([
    ['glyph names', '/F<</Encoding<</Differences[1/f_f/Euro/uni0416/a.sc]>>>>', '<01020304>', 'ff€Жa'],
    ['an accent of its own', '/F<</BaseFont/Times-Roman>>', '[(caf\\302) 388 (e)]', 'café'],
    ['a space that is only a gap', '/F<</BaseFont/Times-Roman>>', '[(h) -20 (igh) -300 (tide)]', 'high tide'],
    ['ToUnicode', composite('Identity-H', '/ToUnicode 4 0 R'), '<000100020003>', 'fist'],
    ['Hebrew in visual order', composite('Identity-H', '/ToUnicode 4 0 R'), '<001d0015001c0029>', 'שלום'],
    ['Japanese CIDs', composite('Identity-H', '', 'Japan1'), '<0cd40e8a>', '日本'],
    ['Shift JIS', composite('90ms-RKSJ-H'), '<93fa967b41>', '日本A'],
    ['UTF-16', composite('UniGB-UTF16-H'), '<6f6e6c50>', '潮汐'],
  ])('come from %s', async ([, fonts, shows, expected]) => {
    const page = `BT /F 10 Tf 72 700 Td ${shows} TJ ET`;
    expect(await read([page], { fonts, objects: [toUnicode] })).toMatchObject({ text: expected, problem: null });
  });

  test('that a font does not name are left out, with a note', async () => {
    const { text, problem } = await read([`${shown('Tides')}BT /F 10 Tf <00410042004300440045> Tj ET`], {
      fonts: composite('Identity-H'),
    });
    expect([text, problem]).toEqual(['Tides', expect.stringMatching(/^characters on page 1 of the PDF are left out/)]);
  });

  test.for([
    ['ASCIIHexDecode', Buffer.from(shown('Tides')).toString('hex')],
    ['ASCII85Decode', "6<#'\\;BRtB<+[7$<,#lSF\"(('~>"],
    ['RunLengthDecode', `\x13BT /R 9 Tf (Tides)Tj\xfe \x80`],
    // The codes for a clear table, "BT/R 9 Tf(Tides)Tj" and the end, in nine bits each.
    [
      'LZWDecode',
      [256, ...Buffer.from('BT/R 9 Tf(Tides)Tj'), 257]
        .map((code) => code.toString(2).padStart(9, '0'))
        .join('')
        .replace(/.{1,8}/g, (bits) => String.fromCharCode(Number.parseInt(bits.padEnd(8, '0'), 2))),
    ],
  ])('are found behind %s', async ([filter, content]) => {
    expect((await read([rawStream(content, `/Filter/${filter}`)])).text).toBe('Tides');
  });
});

describe('properties and links', () => {
  test('come from the file, unless they are placeholders', async () => {
    const info = "/Title<feff005400690064006500e9>/Author(Mara Quill)/CreationDate(D:20240314093000+01'00')";
    expect((await read([shown('Text')], { info })).metadata).toEqual({
      title: 'Tideé',
      author: 'Mara Quill',
      publishedAt: Date.parse('2024-03-14T08:30Z'),
      language: null,
    });
    expect((await read([shown('Tides')], { info: '/Title(Microsoft Word - t.doc)' })).metadata.title).toBe('Tides');
  });

  test('a link stands on its words, and is followed if it is http', async () => {
    const annotations =
      linkTo('../tables.html#march', '70 695 100 710') + linkTo('javascript:alert(1)', '100 695 200 710');
    expect(await read([shown('Tables [and] <b>more')], { page: `/Annots[${annotations}]` })).toMatchObject({
      markdown: '[Tables](https://tides.example/tables.html#march) \\[and\\] \\<b>more',
      links: ['https://tides.example/tables.html'],
    });
    expect((await read([shown('(See https://bay.example/a_(b)?c&d.)')])).links).toEqual([
      'https://bay.example/a_(b)?c&d',
    ]);
  });
});

describe('a file that cannot be read whole', () => {
  const sound = pdf([shown('First'), shown('Second')]);

  test.for(Object.entries(ENCRYPTED))('is decrypted if it needs no password: %s', async ([name, bytes]) => {
    expect(await openFile(PDF, Buffer.from(bytes, 'base64'))).toMatchObject(
      name === 'password'
        ? { text: '', problem: 'the PDF is locked with a password' }
        : { text: 'High water is at noon.', metadata: { title: 'Tide tables' }, problem: null },
    );
  });

  test('is repaired if only its offsets and lengths are wrong', async () => {
    const shifted = sound
      .toString('latin1')
      .replace('1 0 obj', '%shifted\n$&')
      .replace(/Length \d+/, 'Length 3');
    expect(await openFile(PDF, Buffer.from(`\n${shifted}`, 'latin1'))).toMatchObject({
      text: 'First\n\nSecond',
      problem: null,
    });
  });

  test('gives what there is of a file that was cut off', async () => {
    const { text, problem } = await openFile(PDF, sound.subarray(0, sound.indexOf('6 0 obj')));
    expect([text, problem]).toEqual(['First', expect.stringMatching(/cut off.*page 2 of the PDF is damaged/)]);
    expect((await openFile(PDF, '<html>Sign in</html>')).problem).toBe('the file is damaged, or is no PDF');
  });

  test('names its scanned pages', async () => {
    const options = { xObjects: '/X 4 0 R', objects: [rawStream('x', '/Subtype/Image')] };
    const scan = '612 0 0 792 0 0 cm /X Do';
    expect((await read([scan, scan], options)).problem).toMatch(/^the PDF is scanned/);
    expect((await read([shown('Text'), scan], options)).problem).toMatch(/^page 2 of the PDF is a picture or scan/);
  });

  test('loses only the page that is a bomb, or that never ends, and lets timers run meanwhile', async () => {
    expect(await read([bomb(17_000_000), shown('After')])).toMatchObject({
      text: 'After',
      problem: expect.stringMatching(/^page 1 .* too much/),
    });
    let ticks = 0;
    const timer = setInterval(() => ticks++, 1);
    const { text, problem } = await openFile(PDF, endlessPage(shown('Before'), [shown('After')]));
    clearInterval(timer);
    expect([text, problem]).toEqual(['Before\n\nAfter', expect.stringMatching(/^page 1 .* too much/)]);
    expect(ticks).toBeGreaterThan(20);
  });

  test('stops at its next step once it is no longer wanted', async () => {
    let steps = 0;
    await openFile(PDF, endlessPage(''), {}, { isWanted: () => ++steps < 3 });
    expect(steps).toBeLessThan(6);
  });

  test('is read up to its 5,000th page', async () => {
    const { problem } = await read(
      times(5002, () => 4),
      { objects: [stream('')] },
    );
    expect(problem).toBe("only the first 5000 of the PDF's 5002 pages were read, because it has too many pages");
  });

  test('gives text or a note, whatever bytes are changed', async () => {
    const plain = pdf([rawStream(shown(LINES) + shown('\x95 Item', 72, 600))], { page: `/Annots[${linkTo('/a')}]` });
    const edit = fc.tuple(fc.nat(plain.length - 1), fc.constantFrom(...Buffer.from('0 9-.[]<>()/R\n\xff', 'latin1')));
    const property = fc.asyncProperty(fc.array(edit, { maxLength: 12 }), async (edits) => {
      const body = Buffer.from(plain);
      for (const [at, byte] of edits) body[at] = byte;
      const { text, markdown, problem } = await openFile(PDF, body);
      expect(text || problem).toBeTruthy();
      expect(text + markdown).not.toMatch(/[\ufdd0-\ufdd2\u00ad]|undefined|NaN/);
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

test('a line that numbers each page is kept where its words are the page’s own', async () => {
  const pages = (head) => times(5, (at) => shown(head(at), 72, 770) + shown([...LINES, ...LINES], 72, 700));
  const names = ['Adams', 'Baker', 'Clark', 'Davis', 'Evans'];
  const { text } = await read(pages((at) => `Customer ${names[at]}, invoice ${4711 + at}`));
  expect(text.match(/Customer \w+, invoice \d+/g)).toHaveLength(5);
  expect((await read(pages((at) => `Annual report 00${4711 + at}, page ${at + 1}`))).text).not.toContain('Annual');
});

test('an address in the text is a link, also across the end of a line and beside the author’s links', async () => {
  const lines = [`${LINES[0]} https://lists.`, `bay.example/tides and ${LINES[1]}`];
  const { text, links } = await read([shown('Tables', 72, 700) + shown(lines, 72, 600)], {
    page: `/Annots[${linkTo('https://bay.example/tables')}]`,
  });
  expect(text).toContain('https://lists.bay.example/tides and');
  expect(links).toEqual(['https://bay.example/tables', 'https://lists.bay.example/tides']);
});

test('columns that no row fills together stay apart under a row that spans them', async () => {
  const row = (y, cells) => cells.map(([x, text]) => shown(text, x, y)).join('');
  const page = [
    row(700, [
      [72, 'From the tide office'],
      [200, 'To the harbour board of the town of Portsea, Old Quay 4'],
    ]),
    row(680, [
      [72, 'Item'],
      [200, 'Units'],
      [300, 'Debit'],
      [400, 'Credit'],
    ]),
    row(660, [
      [72, 'Oak'],
      [200, '2'],
      [300, '120'],
    ]),
    row(640, [
      [72, 'Refund'],
      [200, '1'],
      [400, '30'],
    ]),
    row(620, [
      [72, 'Tar'],
      [200, '9'],
      [300, '45'],
    ]),
  ];
  expect((await read([page.join('')])).text).toContain('Item\tUnits\tDebit\tCredit\nOak\t2\t120\nRefund\t1\t\t30');
});

test.for([
  ['https://doi.example/10.', '1016/j.tide', ''],
  ['https://bay.example/report.', 'pdf is', ''],
  ['https://bay.example/view?', 'id=12', ''],
  ['https://bay.example/report_', '2020.pdf', ''],
  ['https://bay.example/rules.', '12.05.2024 was', ' '],
  ['https://bay.example/rules.', 'arXiv.org has', ' '],
])('the lines %j and %j are joined by %j', ([before, after, joint]) => expect(jointOf(before, after)).toBe(joint));
