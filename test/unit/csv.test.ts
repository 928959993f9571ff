import { expect, test } from 'vitest';
import { csvRow } from '../../src/archive/csv.ts';

test('writes each kind of cell', () => {
  expect(csvRow(['a-b', -1, 0, false, null, undefined, ''])).toBe('a-b,-1,0,false,,,\r\n');
  expect(csvRow([null])).toBe('""\r\n');
});

test('quotes separators, quotes and line breaks', () => {
  expect(csvRow(['a,b', 'say "hi"', 'a\nb', 'a;=1'])).toBe('"a,b","say ""hi""","a\nb","a;=1"\r\n');
});

test.each(['=1+1', '+1', '-1', '@SUM(A1)', ' =1', '\t=1', '\r=1', '\0=1', '＝1'])('%j stays text', (cell) => {
  expect(csvRow([cell]).replaceAll('"', '')).toBe(`'${cell}\r\n`);
});
