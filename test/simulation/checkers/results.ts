import assert from 'node:assert/strict';
import { packKey } from '../../../src/archive/packs.ts';
import { readResponseRecord } from '../../../src/archive/warc.ts';
import { listPages } from '../../../src/crawl/page-listing.ts';
import { CrawlStore } from '../../../src/crawl/store.ts';
import type { World } from '../world.ts';

/** Once all is quiet: each crawl is done and lists every page once, and R2 holds those pages and no other pack. */
export function checkResults({ crawls, site, bucket, time }: World): void {
  const strays = new Set(bucket.objects.keys());
  for (const { id, disk } of crawls) {
    const store = new CrawlStore(disk, time.now());
    const { items } = listPages(store, undefined, 1000);
    const listed = items.map(({ record }) => record.url);
    const missing = site.pages.filter((url) => !listed.includes(url));
    const reasons = Object.keys(store.status.tally.reasons).join(', ');
    assert(missing.length === 0, `${id} ended without ${missing[0]} (${missing.length} missing; ${reasons})`);
    assert(listed.length === site.pages.length, `${id} lists ${listed.length} pages of ${site.pages.length}`);
    assert(store.status.life.state === 'done', `${id} is ${store.status.life.state}`);
    assert(store.leases.size === 0, `${id} has ended with a live lease`);
    for (const { record, pack, span } of items) {
      const bytes = bucket.objects.get(packKey(id, pack));
      assert(bytes, `${id}: the recorded pack ${pack} is not in R2`);
      const { url } = readResponseRecord(bytes.subarray(span.offset, span.offset + span.length));
      assert(url === record.url, `${id}: the record of ${record.url} holds ${url}`);
      strays.delete(packKey(id, pack));
    }
  }
  assert(strays.size === 0, `stray packs are left in R2: ${[...strays]}`);
}
