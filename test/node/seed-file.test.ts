import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { seedParts } from '../../src/node/cli/crawl/seed-parts.ts';
import { parseSeeds } from '../../src/node/cli/shared/seed-file.ts';

const A = 'https://a.example/';
const B = 'https://b.example/x,y';
const seeds = (text: string) => parseSeeds(Buffer.from(text));

test.each([
  `${A}\r\n\r\n# it's "a note\r\n${B} # why\r\n\x1a`,
  `\ufeffURL\r${A}\r"${B}"`,
  `My sites\n\nStart URL\na.example\n\ufeff${B}`,
  `name,url\n"One,\nTwo",${A}\n# a "note\n,\nB,"${B}"`,
  `Export of Monday;;\n\n#;Website;Score\n1;a.example;1,5\n2;${B};2.5`,
  `sep=;\nlogo;url\n${A}i.png;${A}\n${A}j.png;${B}`,
  `${A}\tFirst\n${B}\tSecond`,
  `1,a.example\n2,"${B}"`,
  `a.example,1\n"${B}",2`,
  `Titel,Quelle\nA, ${A}\nB, "${B}"`,
])('%j', (text) => expect(seeds(text)).toEqual([A, B]));

test.each([
  Buffer.from(`\ufeff${A}é\r\n`, 'utf16le'),
  Buffer.from(`\ufeff${A}é`, 'utf16le').swap16(),
  Buffer.from(`${A}é`, 'utf16le'),
  Buffer.from(`${A}é\n`, 'latin1'),
])('encoding %#', (bytes) => expect(parseSeeds(bytes)).toEqual([`${A}%C3%A9`]));

test.each([
  [`not a url\n${A}\n\n1.5\nftp://c.example`, /^line 1: .*; line 4: .*; line 5: /],
  [`name,url\n"A\nA",oops\nB,${A}\nC,`, /^line 2: "oops".*; line 5: the URL is missing/],
  [`name,url\nA,${A}\n"B,${A}`, /line 3: a quote/],
  [`${A} ${B}`, /line 1: text follows/],
  [`{"url":"${A}","priority":"high"}`, /line 1: priority/],
  [`${A}a,1\n${A}b,2`, /Add a first line/],
  [`from,to\n${A},${A}`, /columns 1 and 2/],
  ['PK\x03\x04\0\0', /not text/],
  ['x\n'.repeat(25), /line 10: [^\n]*; and 15 more/],
])('%j is refused', (text, message) => expect(() => seeds(text)).toThrow(message));

test('more than 100,000 seeds are refused', () => {
  expect(() => seeds(`${A}\n`.repeat(100_001))).toThrow('line 100001: a crawl starts with at most 100000');
});

test('a quoted column makes a round trip, whatever stands beside it', async () => {
  const rows = fc.array(fc.tuple(fc.string(), fc.stringMatching(/^[a-z,;]*$/)), { minLength: 1 });
  const property = fc.property(rows, fc.constantFrom(',', ';', '\t'), (cells, delimiter) => {
    const lines = cells.map(([name, path]) => `"x${name.replaceAll('"', '""')}"${delimiter}"${A}${path}"`);
    expect(seeds([`name${delimiter}url`, ...lines].join('\r\n'))).toEqual(cells.map(([, path]) => A + path));
  });
  await fc.assert(property, { seed: 1 });
});

test('seeds are sent in parts that fit', () => {
  expect(seedParts(['aaa', 'bbb', 'éé', { url: 'c' }], 12)).toEqual([['aaa', 'bbb'], ['éé'], [{ url: 'c' }]]);
});
