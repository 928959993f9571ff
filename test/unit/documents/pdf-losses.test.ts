import { constants, deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { PDF, pdf, pdfOf, rawStream, shown, stream, times } from '../../support/documents.ts';
import { openFile } from '../../support/open-file.ts';

const read = (...args: Parameters<typeof pdf>) => openFile(PDF, pdf(...args));

const LEFT_OUT = 'characters on page 1 of the PDF are left out, because their fonts do not say what they are';
const DOUBTFUL = 'characters on page 1 of the PDF may be wrong, because their fonts are unclear about them';
const EMBEDDED = '/Subtype/TrueType/FontDescriptor<</Flags 4/FontFile2 5 0 R>>';
const BITMAP = '/Subtype/Type3/Encoding<</Differences[65/a65 228/a228 224/a224]>>';

test.for([
  ['a subset whose map lacks a glyph', `${EMBEDDED}/ToUnicode 4 0 R`, '!"', '0416', 'Ж', LEFT_OUT],
  ['a subset with no map', EMBEDDED, '!"', '', '!"', DOUBTFUL],
  ['a bitmap font within ASCII', BITMAP, 'A', '', 'A', null],
  ['a bitmap font beyond ASCII', BITMAP, '\xe4\xe0', '', 'äà', DOUBTFUL],
  ['a map into the private use area', '/ToUnicode 4 0 R', 'A!', 'e123', 'A\ue123', DOUBTFUL],
  ['a narrow glyph that is mapped to Hangul', '/ToUnicode 4 0 R/FirstChar 33/Widths[280]', '!', 'c92e', '줮', DOUBTFUL],
  ['a square glyph that is mapped to Hangul', '/ToUnicode 4 0 R/FirstChar 33/Widths[940]', '!', 'c92e', '줮', null],
] as const)('%s gives what is known, and says what is not', async ([, font, codes, mapped, text, problem]) => {
  const objects = [stream(`1 beginbfchar <21> <${mapped}> endbfchar`), stream('')];
  expect(await read([shown(codes, 72, 700, 'F')], { fonts: `/F<<${font}>>`, objects })).toMatchObject({
    text,
    problem,
  });
});

test('one unreadable page is named, however long the others are', async () => {
  const prose = shown(times(40, () => 'The harbour board met on Monday and agreed to repair the old pier.'));
  const fonts = '/F<</Subtype/Type3/Encoding<</Differences[33/xyz]>>>>';
  expect((await read([shown('!!!', 72, 700, 'F'), prose, prose], { fonts })).problem).toBe(LEFT_OUT);
});

test('a scan with a stamp in its margin is a scan, and a picture behind text is none', async () => {
  const options = { xObjects: '/P 4 0 R', objects: [rawStream('', '/Subtype/Image')] };
  const withText = (y: number) =>
    read(
      [`q 612 0 0 792 0 0 cm /P Do Q ${shown('Downloaded from the harbour archive on 14 March 2024', 72, y)}`],
      options,
    );
  expect((await withText(20)).problem).toMatch(/is scanned/);
  expect((await withText(400)).problem).toBeNull();
});

test.for([
  ['/NeedsRendering true', /XFA form/],
  ['/Collection<<>>', /portfolio/],
] as const)('a file with %s says that its pages are not its content', async ([entry, note]) => {
  const file = pdfOf([`<</Type/Catalog/Pages 2 0 R${entry}>>`, '<</Kids[3 0 R]>>', '<</Type/Page>>']);
  expect((await openFile(PDF, file)).problem).toMatch(note);
});

test('a field that has a value and no drawing gives its value, unless it is a password', async () => {
  const field = (y: number, entries: string) => `<</Subtype/Widget/Rect[105 ${y - 2} 300 ${y + 12}]${entries}>>`;
  const page = `/Annots[${field(700, '/Parent<</V(Mara Quill)>>')}${field(600, '/Ff 8192/V(secret)')}]`;
  expect((await read([shown('Name:')], { page })).text).toBe('Name: Mara Quill');
});

test.for([
  ['spread letters make words', '(t)-160(h)-160(i)-160(s)-700(i)-180(s)', 'this is'],
  ['a tight line keeps its spaces', '(am)-180(I)-180(a)-180(pilot)', 'am I a pilot'],
  ['single digits keep their spaces', '(1)-250(2)-250(3)', '1 2 3'],
])('%s', async ([, pieces, text]) => {
  expect((await read([`BT /R 10 Tf 72 700 Td [${pieces}] TJ ET`])).text).toBe(text);
});

test('an accent that is drawn before its letter splits no word', async () => {
  expect((await read(['BT /R 10 Tf 72 700 Td [(gar)-150(\\270)483(con)] TJ ET'])).text).toBe('garçon');
});

test("the raised letter of LaTeX's logo is no exponent", async () => {
  const raised = (back: number) =>
    `BT /R 10 Tf 72 700 Td [(L)${back}] TJ /R 7 Tf 2.5 Ts (A) Tj /R 10 Tf 0 Ts (TEX) Tj ET`;
  expect((await read([raised(360)])).markdown).toBe('LATEX');
  expect((await read([raised(0)])).markdown).toBe('L<sup>A</sup>TEX');
});

test.for([
  ['Hebrew', '<21> <05d1> <22> <05b8> <23> <05d0>', '(#)-200(")200(!)', 'בָא'],
  ['Thai', '<21> <0e01> <22> <0e34> <23> <0e19>', '(!)-200(")200(#)', 'กิน'],
])('a vowel mark in %s splits no word', async ([, map, pieces, text]) => {
  const fonts = '/F<</ToUnicode 4 0 R/FirstChar 33/Widths[600 0 600]>>';
  const objects = [stream(`3 beginbfchar ${map} endbfchar`)];
  expect((await read([`BT /F 10 Tf 72 700 Td [${pieces}] TJ ET`], { fonts, objects })).text).toBe(text);
});

test('a scan that is pasted within margins is named', async () => {
  const options = { xObjects: '/P 4 0 R', objects: [rawStream('', '/Subtype/Image')] };
  const pages = [shown('Please find the deed attached.'), `q 450 0 0 340 72 300 cm /P Do Q ${shown('2', 300, 20)}`];
  expect((await read(pages, options)).problem).toBe('page 2 of the PDF is a picture or scan with no text');
});

test('a total that several statements share is no footer', async () => {
  const prose = shown(times(5, () => 'The harbour board thanks you for your custom.'));
  const pages = [120, 75, 120, 120, 90, 120].map(
    (sum) => prose + shown('Total due', 72, 140) + shown(`${sum}`, 480, 140),
  );
  expect((await read(pages)).text.match(/\d+/g)).toEqual(['120', '75', '120', '120', '90', '120']);
});

test('the footers of joined statements, which each count their own pages, are kept once', async () => {
  const prose = shown(times(5, () => 'The harbour board thanks you for your custom.'));
  const footer = (n) => shown('Harbour Bank', 72, 140) + shown(`Page ${n} of 2`, 480, 140);
  const { text } = await read([1, 2, 1, 2, 1, 2, 1, 2].map((n) => prose + footer(n)));
  expect(text.match(/Harbour Bank/g)).toHaveLength(2);
});

const content = shown(times(30, (n) => `Item ${n} cost ${n * 7919}.`));
const packed = deflateSync(content);

test.for([
  ['lacks its checksum', packed.subarray(0, -4), null],
  ['was only flushed', deflateSync(content, { finishFlush: constants.Z_SYNC_FLUSH }), null],
  ['has a wrong checksum', Buffer.concat([packed.subarray(0, -1), Buffer.of(~packed.at(-1))]), 'is damaged'],
  ['has zero for a checksum', Buffer.concat([packed.subarray(0, -4), Buffer.alloc(4)]), null],
  ['ends in a run of zeros', Buffer.concat([packed.subarray(0, -40), Buffer.alloc(40)]), 'is damaged'],
  ['breaks off', packed.subarray(0, -40), 'is damaged'],
] as const)('a stream that %s is read, with a note if it is damaged', async ([, bytes, note]) => {
  const { text, problem } = await read([rawStream(bytes, '/Filter/FlateDecode')]);
  expect([text, problem]).toEqual([expect.stringContaining('Item 1 cost 7919'), note && expect.stringContaining(note)]);
});

test('a footer that names its chapter by number is kept once for each', async () => {
  const prose = shown(times(5, () => 'The harbour board thanks you for your custom.'));
  const pages = [7, 7, 7, 7, 9, 9, 9, 9].map(
    (chapter) => prose + shown('Handbook', 72, 140) + shown(`Part ${chapter}`, 480, 140),
  );
  expect((await read(pages)).text.match(/\d+/g)).toEqual(['7', '9']);
});

test.for([
  ['an invoice', (page) => `Invoice no. ${1001 + page}`],
  ['a caption', (page) => `Table ${page + 1}: Revenue`],
  ['a day', (page) => `Log of ${page + 1} March 2026`],
  ['a source', () => 'Source: the harbour board'],
])('a line at the edge of each page is kept if it names %s', async ([, lineOf]) => {
  const prose = shown(times(5, () => 'The harbour board thanks you for your custom.'));
  const { text } = await read(times(5, (page) => prose + shown(lineOf(page), 72, 40)));
  expect(text.split('\n').filter((line) => line.trim() && !line.startsWith('The '))).toEqual(times(5, lineOf));
});

test('a page number beside a month is left out', async () => {
  const prose = shown(times(5, () => 'The harbour board thanks you for your custom.'));
  const pages = times(5, (page) => prose + shown(`${page + 1}`, 72, 40) + shown('March 2026', 400, 40));
  expect((await read(pages)).text).not.toContain('March');
});

test('the first and last entries of a spaced list stay on each page', async () => {
  const page = times(36, (row) => shown('Rejected', 72, 750 - 20 * row)).join('');
  expect((await read(times(4, () => page))).text.match(/Rejected/g)).toHaveLength(4 * 36);
});

test('a short footnote stays, although its number rises with the page', async () => {
  const prose = shown(times(5, () => 'The harbour board thanks you for your custom.'));
  const mark = (page) => `BT /R 10 Tf 72 600 Td (It said so.) Tj /R 6 Tf 4 Ts (${page + 1}) Tj 0 Ts ET `;
  const { text } = await read(times(5, (page) => prose + mark(page) + shown(`${page + 1} Ibid.`, 72, 80, 'R', 8)));
  expect(text.match(/Ibid/g)).toHaveLength(5);
});

test.for([
  ['Bread .......... .75', 'Bread … .75'],
  ['- 250.00', '\\- 250.00'],
])('the amount in %s keeps its value', async ([line, markdown]) => {
  expect((await read([shown(line)])).markdown).toBe(markdown);
});

test('the header of a paper with double spacing is left out', async () => {
  const lines = times(28, (row) =>
    shown(`The harbour board thanks you for your custom, part ${row}.`, 72, 726 - 24 * row),
  );
  const { text } = await read(times(4, (page) => shown(`Quill ${page + 1}`, 250, 750) + lines.join('')));
  expect(text).not.toContain('Quill');
});
