import * as fc from 'fast-check';
import { Lexer } from 'marked';
import { expect, test } from 'vitest';
import { markdownParts } from '../../src/dashboard/lib/markdown-parts.ts';

const BLOCKS = [
  '# Title',
  'Some text',
  '```\na\n\nb\n```',
  '````\n```\n\nc\n````',
  '> a\n>\n> b',
  '| a |\n| - |\n| b |',
];
const blocksOf = (source: string) => Lexer.lex(source).flatMap(({ type, raw }) => (type === 'space' ? [] : raw.trim()));

test('a long text is cut between its blocks, and loses nothing', async () => {
  expect(markdownParts('one\n\n- a\n\n  b\n\ntwo', 1)).toEqual(['one', '\n\n- a\n\n  b', '\n\ntwo']);
  await fc.assert(
    fc.property(fc.array(fc.constantFrom(...BLOCKS)), fc.integer({ min: 1, max: 40 }), (blocks, length) => {
      const parts = markdownParts(blocks.join('\n\n'), length);
      expect(parts.join('')).toBe(blocks.join('\n\n'));
      expect(parts.flatMap(blocksOf)).toEqual(blocks);
    }),
    { seed: 1 },
  );
});
