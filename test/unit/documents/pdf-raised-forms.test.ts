// Digits that an OpenType font raises by their outlines, while the PDF draws them on the baseline.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { cffBottoms } from '../../../src/content/documents/pdf/fonts/outlines.ts';
import { Meter } from '../../../src/content/documents/shared/meter.ts';
import { PDF, pdf, stream } from '../../support/documents.ts';
import { openFile } from '../../support/open-file.ts';

const short = (value: number) => [(value >> 8) & 255, value & 255];
const long = (value: number) => [...short(value >> 16), ...short(value)];
const operands = (...values: number[]) => values.flatMap((value) => [28, ...short(value)]);

function index(items: number[][]) {
  const ends = items.map((_, at) => 1 + items.slice(0, at + 1).flat().length);
  return [...short(items.length), 2, ...[1, ...ends].flatMap(short), ...items.flat()];
}

/** `cids` makes it a font whose charset gives each glyph's CID. */
function cff(charstrings: number[][], { matrix = [] as number[], cids = [] as number[] } = {}) {
  const registry = cids.length > 0 ? [139, 139, 139, 12, 30] : [];
  const charset = [0, ...cids.flatMap(short)];
  const head = (at: number) => [
    ...[1, 0, 4, 2],
    ...index([[65]]),
    ...index([[...registry, ...matrix, ...operands(at), 15, ...operands(at + charset.length), 17]]),
    ...[0, 0],
  ];
  return Buffer.from([...head(head(0).length), ...charset, ...index([[14], ...charstrings])]);
}

function trueType(bottoms: number[]) {
  const tables = {
    head: [...Array(18).fill(0), ...short(2048), ...Array(34).fill(0)],
    loca: [0, ...bottoms.keys(), bottoms.length].flatMap((glyph) => short(glyph * 5)),
    glyf: bottoms.flatMap((bottom) => [1, 0, bottom, 500, 1500].flatMap(short)),
  };
  const bodies = Object.values(tables);
  const start = (at: number) => 60 + bodies.slice(0, at).flat().length;
  const records = Object.keys(tables).flatMap((tag, at) => [...Buffer.from(tag), ...[0, start(at), 0].flatMap(long)]);
  return Buffer.from([...long(0x10000), ...short(3), ...Array(6).fill(0), ...records, ...bodies.flat()]);
}

/** Starts at its top, so that only the whole outline shows where its bottom is. */
const box = (bottom: number) => [...operands(0, 900), 21, ...operands(bottom - 900, 100), 7, 14];
/** One unit is 0.0005 of the font's size. */
const FINE_MATRIX = [30, 0x5c, 0x4f, 139, 139, 30, 0x5c, 0x4f, 139, 139, 12, 7];

/** The four glyphs are 1, 0, − and 6. */
async function markdownOf(key: string, program: Buffer, shows = '<0001000200030004> Tj') {
  const characters = '1 beginbfrange <0001> <0004> [<0031> <0030> <2212> <0036>] endbfrange';
  const descendant = `<</DW 500/FontDescriptor<</${key} 5 0 R>>>>`;
  const fonts = `/F<</Subtype/Type0/Encoding/Identity-H/ToUnicode 4 0 R/DescendantFonts[${descendant}]>>`;
  const page = `BT /R 10 Tf 72 700 Td (A share of ) Tj /F 10 Tf ${shows} ET`;
  return (await openFile(PDF, pdf([page], { fonts, objects: [stream(characters), stream(program)] }))).markdown;
}

const RAISED = '10<sup>−6</sup>';

test.for([
  ['CFF', 'FontFile3', cff([0, -10, 520, 360].map(box)), RAISED],
  ['CFF with its glyphs in another order', 'FontFile3', cff([360, 520, 0, 0].map(box), { cids: [4, 3, 2, 1] }), RAISED],
  ['TrueType', 'FontFile2', trueType([0, -20, 1060, 740]), RAISED],
  ['CFF with ordinary forms', 'FontFile3', cff([0, -10, 250, 0].map(box)), '10−6'],
  [
    'CFF with ordinary forms in finer units',
    'FontFile3',
    cff([0, 0, 520, 0].map(box), { matrix: FINE_MATRIX }),
    '10−6',
  ],
  ['TrueType with ordinary forms', 'FontFile2', trueType([0, -20, 520, 0]), '10−6'],
  ['a damaged font', 'FontFile3', Buffer.from('no font'), '10−6'],
] as const)('%s', async ([, key, program, expected]) => {
  expect(await markdownOf(key, program)).toBe(`A share of ${expected}`);
});

test('a raised form that stands for a superscript character is not raised again', async () => {
  const shows = '<00010002> Tj /Span<</ActualText<feff2076>>>BDC <0004> Tj EMC';
  expect(await markdownOf('FontFile3', cff([0, -10, 520, 360].map(box)), shows)).toBe('A share of 10⁶');
});

const bottomOf = (code: number[]) => cffBottoms(cff([code]), new Meter(async () => true))(1);

/** Each step down is -10, and each step to the side is -1. */
test.for([
  ['rlineto', 5, [-1, -10, -1, -10], 2],
  ['hlineto', 6, [-1, -10, -1], 1],
  ['rrcurveto', 8, [-1, -10, -1, -10, -1, -10], 3],
  ['vvcurveto', 26, [-1, -10, -1, -10, -10], 3],
  ['hhcurveto', 27, [-10, -1, -1, -10, -1], 2],
  ['vhcurveto', 30, [-10, -1, -10, -1, -1, -1, -10, -10, -1], 4],
  ['hvcurveto', 31, [-1, -1, -10, -10, -10, -1, -10, -1, -10], 5],
] as const)('%s is followed, past the hints', ([, operator, steps, stepsDown]) => {
  const hints = [...operands(500, 0, 10), 18, ...operands(0, 10), 19, 4];
  const code = [...hints, ...operands(500), 4, ...operands(...steps), operator, 14];
  expect(bottomOf(code)).toBeCloseTo(0.5 - stepsDown / 100, 5);
});

test('an outline that calls a subroutine has no known bottom', () => {
  expect(bottomOf([...operands(500), 4, ...operands(0), 10, 14])).toBeUndefined();
});

test('no damage to a font changes a character', async () => {
  const fonts = [
    ['FontFile3', cff([360, 520, 0, 0].map(box), { cids: [4, 3, 2, 1], matrix: FINE_MATRIX })],
    ['FontFile2', trueType([0, -20, 1060, 740])],
  ] as const;
  const changes = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 6 });
  const property = fc.asyncProperty(fc.constantFrom(...fonts), changes, async ([key, sound], bytes) => {
    const damaged = Buffer.from(sound);
    for (const [at, byte] of bytes) damaged[at % damaged.length] = byte;
    expect((await markdownOf(key, damaged)).replace(/<\/?sup>/g, '')).toBe('A share of 10−6');
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
