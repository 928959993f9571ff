// What browsers, word processors and form fillers put into a PDF, in the smallest file that shows it.
import { describe, expect, test } from 'vitest';
import { PDF, pdf, pdfOf, rawStream, shown, stream, times } from '../../support/documents.ts';
import { openFile } from '../../support/open-file.ts';

const read = (...args: Parameters<typeof pdf>) => openFile(PDF, pdf(...args));
const textOf = async (...args: Parameters<typeof pdf>) => (await read(...args)).text;
const markdownOf = async (...args: Parameters<typeof pdf>) => (await read(...args)).markdown;

/** The font U has square glyphs, whose codes are their characters. */
const UNICODE = { fonts: '/U<</Subtype/Type0/Encoding/UniJIS-UTF16-H/DescendantFonts[<<>>]>>' };
const inUnicode = (text: string, x = 72, y = 700) =>
  `BT /U 10 Tf ${x} ${y} Td <${Buffer.from(text, 'utf16le').swap16().toString('hex')}> Tj ET `;
const LINE = 'the board met on Monday and agreed to repair the old pier before';

describe('words', () => {
  test('get no hyphen from a soft hyphen that is not shown', async () => {
    const soft = (glyph: string) => `/Span<</ActualText<feff00ad>>>BDC (${glyph}) Tj EMC`;
    const page = `BT /R 10 Tf 72 700 Td (har) Tj ${soft(' ')} [278 (bour mas)] TJ ${soft('-')} 0 -12 Td (ter) Tj ET`;
    expect(await textOf([page])).toBe('harbour master');
  });

  test('keep their hyphen in a document that hyphenates nothing', async () => {
    const lines = [...times(40, () => LINE), `${LINE} deep-`, 'water berths fill with water.'];
    expect(await textOf([shown(lines)])).toContain('deep-water');
  });

  test('stay whole with wide tracking, a shadow or a drop cap', async () => {
    const tracked = [...'HIGH TIDE'].map((letter) => `(${letter}) -300`).join(' ');
    expect(await textOf([`BT /R 10 Tf 72 700 Td [${tracked}] TJ ET`])).toBe('HIGH TIDE');
    expect(await textOf([shown('High tide', 73.5, 698.5) + shown('High tide')])).toBe('High tide');
    const page = shown('T', 72, 688, 'R', 30) + shown('Repairs', 72, 740) + shown([LINE.slice(1), LINE], 92);
    expect(await textOf([page])).toBe(`Repairs\n\nT${LINE.slice(1)} ${LINE}`);
  });

  test.for([
    ['a stroke with no width', '[(a) -280 (\\1= b)]'],
    ['a slash', '[(a) -400 (/) 400 (= b)]'],
  ])('keep a relation negated by %s', async ([, shows]) => {
    const fonts = `/F<</FirstChar 1/Widths[0 ${'500 '.repeat(99)}]/Encoding<</Differences[1/uni0338]>>>>`;
    expect(await textOf([`BT /F 10 Tf 72 700 Td ${shows} TJ ET`], { fonts })).toBe('a ≠ b');
  });

  test('lose the hyphen before an ending', async () => {
    expect(await textOf([shown([...times(40, () => LINE), `${LINE} repair-`, 'ing it.'])])).toContain('repairing');
  });

  test.for(['x = a + sin y', '1 2 3 4 5 6 all'])('are not made of the gaps in %s', async (text) => {
    const spaced = text.split(' ').map((word) => `(${word}) -300`);
    expect(await textOf([`${shown(LINE)}BT /R 10 Tf 72 600 Td [${spaced.join(' ')}] TJ ET`])).toContain(text);
  });

  test('that are placed one by one and drawn twice are read once', async () => {
    const words = Object.entries({ 72: 'the', 89: 'pier', 109: 'and', 129: 'the', 146: 'quay' });
    const line = (shift: number) => words.map(([x, word]) => shown(word, Number(x) + shift)).join('');
    expect(await textOf([line(0) + line(0.3)])).toBe('the pier and the quay');
  });

  test('do not take the letter of a glossary, or a drop cap that is a word', async () => {
    const cap = shown('A', 72, 688, 'R', 30);
    expect(await textOf([cap + shown(['anchor: holds a ship', 'aft: to the stern'], 98)])).toMatch(/^A\s+anchor/);
    expect(await textOf([cap + shown('long time ago', 97) + shown(LINE, 93, 688)])).toMatch(/^A long/);
  });

  test('with any number of marks are read in a short time', async () => {
    const fonts = `/F<</FirstChar 1/Widths[0 0 ${'500 '.repeat(99)}]/Encoding<</Differences[1/uni0338/uni0301]>>>>`;
    const page = `BT /F 10 Tf 72 700 Td (a${'\x02\x01'.repeat(140_000)}) Tj ET`;
    const start = performance.now();
    expect(await textOf([page, page], { fonts })).toMatch(/^a/);
    expect(performance.now() - start).toBeLessThan(10_000);
  });

  const mapped = (targets: string) => ({
    fonts: '/F<</BaseFont/Times-Roman/ToUnicode 4 0 R>>',
    objects: [stream(`2 beginbfchar ${targets} endbfchar`)],
  });

  test('have their ligatures, also where the map has swapped their bytes', async () => {
    const options = mapped('<31> <66006900> <32> <6600cf00>');
    expect(await textOf([shown('1ne o2ce', 72, 700, 'F')], options)).toBe('fine office');
  });

  test('get a note if one glyph is said to be a whole phrase', async () => {
    const { problem } = await read([shown('pier1', 72, 700, 'F')], mapped('<31> <00610020006200200063>'));
    expect(problem).toMatch(/may be wrong/);
  });
});

describe('scripts', () => {
  test.for([
    ['דבלב 15% הלע 03-1234567 ןופלט', 'טלפון 03-1234567 עלה 15% בלבד'],
    ['طقف %15 ةبسنب 2023-2019 ماع', 'عام 2019-2023 بنسبة 15% فقط'],
  ])('numbers keep their order in %s', async ([visual, logical]) => {
    expect(await textOf([inUnicode(visual)], UNICODE)).toBe(logical);
  });

  const JAPANESE = '港湾委員会は月曜日に会合を開き冬の嵐の前に古い桟橋を直す';

  test('vertical text that is set glyph by glyph is read column by column', async () => {
    const glyphs = [...JAPANESE].map((glyph, at) =>
      inUnicode(glyph, 400 - 15 * Math.floor(at / 13), 700 - 10 * (at % 13)),
    );
    expect(await textOf([glyphs.join('')], UNICODE)).toBe(JAPANESE);
  });

  test('a column of single characters is no vertical text', async () => {
    const cells = times(9, (at) => inUnicode(at % 2 ? '男' : '女', 400, 600 - 14 * at));
    expect(await textOf([inUnicode(JAPANESE) + cells.join('')], UNICODE)).toMatch(/女\s+男\s+女/);
  });

  test('a narrow column with wide leading is one paragraph', async () => {
    const lines = times(3, (at) => inUnicode(JAPANESE.slice(13 * at, 13 * at + 13), 72, 700 - 19 * at));
    expect(await textOf([lines.join('')], UNICODE)).toBe(JAPANESE);
  });

  test('square glyphs are no code', async () => {
    const fonts = `/F<</FirstChar 65/Widths[${'1000 '.repeat(30)}]>>`;
    expect(await markdownOf([shown('ABC', 72, 700, 'F')], { fonts })).toBe('ABC');
  });
});

describe('structure', () => {
  test('of a list holds where its bullets are drawn last', async () => {
    const items = shown([LINE, 'the winter.'], 80) + shown([LINE, 'the spring.'], 80, 676);
    const page = items + shown('-', 73, 700) + shown('-', 73, 676);
    expect(await markdownOf([page])).toBe(`- ${LINE} the winter.\n- ${LINE} the spring.`);
  });

  test.for([
    ['lowered by half a line', 8, -5, 'sub'],
    ['raised and hardly smaller', 8.9, 4.5, 'sup'],
  ])('of a number that is %s is kept', async ([, size, rise, tag]) => {
    const page = `BT /R 10 Tf 72 700 Td (We cut 10) Tj /R ${size} Tf ${rise} Ts (2) Tj /R 10 Tf 0 Ts ( this year.) Tj ET`;
    expect(await markdownOf([page])).toBe(`We cut 10<${tag}>2</${tag}> this year.`);
  });

  const table = (rows: string[][], width: number) =>
    rows.flatMap((row, y) => row.map((cell, x) => shown(cell, 72 + width * x, 700 - 14 * y))).join('');

  test('borders part cells that stand close together', async () => {
    const rows = times(3, (y) => times(2, (x) => `${y + 1}${x}`));
    const border = times(3, (y) => `85 ${696 - 14 * y} 0.5 14 re f `).join('');
    expect(await markdownOf([table(rows, 15) + border])).toBe('| 10 | 11 |\n| --- | --- |\n| 20 | 21 |\n| 30 | 31 |');
  });

  test('a value keeps its column where every row has an empty cell', async () => {
    const entries = times(4, (at) => (at % 2 ? ['Dues', '', '90'] : ['Rope', '4', '']));
    expect(await markdownOf([table([['Entry', 'Debit', 'Credit'], ...entries], 60)])).toContain(
      '| Rope | 4 |  |\n| Dues |  | 90 |',
    );
  });

  test('shapes before lines are bullets', async () => {
    const page = `72 701 3 3 re f 72 689 3 3 re f ${shown(['oak from the north', 'steel from the south'], 82)}`;
    expect(await markdownOf([page])).toBe('- oak from the north\n- steel from the south');
  });

  test('each footnote is a paragraph', async () => {
    const note = (at: number) => shown(`${at + 1}`, 72, 104 - 12 * at, 'R', 6) + shown(`${LINE}.`, 76, 100 - 12 * at);
    expect(await textOf([times(2, note).join('')])).toBe(`1${LINE}.\n\n2${LINE}.`);
  });

  test('a paragraph goes on after a table at the top of the next page', async () => {
    const float =
      shown('Table 1: Tides', 72, 730) +
      table(
        times(3, () => ['Mon', 'noon', 'calm']),
        60,
      );
    const text = await textOf([shown([LINE, `${LINE} win-`]), float + shown('ter comes.', 72, 620)]);
    expect(text).toMatch(/before winter comes\.\n\nTable 1: Tides\n\nMon/);
  });

  test('a watermark is no heading or title', async () => {
    const page = `${shown('Repairs', 72, 740, 'B', 14) + shown(LINE)}.7 .7 -.7 .7 200 200 cm ${shown('DRAFT', 0, 0, 'B', 60)}`;
    expect(await read([page])).toMatchObject({
      markdown: `# Repairs\n\n${LINE}\n\n**DRAFT**`,
      metadata: { title: 'Repairs' },
    });
  });
});

describe('a layer that is switched off', () => {
  const hidden = (content: string) => `/OC/Off BDC ${content} EMC `;
  const layered = async (content: string, form = '', layer = '') => {
    const resources = '/Font<</R<<>>>>/Properties<</Off 5 0 R/On 6 0 R>>/XObject<</X 7 0 R/Y 8 0 R/Scan 9 0 R>>';
    const body = pdfOf([
      '<</Type/Catalog/Pages 2 0 R/OCProperties<</D<</OFF[5 0 R]>>>>>>',
      '<</Type/Pages/Kids[3 0 R]/Count 1>>',
      `<</Type/Page/Contents 4 0 R/Resources<<${resources}>>>>`,
      stream(content),
      `<</Type/OCG${layer}>>`,
      '<</Type/OCG>>',
      stream(shown('Pleine mer'), '/Subtype/Form/OC<</Type/OCMD/OCGs 5 0 R>>'),
      stream(form, '/Subtype/Form'),
      rawStream('x', '/Subtype/Image'),
    ]);
    const { markdown, problem } = await openFile(PDF, body);
    return problem ?? markdown;
  };
  const SCAN = 'q 612 0 0 792 0 0 cm /Scan Do Q ';

  test('is left out', async () => {
    expect(await layered(`${hidden(shown('Hochwasser'))}/OC/On BDC ${shown('High water')} EMC /X Do`)).toBe(
      'High water',
    );
  });

  test('gives no bullets and no picture', async () => {
    expect(await layered(shown(['oak', 'ash'], 82) + hidden(`72 701 3 3 re f 72 689 3 3 re f ${SCAN}`))).toMatch(
      /^oak\s+ash$/,
    );
  });

  test('ends with the figure that left it open', async () => {
    expect(await layered(`/Y Do ${shown('High water')}`, `/OC/Off BDC ${shown('Hochwasser')}`)).toBe('High water');
  });

  test('is read if viewers switch it on', async () => {
    expect(await layered(hidden(shown(LINE)), '', '/Usage<</View<</ViewState/ON>>>>')).toBe(LINE);
  });

  test('is read if it holds the text of a scan', async () => {
    expect(await layered(SCAN + hidden(shown(LINE)))).toBe(LINE);
    expect(await layered(SCAN + hidden(shown('DRAFT')))).toMatch(/scanned/);
  });
});

describe('a form', () => {
  const labels = shown('Port:') + shown('Signed', 72, 600);
  const widget = (entries: string, x = 120) => `<</Subtype/Widget/Rect[${x} 696 ${x + 12} 712]${entries}>>`;
  const objects = [stream(shown('Dover Hull', 2, 4), '/BBox[0 0 99 16]'), stream('', '/BBox[0 0 99 16]')];

  test.for([
    ['a drawn value', widget('/AP<</N 4 0 R>>'), 'Port: Dover Hull'],
    ['a value whose drawing is empty', widget('/V(Hull)/AP<</N 5 0 R>>'), 'Port: Hull'],
    [
      'only the chosen entry of a list',
      widget('/FT/Ch/V(h)/Opt[[(d)(Dover)][(h)(Hull)]]/AP<</N 4 0 R>>'),
      'Port: Hull',
    ],
    ['a comb field that is only drawn', widget('/Ff 16777216/AP<</N 4 0 R>>'), 'Port: Dover Hull'],
    [
      'the buttons of a group that alone has the value',
      widget('/Parent<</FT/Btn/V/B>>/AP<</N<</A 5 0 R>>>>') + widget('/Parent<</FT/Btn/V/B>>/AP<</N<</B 5 0 R>>>>', 55),
      '☒ Port: ☐',
    ],
    ['check boxes', widget('/FT/Btn/AS/Off') + widget('/FT/Btn/AS/Yes', 55), '☒ Port: ☐'],
  ])('gives %s next to its label', async ([, widgets, expected]) => {
    expect(await textOf([labels], { page: `/Annots[${widgets}]`, objects })).toBe(`${expected}\n\nSigned`);
  });

  test('that was flattened does so too, and a large value is no heading', async () => {
    expect(await markdownOf([`${labels}/Tx BMC ${shown('Hull', 120, 699, 'R', 18)}EMC`])).toBe('Port: Hull\n\nSigned');
  });

  test('gives its stamp', async () => {
    const page = '/Annots[<</Subtype/Stamp/Rect[72 500 171 516]/AP<</N 4 0 R>>>>]';
    expect(await textOf([labels], { page, objects })).toMatch(/Dover Hull$/);
  });

  test('does not give the comment of a stamp', async () => {
    const page = '/Annots[<</Subtype/Stamp/Contents(Ask Mara)/Rect[72 500 171 516]/AP<</N 5 0 R>>>>]';
    expect(await textOf([labels], { page, objects })).not.toContain('Mara');
  });

  test('puts no value into the prose of another column', async () => {
    const content = shown([LINE, LINE, LINE], 72, 712) + shown('Port', 420, 716);
    expect(await textOf([content], { page: `/Annots[${widget('/V(Hull)', 420)}]` })).toMatch(/Port\s+Hull$/);
  });

  test('on a scan is still called a scan', async () => {
    const page = `/Annots[${widget(`/V(${LINE})`).repeat(40)}]`;
    const options = { page, xObjects: '/X 4 0 R', objects: [rawStream('x', '/Subtype/Image')] };
    expect((await read(['612 0 0 792 0 0 cm /X Do'], options)).problem).toMatch(/scanned/);
  });
});

describe('what floats, and so is drawn first,', () => {
  const heading = shown('Menu', 72, 730, 'B', 16);
  const dishes = shown(['Soup', 'Fish', 'Tea'], 72);

  test('stands at its line', async () => {
    const dates = shown('May 2019', 480) + shown('June 2022', 480, 640);
    const jobs = shown('Engineer') + shown(`${LINE}.`, 72, 680) + shown('Manager', 72, 640);
    expect(await textOf([dates + jobs])).toBe(`Engineer May 2019\n\n${LINE}.\n\nManager June 2022`);
  });

  test.for([
    ['right', shown(['4.50', '9.00', '2.00'], 480) + heading + dishes, '| Fish | 9.00 |'],
    ['left', shown(['Mon:', 'Tue:', 'Wed:'], 72) + heading + shown(['Soup', 'Fish', 'Tea'], 150), '| Tue: | Fish |'],
  ])('makes a table from the %s', async ([, page, row]) => {
    expect(await markdownOf([page])).toContain(row);
  });

  test('does not split a sentence', async () => {
    const question = (y: number) => shown([`Say why ${LINE}`, 'winter came.'], 72, y);
    const marks = shown('[2 marks]', 420) + shown('[3 marks]', 420, 640);
    expect((await textOf([marks + question(700) + question(640)])).match(/before winter/g)).toHaveLength(2);
  });

  test.for([
    ['an address', shown(['12 Pier Road', '10115 Bay'], 480) + heading + dishes],
    ['a column', shown(['1 Tea', '2 Milk', '3 Ale'], 72) + shown(['Soup', 'Fish', 'Tea'], 300)],
  ])('stays together if it is %s', async ([, page]) => {
    expect(await textOf([page])).toMatch(/Soup\s+Fish\s+Tea/);
  });
});

test('an exponent that is hardly smaller than its line is raised, also in the title', async () => {
  const page = 'BT /R 11 Tf 72 700 Td (Holds 10) Tj /R 10.67 Tf 5.3 Ts (6) Tj /R 11 Tf 0 Ts ( litres) Tj ET';
  expect(await read([page])).toMatchObject({
    markdown: 'Holds 10<sup>6</sup> litres',
    metadata: { title: 'Holds 10^6 litres' },
  });
});

test.for([
  ['an exponent that is longer than its base is raised', '2', '128', '', '2<sup>128</sup>'],
  ['the numerator of a fraction is not raised', 'Add 1 ', '3', '/4 cups', 'Add 1 3/4 cups'],
])('%s', async ([, before, small, after, expected]) => {
  const page = `BT /R 10 Tf 72 700 Td (${before}) Tj /R 7 Tf 4 Ts (${small}) Tj /R 10 Tf 0 Ts (${after}) Tj ET`;
  expect(await markdownOf([page])).toBe(expected);
});
