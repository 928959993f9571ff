import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffLines } from '../../../src/dashboard/views/schedules/word-diff.ts';

test('only the words that differ are marked, also in a script without spaces', () => {
  const text = '- Tea costs 3 euros.\n- 今日は晴れです\n+ Tea costs 4 euros.\n+ 今日は曇りです\n- A line that went';
  expect(diffLines(text).map(({ pieces }) => pieces)).toEqual([
    ['Tea costs ', '3', ' euros.'],
    ['今日は', '晴れ', 'です'],
    ['Tea costs ', '4', ' euros.'],
    ['今日は', '曇り', 'です'],
    ['A line that went'],
  ]);
});

test('marking loses and moves no text', async () => {
  const words = fc.array(fc.constantFrom('a', 'bb', '-', '+', '晴れ', '\u2028x'), { minLength: 1, maxLength: 6 });
  const line = fc.tuple(fc.constantFrom('-', '+'), words).map(([sign, own]) => `${sign} ${own.join(' ')}`);
  const keepsText = (lines) => {
    const shown = diffLines(lines.join('\n')).map(({ isAdded, pieces }) => `${isAdded ? '+' : '-'} ${pieces.join('')}`);
    expect(shown).toEqual(lines);
  };
  await fc.assert(fc.property(fc.array(line), keepsText), { seed: 1 });
});
