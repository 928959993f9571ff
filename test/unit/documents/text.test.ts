import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { documentType, mayBeMistyped, PDF } from '../../../src/content/media.ts';
import { DOCX, docx, paragraph, times, zip } from '../../support/documents.ts';
import { openFile } from '../../support/open-file.ts';

test('a Markdown file is its own Markdown, and gives its text, properties and links', async () => {
  const source = `---\ntitle: "Tide notes"\nauthor: Mara Quill\ndate: 2024-03-14\n---\n# Notes\n\nRead the *[gauge][g]* at <a href="/b">noon</a>, see https://bay.example/c.\n\n\`\`\`\n[no](link.md)\n\`\`\`\n\n${'Filler text.\n\n'.repeat(3000)}[g]: ../gauge.md`;
  const file = await openFile('text/markdown', `\ufeff${source.replaceAll('\n', '\r\n')}\r\n`);
  expect(file).toMatchObject({
    markdown: source,
    metadata: { title: 'Tide notes', author: 'Mara Quill', publishedAt: Date.parse('2024-03-14') },
    links: ['https://tides.example/gauge.md', 'https://tides.example/b', 'https://bay.example/c'],
    problem: null,
  });
  expect(file.text).toMatch(
    /^Notes\n\nRead the gauge at noon, see https:\/\/bay.example\/c.\n\n\[no\]\(link.md\)\n\nFiller/,
  );
});

test('Markdown that is sent as plain text is known by its name', async () => {
  const file = await openFile('text/plain', 'Notes\n=====\n\n*Calm*', { url: 'https://tides.example/README.md?raw' });
  expect([file.metadata.title, file.text]).toEqual(['Notes', 'Notes\n\nCalm']);
});

test('a text file is its own text, and stays text in its Markdown', async () => {
  const text = 'Log of the pier\n\n# 1 *calm* <b>\nSee https://bay.example/a.\n\nMon     12:04\nTue     12:51';
  expect(await openFile('text/plain', text)).toMatchObject({
    text,
    markdown:
      'Log of the pier\n\n\\# 1 \\*calm\\* \\<b>  \nSee https://bay.example/a.\n\n```\nMon     12:04\nTue     12:51\n```',
    metadata: { title: 'Log of the pier' },
    links: ['https://bay.example/a'],
  });
});

test('data is a block of code with no links, and binary bytes are no text', async () => {
  const json = '{"url": "https://bay.example/", "code": "```"}';
  expect(await openFile('application/json', json)).toMatchObject({
    markdown: `\`\`\`\`json\n${json}\n\`\`\`\``,
    links: [],
  });
  expect(await openFile('text/plain', '\0\x01\x02')).toMatchObject({
    text: '',
    problem: expect.stringMatching(/is no text/),
  });
});

test.for([
  ['application/zip', docx(paragraph('a')), '/get', null, DOCX],
  ['application/zip', zip({ '[Content_Types].xml': '', 'xl/workbook.xml': '' }), '/get', null, 'application/zip'],
  ['application/x-ole-storage', Buffer.from('d0cf11e0', 'hex'), '/locked.docx', null, DOCX],
  ['application/octet-stream', '# Notes', '/notes.md', null, 'text/markdown'],
  ['application/octet-stream', 'Log', '/get?id=1', 'attachment; filename="log.txt"', 'text/plain'],
  ['application/octet-stream', '\0\x01', '/data.txt', null, 'application/octet-stream'],
  ['text/html', '<p>Notes', '/notes.md', null, 'text/html'],
] as const)('a body of type %s (case %#) is seen for what it is', ([type, body, path, disposition, expected]) => {
  expect(documentType(type, Buffer.from(body), `https://tides.example${path}`, disposition, false)).toBe(expected);
});

test('a script with an archive after it is no text, and a log with backspaces and zeros is', async () => {
  const start = 'echo Unpacking the charts\n'.repeat(100);
  const archive = String.fromCharCode(...Array.from({ length: 2000 }, (_, index) => (index * 37) % 128));
  for (const rest of [archive, archive.repeat(5) + '\0'.repeat(2000)])
    expect((await openFile('text/plain', start + rest)).problem).toMatch(/is no text/);
  const log = await openFile('text/plain', `${start}${'10%\b\b\b'.repeat(500)}Done${'\0'.repeat(500)}`);
  expect(log.text).toContain('Done');
});

test.for([
  ['application/vnd.pdf', '/get', [PDF], true],
  ['application/x-httpd-php', '/report.pdf', [PDF], true],
  ['application/vnd.pdf', '/report.pdf', [], false],
  ['image/png', '/get', [PDF], false],
] as const)('whether %s at %s is looked into for %j', ([type, path, accept, expected]) => {
  expect(mayBeMistyped(type, `https://tides.example${path}`, accept)).toBe(expected);
});

test('bytes that are not valid in the stated encoding give a note', async () => {
  expect(await openFile('text/plain', Buffer.from('Caf\xe9 au lait', 'latin1'))).toMatchObject({
    text: 'Caf\ufffd au lait',
    problem: expect.stringContaining('not valid in utf-8'),
  });
});

test("a log's colour codes are no part of its text", async () => {
  expect((await openFile('text/plain', '\x1b[1;32mCalm\x1b[0m sea')).text).toBe('Calm sea');
});

test.for([
  ['--- \ntitle: Tides\n--- ', 'Tides'],
  ['\n---\n\n# A comment\nTitle: Tides\n---', 'Tides'],
  ['---\ntitle: Review of "Tides"\n---', 'Review of "Tides"'],
  ["---\ntitle: 'What''s new' # keep short\n---", "What's new"],
  ['---\ntitle: >-\n  High\n  tides\n---', 'High tides'],
  ['---\ntitle: Tides: a guide\n---', 'Tides: a guide'],
  ['---\ntitle: [Draft] Tides\n---', '[Draft] Tides'],
  ["---\ntitle: 'It's high'\n---", "It's high"],
  ['---\ntitle: 1.10\n---', '1.10'],
  ['---\ntitle: *missing\n---', '*missing'],
  ['+++\ntitle = "Tides"\n+++', 'Tides'],
])('the front matter %j gives its title, and no text', async ([matter, title]) => {
  const { metadata, text, problem } = await openFile('text/markdown', `${matter}\nCalm.`);
  expect([metadata.title, text, problem]).toEqual([title, 'Calm.', null]);
});

test('any front matter can be read, and leaves the text below it', () => {
  const unit = fc.constantFrom(
    ...'title: ,author:,date: ,\n,  ,- ,&a ,*a,!!int ,[,],{,},",\',>,|,#,?,name: ,x'.split(','),
  );
  const check = fc.asyncProperty(fc.string({ unit, maxLength: 20 }), async (fields) => {
    const { text, problem } = await openFile('text/markdown', `---\ntitle: ${fields}\n---\n\nCalm.`);
    expect([text, problem]).toEqual(['Calm.', null]);
  });
  return fc.assert(check, { seed: 1, numRuns: 500 });
});

test.for([
  ['---\nauthor:\n  - Mara Quill\n  - name: Tom Reed\n---', { author: 'Mara Quill, Tom Reed' }],
  ['+++\ndate = 2024-03-14T09:00:00+01:00\n+++', { publishedAt: Date.parse('2024-03-14T08:00:00Z') }],
  ['---\ntitle: Tides: a guide\nauthor: Mara Quill\n---', { author: 'Mara Quill' }],
  ['---\n\n# Tides\n\nNote: high.\n\n---', { title: 'Tides' }],
  ['---\n# A licence\nname: tides\n---\n\n# Head', { title: 'Head' }],
  ['---\ntitle : Tides\nauthors: [\n  Mara,\n  Tom\n]\n---', { title: 'Tides', author: 'Mara, Tom' }],
  ['% Tides\n\n# Summary', { title: 'Tides' }],
  ['### Converting tides.pdf', { title: 'Converting tides.pdf' }],
])('%j gives %j', async ([source, metadata]) =>
  expect((await openFile('text/markdown', `${source}\n\nCalm.`)).metadata).toMatchObject(metadata),
);

test('a tag that Markdown never closes is a word, and a footnote is no link', async () => {
  const prose = 'Run it on <your file> with List<String>, and set the <title> element.[^1]';
  const source = `${prose}\n\n<details><summary>More</summary>One<br><b>two</b></details>\n\n- [x] [Done](b.md)\n\n[^1]: Ibid.`;
  expect(await openFile('text/markdown', source)).toMatchObject({
    text: `${prose}\n\nMore\n\nOne\ntwo\n\n☒ Done\n\n[^1]: Ibid.`,
    links: ['https://tides.example/files/b.md'],
  });
});

test('an address ends where its sentence goes on, and one with half a host is no link', async () => {
  const text =
    'https://bay.example/docsをご覧ください https://bay.example/wiki/2024年の潮 https://bay.example/a获取 http://bay.example:81即可 https://a\u2010b.example/ https://lists. x';
  expect((await openFile('text/plain', text)).links.map(decodeURI)).toEqual([
    'https://bay.example/docs',
    'https://bay.example/wiki/2024年の潮',
    'https://bay.example/a',
    'http://bay.example:81/',
    'https://a-b.example/',
  ]);
});

test('a tag in a sentence is a word, even if an example closes it', async () => {
  const prose = '<title> sets the name.\n\nUse <col> in <thead>.';
  const { text } = await openFile('text/markdown', `Use <col> or <rt>.\n\n${prose}\n\n\`\`\`\n</title>\n\`\`\``);
  expect(text).toMatch(/^Use <col> or <rt>\.\s+<title> sets the name\.\s+Use <col> in <thead>\.\s+<\/title>$/);
});

test('a tag that is closed far below is markup', async () => {
  const { text } = await openFile('text/markdown', `<Steps>\n\n${'Calm sea.\n\n'.repeat(3000)}</Steps>`);
  expect(text).toMatch(/^Calm sea\.[^<]*$/);
});

test('a single tilde in a Markdown file strikes nothing out', async () => {
  const { text } = await openFile('text/markdown', 'It takes 3~5 days or 7~10 days, ~~not~~ more.');
  expect(text).toBe('It takes 3~5 days or 7~10 days, not more.');
});

const paragraphs = (word: string, count: number) =>
  times(count, (n) => `${word} ${n} [of the long file](/${word}${n}) ${'lorem ipsum '.repeat(6)}`).join('\n\n');

test('a long Markdown file gives the same wherever its pieces end', async () => {
  const blocks = [
    '```` a ` b ```` is code',
    '1. ```\n   [no](/code)\n\n   b\n   ```',
    '- a\n\n   ```\n   [no](/code)\n    ```',
    `<!--\n${paragraphs('hidden', 8)}\n-->`,
    `| a | b |\n| - | - |\n${'| nut | bolt |\n'.repeat(60)}`,
    `~~~\n${paragraphs('code', 8)}\n~~~`,
  ];
  const property = fc.asyncProperty(
    fc.constantFrom(...blocks),
    fc.integer({ min: 125, max: 145 }),
    async (block, count) => {
      const parts = [paragraphs('Before', count), block, paragraphs('After', 150)];
      const [whole, ...apart] = await Promise.all(
        [parts.join('\n\n'), ...parts].map((source) => openFile('text/markdown', source)),
      );
      expect(whole.text).toBe(apart.flatMap(({ text }) => text || []).join('\n\n'));
      expect(whole.links).toEqual(apart.flatMap(({ links }) => links));
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 40 });
});

test.for([
  ['a comment', `<!--\n${paragraphs('hidden', 400)}\n-->`, /^End$/],
  ['code', `\`\`\`\n${paragraphs('code', 400)}\n\`\`\``, /code 399 \[of[^\n]*\n\nEnd$/],
  [
    'code that shows other fences',
    `\`\`\`\n- \`\`\`\n    a\n${paragraphs('code', 400)}\n\`\`\``,
    /code 399 \[of[^\n]*\n\nEnd$/,
  ],
  [
    'code in a list',
    `- Run:\n\n${`\`\`\`\n${paragraphs('code', 400)}\n\`\`\``.replace(/^/gm, '  ')}`,
    /code 399 \[of[^\n]*\n\nEnd$/,
  ],
  [
    'code that would be slow to parse as prose',
    `\`\`\`\n${'>'.repeat(300)}\n${paragraphs('code', 400)}\n\`\`\``,
    /code 399 \[of[^\n]*\n\nEnd$/,
  ],
  ['a table', `| a | b |\n| - | - |\n${'| nut | bolt |\n'.repeat(3000)}`, /^[^|]*$/],
])('%s that is longer than a piece of the file stays what it is', async ([, block, text]) => {
  const file = await openFile('text/markdown', `${block}\n\n[End](/end)`);
  expect([file.text, file.links]).toEqual([expect.stringMatching(text), ['https://tides.example/end']]);
});

test.for([
  ['after a logo', '<h1><img src="logo.png"></h1>\n\n# Widget\n\n## Use'],
  ['with badges', `# Widget ${`[![](/${'badge'.repeat(40)})](/b)`.repeat(6)}\n\n## Use`],
  ['above a long rule', `# Widget\n\n${'- '.repeat(60)}\n\nUse`],
])('a title %s is found', async ([, source]) => {
  expect((await openFile('text/markdown', source)).metadata.title).toBe('Widget');
});

test.for(['One\nTwo\x1a', 'One\vTwo'])('a stray control byte does not void a text: %j', async (source) => {
  expect(await openFile('text/plain', source)).toMatchObject({ text: 'One\nTwo', problem: null });
});

test.for(['vnd.ms-word.document.12', 'x-msdownload'])('a Word document is known when it is sent as %s', (type) => {
  expect(documentType(`application/${type}`, docx(paragraph('Dues')), 'https://a.example/get', null, false)).toBe(DOCX);
});

test('a section is no title for a file that is headed by a logo', async () => {
  const { metadata } = await openFile('text/markdown', '# ![](logo.png)\n\n## Installation\n\nRun it.');
  expect(metadata.title).not.toBe('Installation');
});
