import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { DOCX, docx, paragraph, run, times, zip } from '../../support/documents.ts';
import { openFile } from '../../support/open-file.ts';

const read = (...args: Parameters<typeof docx>) => openFile(DOCX, docx(...args));
const style = (id: string) => `<w:pStyle w:val="${id}"/>`;
const item = (text: string, list: number, level = 0, more = '') =>
  paragraph(text, `${more}<w:numPr><w:ilvl w:val="${level}"/><w:numId w:val="${list}"/></w:numPr>`);
const level = (at: number, format: string, text: string, more = '') =>
  `<w:lvl w:ilvl="${at}"><w:start w:val="1"/><w:numFmt w:val="${format}"/>${more}<w:lvlText w:val="${text}"/></w:lvl>`;
const numberingOf = (levels: string, overrides = '') =>
  `<w:abstractNum w:abstractNumId="0">${levels}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/>${overrides}</w:num>`;
const cell = (text: string, format = '') => `<w:tc><w:tcPr>${format}</w:tcPr>${paragraph(text)}</w:tc>`;

test('gives headings by their styles in any language, emphasis, code and links', async () => {
  const styles = `<w:style w:styleId="berschrift2"><w:name w:val="heading 2"/></w:style>
    <w:style w:styleId="Own"><w:basedOn w:val="berschrift2"/></w:style>
    <w:style w:styleId="Fixed"><w:rPr><w:rFonts w:ascii="Consolas"/></w:rPr></w:style>`;
  const field = (type: string) => `<w:r><w:fldChar w:fldCharType="${type}"/></w:r>`;
  const body = [
    paragraph('Tides', style('Own')),
    paragraph(
      `${run('Hi', '<w:b/>')}${run('gh ', '<w:b/>')}${run('water', '<w:b w:val="0"/><w:i/>')}${run(' &lt;b&gt; *')}`,
      '<w:rPr><w:b/></w:rPr>',
    ),
    paragraph(
      `<w:hyperlink r:id="0">${run('Tables')}</w:hyperlink>${run(', ')}${field('begin')}<w:r><w:instrText> HYPERLINK "https://bay.example/b" </w:instrText></w:r>${field('separate')}${run('Bay')}${field('end')}${run(' and https://bay.example/c.')}`,
    ),
    ...['open()', '', '  read()'].map((line) => paragraph(line, style('Fixed'))),
  ];
  const core = '<dc:creator>Mara Quill</dc:creator><dcterms:created>2024-03-14T09:00:00Z</dcterms:created>';
  expect(await read(body.join(''), { links: ['a.html?x=1&amp;y=2'], parts: { styles }, core })).toMatchObject({
    markdown: [
      '## Tides',
      '**High** *water* \\<b> \\*',
      '[Tables](https://tides.example/files/a.html?x=1&y=2), [Bay](https://bay.example/b) and https://bay.example/c.',
      '```\nopen()\n\n  read()\n```',
    ].join('\n\n'),
    metadata: { title: 'Tides', author: 'Mara Quill', publishedAt: Date.parse('2024-03-14T09:00Z') },
    links: ['https://tides.example/files/a.html?x=1&y=2', 'https://bay.example/b', 'https://bay.example/c'],
    problem: null,
  });
});

test('counts its lists and numbered headings as Word does', async () => {
  const numbering = `<w:abstractNum w:abstractNumId="0">${level(0, 'decimal', '%1.')}${level(1, 'lowerRoman', '%1(%2)')}${level(2, 'bullet', 'o')}</w:abstractNum>
    <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
    <w:num w:numId="2"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>`;
  const body = [
    item('Drain', 1),
    item('Pump', 1, 1),
    item('Hose', 1, 2),
    item('Wait', 1, 1),
    paragraph('Then:'),
    item('Paint', 1),
    item('Costs', 2, 0, style('Heading1')),
    item('Plain', 0),
  ];
  expect((await read(body.join(''), { parts: { numbering } })).markdown).toBe(
    '1. Drain\n   - 1(i) Pump\n     - Hose\n   - 1(ii) Wait\n\nThen:\n\n2. Paint\n\n# 7. Costs\n\nPlain',
  );
});

test('gives a table with its merged cells', async () => {
  const rows = [
    cell('Day') + cell('Water', '<w:gridSpan w:val="2"/>'),
    cell('Mon', '<w:vMerge w:val="restart"/>') + cell('high') + cell('12:04'),
    cell('', '<w:vMerge/>') + cell('low | ebb') + cell('18:20'),
  ];
  const { markdown } = await read(`<w:tbl>${rows.map((row) => `<w:tr>${row}</w:tr>`).join('')}</w:tbl>`);
  expect(markdown).toMatch(
    /^\| Day \| Water \|.*\n.*\n\| Mon \| high \| 12:04 \|\n\| Mon \| low \\\| ebb \| 18:20 \|$/,
  );
});

test('gives footnotes, insertions and each text box once, and nothing that is deleted or hidden', async () => {
  const box = `<w:txbxContent>${paragraph('Boxed')}</w:txbxContent>`;
  const body = paragraph(
    `${run('Kept')}<w:del>${run(' deleted')}</w:del><w:ins>${run(' added')}</w:ins>${run(' hidden', '<w:vanish/>')}<w:r><w:footnoteReference w:id="5"/></w:r><w:r><mc:Choice>${box}</mc:Choice><mc:Fallback>${box}</mc:Fallback></w:r>`,
  );
  const footnotes = `<w:footnote w:id="0">${paragraph('Separator')}</w:footnote><w:footnote w:id="5">${paragraph('A note.')}</w:footnote>`;
  expect((await read(body, { parts: { footnotes } })).text).toBe('Kept added[1]\n\nBoxed\n\n[1] A note.');
});

test('keeps entities and characters that lie across two pieces of the stream', async () => {
  const { text } = await read(paragraph('雪&amp;'.repeat(30_000)));
  expect(text).toBe('雪&'.repeat(30_000));
});

test.for([
  ['locked', Buffer.from('d0cf11e0a1b11ae1', 'hex'), /locked with a password/],
  ['cut off', docx(paragraph('Text')).subarray(0, 300), /is damaged/],
  ['a spreadsheet', zip({ 'xl/workbook.xml': '<workbook/>' }), /no Word document/],
  ['a scan', docx(paragraph('<w:r><a:blip/></w:r>')), /only pictures/],
  ['nested without end', docx('<w:tbl><w:tr><w:tc>'.repeat(500)), /damaged/],
])('a file that is %s gets a note', async ([, body, note]) => {
  expect(await openFile(DOCX, body)).toMatchObject({ text: '', problem: expect.stringMatching(note) });
});

test('a text that unpacks beyond the limit is cut short, with a note', async () => {
  const { text, problem } = await read(times(60, () => paragraph('tide '.repeat(20_000))).join(''));
  expect(problem).toBe('only a part of the Word document was read, because its text is too long');
  expect(text.length).toBeGreaterThan(3_800_000);
  expect(text.length).toBeLessThan(4_000_000);
});

test('any sequence of tags gives text or a note', async () => {
  const tags = 'p r tbl tr tc txbxContent pPr rPr del hyperlink footnote trPr'
    .split(' ')
    .flatMap((name) => [`<w:${name}>`, `</w:${name}>`]);
  const property = fc.asyncProperty(
    fc.array(fc.constantFrom(...tags, paragraph('Tide')), { maxLength: 40 }),
    async (pieces) => {
      const { text, problem } = await read(paragraph('First') + pieces.join(''));
      expect([text, problem]).toEqual([expect.stringMatching(/^First(?:\s|Tide)*$/), null]);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test('gives inserted symbols their characters', async () => {
  const symbol = (font: string, code: string) => `<w:r><w:sym w:font="${font}" w:char="${code}"/></w:r>`;
  const body = paragraph(
    symbol('Wingdings', 'F0FE') + run(' 5 ') + symbol('Symbol', 'F0B1') + run('\uf061', '<w:rFonts w:ascii="Symbol"/>'),
  );
  expect((await read(body)).text).toBe('☑ 5 ±α');
});

test('gives the ticks of a form and the signs beyond ASCII', async () => {
  const inFont = (font: string, text: string) => run(text, `<w:rFonts w:ascii="${font}"/>`);
  const body = paragraph(inFont('Wingdings 2', '\uf052\uf0a3') + inFont('Symbol', '³') + inFont('Wingdings', 'ü'));
  expect((await read(body)).text).toBe('☑☐≥✓');
});

test('keeps a number that is all of its heading or cell', async () => {
  const row = (first: string, second: string) => `<w:tr><w:tc>${first}</w:tc>${cell(second)}</w:tr>`;
  const table = `<w:tbl>${row(paragraph('No.'), 'Item')}${row(item('', 1, 1), 'Nut')}</w:tbl>`;
  const body = item('', 1, 0, style('Heading1')) + table + item('', 1, 1);
  const numbering = numberingOf(level(0, 'decimal', 'Article %1') + level(1, 'decimal', '%2.'));
  expect((await read(body, { parts: { numbering } })).markdown).toBe(
    '# Article 1\n\n| No. | Item |\n| --- | --- |\n| 1. | Nut |',
  );
});

test.for(['o:OLEObject', 'dgm:relIds', 'c:chart'])('says that the text of %s was not read', async (element) => {
  expect(await read(paragraph(`${run('Dues')}<w:r><${element}/></w:r>`))).toMatchObject({
    text: 'Dues',
    problem: expect.stringContaining('whose text was not read'),
  });
});

test('gives emoji, WordArt and letters in the Symbol font as they are shown', async () => {
  const emoji = `<w:r><mc:Choice><w16se:symEx w16se:font="Segoe UI Emoji" w16se:char="1F6A2"/></mc:Choice><mc:Fallback><w:t>🚢</w:t></mc:Fallback></w:r>`;
  const art = '<w:r><v:textpath string="Regatta"/></w:r>';
  const body = paragraph(emoji + art + run('5 ') + run('W', '<w:rFonts w:ascii="Symbol"/>'));
  expect((await read(body)).text.normalize()).toBe('🚢 Regatta 5 Ω');
});

test("gives the state of a form's check boxes and lists", async () => {
  const field = (data: string, result = '') =>
    `<w:r><w:fldChar w:fldCharType="begin"><w:ffData>${data}</w:ffData></w:fldChar></w:r>${result}<w:r><w:fldChar w:fldCharType="end"/></w:r>`;
  const ports = '<w:ddList><w:result w:val="1"/><w:listEntry w:val="Dover"/><w:listEntry w:val="Hull"/></w:ddList>';
  const fields = [
    field('<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>'),
    field('<w:checkBox><w:default w:val="1"/><w:checked w:val="false"/></w:checkBox>'),
    field('<w:checkBox><w:default w:val="1"/></w:checkBox>'),
    field(ports),
    field(ports, run('Hull')),
  ];
  expect((await read(paragraph(fields.join(run(' '))))).text).toBe('☒ ☐ ☒ Hull Hull');
});

test('joins a drop cap to its word, and leaves no trace of deleted items, breaks and rows', async () => {
  const numbering = numberingOf(level(0, 'decimal', '%1.'));
  const styles = '<w:style w:styleId="Hint"><w:rPr><w:vanish/></w:rPr></w:style>';
  const deleted = '<w:rPr><w:del w:id="1"/></w:rPr>';
  const rows = [
    cell('Day') + cell('Sea'),
    `<w:trPr><w:del w:id="2"/></w:trPr>${cell('Sun')}${cell('wild')}`,
    `<w:tc>${paragraph('Mon', deleted)}</w:tc>${cell('calm')}`,
  ];
  const body = [
    paragraph('T', '<w:framePr w:dropCap="drop"/>') + paragraph('ides'),
    paragraph('Fill this in.', style('Hint')),
    item('Drain', 1) + item(`<w:del>${run('Wait')}</w:del>`, 1, 0, deleted),
    item('Paint ', 1, 0, deleted) + item('twice', 1),
    `<w:tbl>${rows.map((row) => `<w:tr>${row}</w:tr>`).join('')}</w:tbl>`,
  ];
  expect((await read(body.join(''), { parts: { numbering, styles } })).markdown).toBe(
    'Tides\n\n1. Drain\n2. Paint twice\n\n| Day | Sea |\n| --- | --- |\n| Mon | calm |',
  );
});

const [DECIMAL, ROMAN] = [level(0, 'decimal', '%1.'), level(0, 'upperRoman', 'Art. %1')];
test.for([
  ['legal numbers', numberingOf(ROMAN + level(1, 'decimalZero', '%1.%2', '<w:isLgl/>')), 'Art. I|1.01|Art. II|2.01'],
  [
    'a level that never restarts',
    numberingOf(ROMAN + level(1, 'lowerLetter', '(%2)', '<w:lvlRestart w:val="0"/>')),
    'Art. I|(a)|Art. II|(b)',
  ],
  [
    "a list's own level",
    numberingOf(DECIMAL + level(1, 'none', 'Note%2:'), `<w:lvlOverride w:ilvl="0">${ROMAN}</w:lvlOverride>`),
    'Art. I|Note:|Art. II|Note:',
  ],
  [
    'a list style',
    `<w:abstractNum w:abstractNumId="1"><w:styleLink w:val="Law"/>${ROMAN}${level(1, 'decimal', '%1-%2')}</w:abstractNum>${numberingOf('<w:numStyleLink w:val="Law"/>')}`,
    'Art. I|I-1|Art. II|II-1',
  ],
])('labels items by %s', async ([, numbering, labels]) => {
  const body = times(4, (at) => item('x', 1, at % 2, style('Heading1'))).join('');
  expect((await read(body, { parts: { numbering } })).text.replaceAll(' x', '').replaceAll('\n\n', '|')).toBe(labels);
});

test("finds a style's level in its list, and counts a level that was skipped", async () => {
  const numbering = numberingOf(DECIMAL + level(1, 'decimal', '%1.%2', '<w:pStyle w:val="Clause"/>'));
  const styles = '<w:style w:styleId="Clause"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>';
  const body = paragraph('Dues', style('Clause')) + item('Berths', 1);
  expect((await read(body, { parts: { numbering, styles } })).markdown).toBe('- 1.1 Dues\n\n2. Berths');
});

const math = (name: string, ...parts: string[]) =>
  `<m:${name}>${parts.map((part) => (part.startsWith('<') ? part : `<m:r><m:t>${part}</m:t></m:r>`)).join('')}</m:${name}>`;
const bases = (...texts: string[]) => texts.map((text) => math('e', text));
test.for([
  ['1(1)/(2)', math('box', '1', math('f', math('num', '1'), math('den', '2')))],
  ['√(x)', math('rad', math('deg'), ...bases('x'))],
  ['(x)^(1/(3))', math('rad', math('deg', '3'), ...bases('x'))],
  ['[0|1)', math('d', math('dPr', '<m:begChr m:val="["/>'), ...bases('0', '1'))],
  ['1, 2; 3, 4', math('m', math('mr', ...bases('1', '2')), math('mr', ...bases('3', '4')))],
  ['∑_(i) x', math('nary', math('naryPr', '<m:chr m:val="∑"/>'), math('sub', 'i'), math('sup'), ...bases('x'))],
  ['lim_(n) x', math('func', math('fName', math('limLow', ...bases('lim'), math('lim', 'n'))), ...bases('x'))],
  ['y\u0302', math('acc', ...bases('y'))],
])('writes the formula %s', async ([expected, formula]) => {
  expect((await read(paragraph(math('oMath', formula)))).text).toBe(expected);
});

test('a formula does not take the format of its last run', async () => {
  const part = (text: string, format = '') => `<m:r><w:rPr>${format}</w:rPr><m:t>${text}</m:t></m:r>`;
  const formulas = [
    part('a+b') + part('c', '<w:vanish/>'),
    part('d') + part('+e', '<w:vertAlign w:val="superscript"/>'),
    part('f', '<w:strike/>'),
    `<m:d><m:e>${part('g', '<w:vanish/>')}</m:e></m:d>`,
  ];
  const { markdown } = await read(formulas.map((formula) => paragraph(`<m:oMath>${formula}</m:oMath>`)).join(''));
  expect(markdown).toBe('a+b\n\nd+e\n\n~~f~~');
});

test('each piece of a formula counts against the limit', async () => {
  const { problem } = await read(paragraph(`<m:oMath>${'<w:cr/>'.repeat(400_000)}</m:oMath>`));
  expect(problem).toMatch(/too long/);
});

const coded = (code: string, result = '') => {
  const mark = (type: string) => `<w:r><w:fldChar w:fldCharType="${type}"/></w:r>`;
  const shown = result && mark('separate') + run(result);
  return `${mark('begin')}<w:r><w:instrText>${code}</w:instrText></w:r>${shown}${mark('end')}`;
};

test.for([
  [' SYMBOL 176 \\f "Symbol" \\s 12 ', '°'],
  ['SYMBOL 0xB5', 'µ'],
  ['MACROBUTTON NoMacro Type your name', 'Type your name'],
  ['EQ \\* jc2 \\o\\ad(\\s\\up 11(しお),潮)', '潮'],
  ['EQ \\f(1,2)', '\\f(1,2)'],
  ['XE "Tides"', ''],
])('the field %s, which has no stored result, reads %j', async ([code, text]) =>
  expect((await read(paragraph(run('A') + coded(code) + run('B')))).text).toBe(`A${text}B`),
);

test('a field whose label is hidden reads as nothing', async () => {
  const hidden = coded('MACROBUTTON Edit Chapter 1').replace('<w:instrText>', '<w:rPr><w:vanish/></w:rPr>$&');
  expect((await read(paragraph(hidden + run('Tides')))).text).toBe('Tides');
});

test("a link's switches may come in any order", async () => {
  const codes = ['HYPERLINK \\o "A tip" "https://bay.example/a" \\l "top" \\h', 'HYPERLINK \\l "top"'];
  const { markdown } = await read(paragraph(codes.map((code) => coded(code, 'Bay')).join(run(' '))));
  expect(markdown).toBe('[Bay](https://bay.example/a#top) Bay');
});

test('gives no number to a cell that only continues the one above', async () => {
  const row = (merge: string, first: string, second: string) =>
    `<w:tr><w:tc><w:tcPr><w:vMerge ${merge}/></w:tcPr>${item(first, 1, 0)}</w:tc>${cell(second)}</w:tr>`;
  const body = `<w:tbl>${row('w:val="restart"', 'Paint', 'Ann')}${row('', '', 'Bob')}</w:tbl>${item('Dry', 1, 0)}`;
  const { text } = await read(body, { parts: { numbering: numberingOf(level(0, 'decimal', 'Step %1')) } });
  expect(text).toMatch(/Step 2 Dry$/);
});

test('gives the link of a picture', async () => {
  const body = paragraph(`${run('Map')}<w:r><wp:docPr><a:hlinkClick r:id="0"/></wp:docPr></w:r>`);
  expect((await read(body, { links: ['https://bay.example/map'] })).links).toEqual(['https://bay.example/map']);
});

test('says so if its text fails its checksum', async () => {
  const file = docx(paragraph('Dues'));
  file[file.lastIndexOf('word/document.xml') - 30] ^= 1;
  expect(await openFile(DOCX, file)).toMatchObject({ text: 'Dues', problem: expect.stringContaining('is damaged') });
});

test('an exponent in the title stays apart from its number', async () => {
  const raised = (text: string) => run(text, '<w:vertAlign w:val="superscript"/>');
  const body = paragraph(run('Beyond 2') + raised('3') + raised('2') + run(' on the 1') + raised('st'));
  expect((await read(body)).metadata.title).toBe('Beyond 2^32 on the 1st');
});

const named = (name: string, more = '') => `<w:style w:styleId="${name}"><w:name w:val="${name}"/>${more}</w:style>`;

test("the lines under a title are no headings, and a definition's term is bold", async () => {
  const names = ['Title', 'Subtitle', 'Author', 'Definition Term'];
  const styles = names.map((name, at) => named(name, at % 3 ? '<w:basedOn w:val="Title"/>' : '')).join('');
  const { markdown } = await read(names.map((name) => paragraph(name, style(name))).join(''), { parts: { styles } });
  expect(markdown).toBe('# Title\n\nSubtitle\n\nAuthor\n\n**Definition Term**');
});

const listOf = (id: number, format: string, text: string) =>
  `<w:abstractNum w:abstractNumId="${id}">${level(0, format, text)}</w:abstractNum><w:num w:numId="${id}"><w:abstractNumId w:val="${id}"/></w:num>`;

test('a list keeps its later paragraphs, the depth that a style gives, and the boxes of tasks', async () => {
  const numbering = listOf(1, 'decimal', '%1.') + listOf(2, 'bullet', ' ') + listOf(3, 'bullet', '☒');
  const body = item('Moor', 1) + item('Use two lines.', 2) + item('Bow', 3, 0, style('List Bullet 2')) + item('Pay', 1);
  const { markdown } = await read(body, { parts: { numbering, styles: named('List Bullet 2') } });
  expect(markdown).toBe('1. Moor\n\n   Use two lines.\n   - ☒ Bow\n2. Pay');
});

test('a limit that holds only a space of no width is left out', async () => {
  const part = (name: string, text: string) => `<m:${name}><m:r><m:t>${text}</m:t></m:r></m:${name}>`;
  const sum = `<m:oMath><m:nary>${part('sub', 'i')}${part('sup', '\u200b')}${part('e', 'h')}</m:nary></m:oMath>`;
  expect((await read(`<w:p>${sum}</w:p>`)).text).toBe('∫_(i) h');
});

test.for(['<w:pPr><w:outlineLvl w:val="1"/></w:pPr>', '<w:basedOn w:val="heading 2"/>'])(
  'a subtitle stays a heading by %s',
  async (more) => {
    const styles = named('heading 2') + named('Subtitle', more);
    expect((await read(paragraph('Costs', style('Subtitle')), { parts: { styles } })).markdown).toBe('## Costs');
  },
);

test("a definition is not bold for being in its term's paragraph, or in a style based on the term's", async () => {
  const styles = named('Definition Term') + named('Definition', '<w:basedOn w:val="Definition Term"/>');
  const body =
    paragraph(run('Ebb', '<w:b/>') + run(' means the fall.'), style('Definition Term')) +
    paragraph('It lasts six hours.', style('Definition'));
  expect((await read(body, { parts: { styles } })).markdown).toBe('**Ebb** means the fall.\n\nIt lasts six hours.');
});

test('a list in the style of an inner one keeps its own levels', async () => {
  const numbering = numberingOf(level(0, 'bullet', 'o') + level(1, 'bullet', 'o'));
  const body = [0, 1, 0].map((at) => item('Moor', 1, at, style('List Bullet 3'))).join('');
  const { markdown } = await read(body, { parts: { numbering, styles: named('List Bullet 3') } });
  expect(markdown).toBe('- Moor\n  - Moor\n- Moor');
});
