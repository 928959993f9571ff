import { createHash } from 'node:crypto';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { csvRow, csvRowInPieces } from '../../src/archive/csv.ts';
import { jsonPieces, textPieces } from '../../src/archive/long-text.ts';
import { extractedRecord, readExtractedRecord } from '../../src/archive/warc.ts';
import { hashOfWords } from '../../src/content/documents/main-text.ts';

/** Long enough for three pieces, with any of these characters at their ends. */
const longText = fc
  .string({ unit: fc.constantFrom('a', '"', '\\', '\n', ' ', 'é', '潮', '🌊'), minLength: 1, maxLength: 7 })
  .map((unit) => `=${unit.repeat(Math.ceil(1_100_000 / unit.length))},`);
const forAll = (holds: (text: string) => boolean) => fc.assert(fc.property(longText, holds), { seed: 1, numRuns: 12 });

test('pieces of a text are whole characters, and make up the text', () => {
  forAll((text) => {
    const pieces = [...textPieces(text)];
    return pieces.length === 3 && pieces.every((piece) => piece.isWellFormed()) && pieces.join('') === text;
  });
  expect([...textPieces('')]).toEqual([]);
});

test('JSON and CSV in pieces are what they are when written whole', () => {
  forAll((text) => {
    const value = { first: text, short: 'a "b"', none: null, more: [1, text] };
    const cells = [text, 'a "b"', null, 1, text];
    return (
      [...jsonPieces(value)].join('') === JSON.stringify(value) && [...csvRowInPieces(cells)].join('') === csvRow(cells)
    );
  });
});

test('a long article is read back as it was stored', () => {
  forAll((text) => {
    const article = { title: 'Tides', author: null, publishedAt: null, language: null, text, markdown: 'short' };
    const stored = readExtractedRecord(extractedRecord('https://example.com/', { article }, 0));
    return JSON.stringify(stored) === JSON.stringify({ article });
  });
});

test('a long text has the hash of all its words', () => {
  const whole = (text: string) => createHash('sha256').update(text.replace(/\s/g, '')).digest('base64url');
  forAll((text) => whole(text).startsWith(hashOfWords(text)));
});
