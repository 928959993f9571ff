import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { exportPages } from '../../src/archive/exports.ts';

/** All that an export gives before it throws, when its pages cannot be listed. */
async function brokenExport(format) {
  const source = {
    columns: async () => ['id', 'url', 'status'],
    batches: () => ({ [Symbol.asyncIterator]: () => ({ next: () => Promise.reject('gone') }) }),
  };
  const pieces = [];
  const read = async () => {
    for await (const piece of exportPages(source, format, false, 0)) pieces.push(piece);
  };
  await expect(read()).rejects.toBe('gone');
  return Buffer.concat(pieces);
}

test('what a failed export has sent is no valid file of its format', async () => {
  const [jsonl, csv, warc] = await Promise.all(['jsonl', 'csv', 'warc.gz'].map(brokenExport));
  expect(String(jsonl)).toContain('incomplete');
  expect(() => JSON.parse(String(jsonl))).toThrow();
  expect(String(csv)).toMatch(/^id,url,.*\r\n"[^"]+$/);
  expect(() => gunzipSync(warc)).toThrow('unexpected end');
});
