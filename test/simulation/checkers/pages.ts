import assert from 'node:assert/strict';
import type { CrawlActor } from '../actors/crawl.ts';

/** No page is recorded twice, and no lease both counts and is taken back. */
export function checkPages({ id, disk }: CrawlActor): void {
  const strays = new Set(disk.all<{ lease: number }>('SELECT lease FROM strays').map((row) => row.lease));
  const packs = new Map<string, number>();
  const query = "SELECT lease, pages FROM packs WHERE pages != ''";
  for (const { lease, pages } of disk.all<{ lease: number; pages: string }>(query)) {
    assert(!strays.has(lease), `${id}: pages were recorded under lease ${lease}, which had been taken back`);
    for (const page of pages.split(',')) {
      assert(!packs.has(page), `${id}: a page is recorded twice, in packs ${packs.get(page)} and ${lease}`);
      packs.set(page, lease);
    }
  }
}
