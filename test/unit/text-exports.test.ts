import * as fc from 'fast-check';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { chunkLines, llmsHead, llmsLine, llmsSection } from '../../src/archive/text-exports.ts';
import { toMarkdown } from '../../src/content/extract/convert/markdown.ts';
import { chunksOf } from '../../src/content/markdown/chunks.ts';

const cut = (markdown, size = 200) => [...chunksOf(markdown, size)];
const texts = (markdown, size?) => cut(markdown, size).map(({ text }) => text);
const pageOf = (markdown, more = {}) => ({
  id: '7',
  url: 'https://a.example/x',
  title: 'X',
  article: { markdown },
  ...more,
});
const chunks = (markdown) => [...chunkLines(pageOf(markdown), 200)].map((line) => JSON.parse(line));

test('chunks are cut at headings, and know their path', () => {
  const code = '```sh\n# no heading\n\nls\n```';
  expect(
    cut(`Lead\n\n# A\n\n## [B \\[1\\]](https://a.example/) \`*c\`\n\n${code}\n\n### C\n\nc\n\n## D\n\n## E\n\ne`),
  ).toEqual([
    { headings: [], text: 'Lead' },
    { headings: ['A', 'B [1] *c'], text: `# A\n\n## [B \\[1\\]](https://a.example/) \`*c\`\n\n${code}` },
    { headings: ['A', 'B [1] *c', 'C'], text: '### C\n\nc' },
    { headings: ['A', 'D'], text: '## D' },
    { headings: ['A', 'E'], text: '## E\n\ne' },
  ]);
});

test('a price range is no formula', () => {
  expect(texts('# A\n\n$$\n\n# B\n\n$$')).toEqual(['# A\n\n$$', '# B\n\n$$']);
});

test('long code keeps its fences, and a long table its header', () => {
  const lines = Array.from({ length: 40 }, (_, n) => `| row ${n} | x |`);
  for (const [head, tail] of [
    ['```py\n', '\n```'],
    ['| a | b |\n| --- | --- |\n', ''],
  ]) {
    const pieces = texts(head + lines.join('\n') + tail);
    expect(pieces.length).toBeGreaterThan(2);
    expect(pieces.every((piece) => piece.startsWith(head) && piece.endsWith(tail))).toBe(true);
    expect(pieces.flatMap((piece) => piece.slice(head.length, piece.length - tail.length).split('\n'))).toEqual(lines);
  }
});

test('prose is cut after a sentence, and not within a link or a character', () => {
  const sentence = 'See [the guide. Part two](https://a.example/guide) for `a b` and more. ';
  expect(texts(`# H\n\n${sentence.repeat(4)}`)).toEqual([`# H\n\n${sentence.repeat(2)}`, sentence.repeat(2)]);
  expect(texts(`a${'😀'.repeat(300)}`).every((text) => text.isWellFormed())).toBe(true);
});

test('whatever the page, chunks are bounded, lose no word, and keep whole the code and tables that fit', async () => {
  let serial = 0;
  const words = (most) =>
    fc.integer({ min: 1, max: most }).map((count) => Array.from({ length: count }, () => `w${serial++}`).join(' '));
  const paragraph = (most) => words(most).map((markdown) => ({ kind: 'paragraph', markdown }));
  const line = fc.oneof(words(8), words(60), fc.constantFrom('', '# x', '```', '$$', '| a |'));
  const { block } = fc.letrec((tie) => ({
    block: fc.oneof(
      { maxDepth: 2 },
      paragraph(90),
      fc.record({ kind: fc.constant('heading'), level: fc.integer({ min: 1, max: 4 }), markdown: words(20) }),
      fc.array(line, { minLength: 1 }).map((lines) => ({ kind: 'code', language: 'js', code: lines.join('\n') })),
      fc.array(paragraph(9), { minLength: 1 }).map((cells) => ({ kind: 'table', rows: cells.map((cell) => [[cell]]) })),
      fc.array(tie('block'), { minLength: 1, maxLength: 3 }).map((blocks) => ({ kind: 'quote', blocks })),
      fc
        .array(tie('block'), { minLength: 1, maxLength: 3 })
        .map((own) => ({ kind: 'list', start: 9, items: own.map((one) => [one]) })),
    ),
  }));
  const wordsOf = (text) => [...new Set(text.match(/w\d+/g))];
  const property = fc.property(fc.array(block), fc.integer({ min: 200, max: 900 }), (blocks, size) => {
    const markdown = toMarkdown(blocks);
    const pieces = texts(markdown, size);
    expect(Math.max(...pieces.map(({ length }) => length))).toBeLessThanOrEqual(size);
    expect(wordsOf(pieces.join('\n'))).toEqual(wordsOf(markdown));
    for (const { type, raw } of marked.lexer(markdown))
      if (/code|table/.test(type) && raw.trim().length <= size)
        expect(pieces.some((piece) => piece.includes(raw.trim()))).toBe(true);
  });
  await fc.assert(property, { seed: 17, numRuns: 150 });
});

test('ids are unique, and outlast an edit elsewhere in the page', () => {
  const before = chunks('# A\n\na\n\n# B\n\nb\n\n# B\n\nagain');
  const after = chunks(`# New\n\n${'word '.repeat(99)}\n\n# A\n\nchanged\n\n# B\n\nb\n\n# B\n\nagain`).slice(-3);
  expect(new Set(before.map(({ id }) => id)).size).toBe(3);
  expect(after.map(({ id }) => id)).toEqual(before.map(({ id }) => id));
  expect(after.map(({ hash }, n) => hash === before[n].hash)).toEqual([false, true, true]);
});

test("llms.txt keeps a page's words as text", () => {
  const lead = 'The first paragraph has [a link](https://a.example/) and `<b>` in it.';
  const page = pageOf(`# T\n\n3 May\n\n${lead}`, { title: 'A](x)\n# B', url: 'https://a.example/a_(b)', depth: 0 });
  const summary = 'The first paragraph has a link and \\<b> in it.';
  expect(llmsLine(page)).toBe(`- [A\\](x) # B](https://a.example/a_%28b%29): ${summary}\n`);
  expect(llmsHead({ url: page.url, seeds: 1 }, page, true)).toBe(`# A\\](x) # B\n\n> ${summary}\n\n## Pages\n\n`);
  expect(llmsHead({ url: page.url, seeds: 3 }, page, false)).toMatch(/^# a.example and 2 more\n/);
});

test('llms-full.txt gives a title once, and says where a page has no text', () => {
  expect(llmsSection(pageOf('# X\n\nBody'))).toBe('\n---\n\n# X\n\nSource: https://a.example/x\n\nBody\n');
  expect(llmsSection(pageOf(null))).toMatch(/\nNote: no text was extracted from this page\n$/);
});

test('code that opens an item with a bracket after its number ends before the next heading', () => {
  const markdown = '1) ```\n   make\n   ```\n\n## Usage\n\n1. Run\n\n   ```\n   ls\n   ```';
  expect(texts(markdown).map((text) => text.split('\n', 1)[0])).toEqual(['1) ```', '## Usage']);
});
