import { randomUUID } from 'node:crypto';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { type Crawl, hasEnded, parseLines, until } from '../support/api.ts';
import { page, redirect, serve } from '../support/site.ts';
import { treePage, treePaths } from '../support/trees.ts';
import { ISOLATE_BYTES } from './heap.ts';
import { type Metered, startMetered } from './metered.ts';

let worker: Metered;

beforeEach(async () => {
  worker = await startMetered();
});
afterEach(() => worker?.stop());

/** Asks again after a 5xx, as any client of a service with faults has to. */
function insist(method: string, path: string, body?: object, headers?: Record<string, string>) {
  return until(`${method} ${path}`, async () => {
    const response = await worker.api.request(method, path, body, headers);
    const text = await response.text();
    return response.status < 500 && { status: response.status, json: text && JSON.parse(text) };
  });
}

/** The keys in R2 that a whole export has no use for. */
async function strayKeys(id: string) {
  await worker.api.text(`/crawls/${id}/export.warc.gz`);
  const { keysRead } = await worker.ledger();
  return (await worker.keys()).filter((key) => !keysRead.includes(key));
}

// The crawl sends few messages. With these seeds, the first of them are lost, repeated, delayed and reordered.
test.for([2, 6])('a crawl of four hosts comes out whole under every fault (seed %i)', async (seed) => {
  const size = 90;
  const secret = randomUUID();
  const sites = await Promise.all([1, 2, 3, 4].map(() => serve()));
  for (const [index, site] of sites.entries()) {
    site.routes['*'] = ({ path }) => treePage(path, size, 3, '/away');
    site.routes['/away'] = redirect(`${sites[(index + 1) % sites.length].url}/p/${size - 1}`);
  }
  const chances = { lost: 0.15, repeated: 0.3, delayed: 0.15, reordered: 0.4, failBefore: 0.05, failAfter: 0.05 };
  await worker.setFaults({ seed, ...chances });

  const options = { urls: sites.map(({ url }) => `${url}/p/0`), headers: { 'x-secret': secret } };
  const { id }: Crawl = (await insist('POST', '/crawls', options, { 'idempotency-key': 'once' })).json;
  const probe = async () => hasEnded((await insist('GET', `/crawls/${id}?waitMs=5000`)).json);
  await until('the end of the crawl', probe, 150_000);
  await worker.setFaults({});

  const crawl = await worker.api.outcome(id);
  const expected = sites.flatMap(({ url }) => treePaths(size).map((path) => url + path)).sort();
  expect(crawl).toMatchObject({ state: 'done', pages: expected.length, counts: { new: 0, working: 0, failed: 0 } });
  const exported = parseLines(await worker.api.text(`/crawls/${id}/export.jsonl?include=html`));
  expect(exported.map(({ url }) => url).sort()).toEqual(expected);
  for (const { url, html } of exported) expect(html).toBe(treePage(new URL(url).pathname, size, 3, '/away'));
  for (const site of sites) expect(site.log[0].path).toBe('/robots.txt');
  expect(await worker.api.list('/crawls')).toHaveLength(1);

  const { violations, counts, messages } = await worker.ledger();
  expect(violations).toEqual([]);
  expect(Object.keys(counts).filter((name) => name.startsWith('fault.')).length).toBeGreaterThan(4);
  expect(sites[0].hits('/p/0')[0].headers['x-secret']).toBe(secret);
  expect(messages.length).toBeGreaterThan(0);
  expect(messages.filter((message) => message.includes(secret))).toEqual([]);
  await expect.poll(() => strayKeys(id), { timeout: 45_000, interval: 1_000 }).toEqual([]);

  await worker.setFaults({ seed, ...chances });
  expect([204, 404]).toContain((await insist('DELETE', `/crawls/${id}`)).status);
  await expect.poll(() => worker.keys(), { timeout: 45_000 }).toEqual([]);
});

test('a crawl deleted with packs on their way leaves nothing in R2', async () => {
  const site = await serve(({ path }) => treePage(path, 2_000));
  await worker.setFaults({ putDelayMs: 500 });
  const id = await worker.api.start({ url: `${site.url}/p/0`, concurrency: 24 });
  const puts = async () => (await worker.ledger()).counts['r2.put'] ?? 0;
  await until('a pack on its way', async () => (await puts()) > Math.max(2, (await worker.keys()).length));
  expect(await worker.api.status('DELETE', `/crawls/${id}`)).toBe(204);
  await new Promise((resolve) => setTimeout(resolve, 2_000));
  await expect.poll(() => worker.keys(), { timeout: 45_000 }).toEqual([]);
});

test('an export that cannot read a pack breaks off, with or without compression', async () => {
  const site = await serve(({ path }) => treePage(path, 30, 3));
  const { id } = await worker.api.crawl({ url: `${site.url}/p/0` });
  await worker.lose((await worker.keys()).slice(-1));
  const downloads = ['jsonl?include=html', 'csv?include=html', 'warc.gz'].flatMap((format) =>
    ['identity', 'gzip', 'br'].map(async (coding) => {
      const headers = { 'accept-encoding': coding };
      const response = await worker.api.ok('GET', `/crawls/${id}/export.${format}`, undefined, headers);
      await expect(response.arrayBuffer(), `${format} as ${coding}`).rejects.toThrow();
    }),
  );
  await Promise.all(downloads);
});

test('2,000 small pages cost at most four written rows each, within every limit', async () => {
  const size = 2_000;
  const site = await serve(({ path }) => treePage(path, size, 20));
  const crawl = await worker.api.crawl({ url: `${site.url}/p/0`, concurrency: 24 });
  expect(crawl.paths).toEqual(treePaths(size));
  const { counts, violations } = await worker.ledger();
  expect(violations).toEqual([]);
  expect(counts.fetch).toBeGreaterThan(size);
  expect(counts['rows.written']).toBeGreaterThan(size);
  expect(counts['rows.written'] / size, JSON.stringify(counts)).toBeLessThanOrEqual(4);
});

test('a page of 20,000 long links stays within every limit', async () => {
  const links = Array.from({ length: 20_000 }, (_, index) => `/leaf/${index}-${'long-name-'.repeat(15)}`);
  const site = await serve({ '/': page('Index', ...links), '*': page('Leaf') });
  const crawl = await worker.api.ended(await worker.api.start({ url: site.url, maxPages: 300, concurrency: 24 }));
  expect(crawl).toMatchObject({ state: 'done', pages: 300 });
  expect((await worker.ledger()).violations).toEqual([]);
});

test('a sitemap of 50,000 URLs and 50 MB is read within one isolate', async () => {
  const padding = `<image:image><image:caption>${'x'.repeat(850)}</image:caption></image:image>`;
  const site = await serve({ '*': page('Leaf') });
  const entries = Array.from(
    { length: 50_000 },
    (_, index) => `<url><loc>${site.url}/p/${index}</loc>${padding}</url>`,
  );
  const body = `<urlset>${entries.join('')}</urlset>`;
  expect(body.length).toBeGreaterThan(48_000_000);
  site.routes['/map.xml'] = { body, headers: { 'content-type': 'text/xml' } };
  let crawl: Crawl;
  const read = async () => {
    crawl = await worker.api.ended(await worker.api.start({ url: `${site.url}/map.xml`, maxPages: 1 }));
  };
  expect(await worker.peakHeapBytes(read)).toBeLessThan(ISOLATE_BYTES / 2);
  expect(crawl.counts).toEqual({ new: 0, working: 0, done: 2, failed: 0, skipped: 49_999 });
  expect((await worker.ledger()).violations).toEqual([]);
});

test('work that takes several alarms in a row never sets one for the time of the running one', async () => {
  const site = await serve({ '*': page('Leaf') });
  // More tasks come due at once than one alarm makes ready.
  const availableAt = new Date(Date.now() + 8000).toISOString();
  const urls = Array.from({ length: 2100 }, (_, index) => ({ url: `${site.url}/${index}`, availableAt }));
  const id = await worker.api.start({ urls, maxPages: 1 });
  expect(await worker.api.ended(id)).toMatchObject({ state: 'done', pages: 1 });
  expect((await worker.ledger()).violations).toEqual([]);
});
