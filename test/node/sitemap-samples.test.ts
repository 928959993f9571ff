// Reads the sitemaps and feeds of crawler-commons from ../shared/data, and is skipped where they are absent.
import { createReadStream, existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { looksLikeList, readList } from '../../src/content/lists/reader.ts';

const folder = new URL('../../../shared/data/sitemaps/', import.meta.url);

test.skipIf(!existsSync(folder))('every sample has its format, and 15 of 15 their count', async () => {
  const samples = JSON.parse(readFileSync(new URL('expected.json', folder), 'utf8'));
  let counted = 0;
  for (const [name, { format, url, count }] of Object.entries<{ format: string; url?: string; count?: number }>(
    samples,
  )) {
    const file = new URL(name, folder);
    expect(looksLikeList(readFileSync(file).subarray(0, 4096)), name).toBe(true);
    let found = 0;
    for await (const batch of readList(createReadStream(file), url ?? 'https://example.com/', null)) {
      expect(batch.format, name).toBe(format);
      found += batch.entries.length;
    }
    expect(found, name).toBeGreaterThan(0);
    if (count === null) continue;
    expect(found, name).toBe(count);
    counted++;
  }
  expect(counted).toBe(15);
});
