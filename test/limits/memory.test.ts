// The stated limits on a page and on a request, against the 128 MB of an isolate.
import { randomBytes } from 'node:crypto';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { Client } from '../../src/node/client/client.ts';
import { LIMITS } from '../../src/platform/limits.ts';
import { until } from '../support/api.ts';
import { page, serve } from '../support/site.ts';

import { expectToFit } from './expect-to-fit.ts';
import { type Metered, startMetered } from './metered.ts';

let worker: Metered;

beforeEach(async () => {
  worker = await startMetered();
});
afterEach(() => worker?.stop());

/** An isolate has 128 MB. The rest is for what the meter cannot see. */
const MOST_BYTES = 110_000_000;

const withinMargin = (what, work) => expectToFit(worker, MOST_BYTES, what, work);

test('pages of 20 MB that do not compress are stored and exported within one isolate, even when R2 is slow', async () => {
  const body = randomBytes(LIMITS.bodyBytes);
  body.write('<!doctype html><title>Noise</title><!--');
  // Together they are more than an isolate holds.
  const links = Array.from({ length: 6 }, (_, index) => `/big/${index}`);
  // Half of them state their length, and half do not.
  const headers = (path: string) => (/[024]$/.test(path) ? { 'content-length': String(body.length) } : undefined);
  const site = await serve({ '/': page('Index', ...links), '*': ({ path }) => ({ body, headers: headers(path) }) });
  site.routes['/robots.txt'] = { status: 404 };
  await worker.setFaults({ putDelayMs: 300 });
  let id: string;
  await withinMargin('the crawl', async () => {
    id = await worker.api.start({ url: site.url, concurrency: 24, maxBytes: LIMITS.bodyBytes, timeoutMs: 120_000 });
    expect(await worker.api.ended(id)).toMatchObject({ state: 'done', pages: links.length + 1 });
  });

  const client = new Client(worker.url);
  const downloads = {
    'warc.gz': async () => (await worker.api.ok('GET', `/crawls/${id}/export.warc.gz`)).body,
    'jsonl with html, in parts': () => client.exportCrawl(id, 'jsonl', { html: true }),
  };
  for (const [what, download] of Object.entries(downloads)) {
    let bytes = 0;
    await withinMargin(what, async () => {
      for await (const chunk of await download()) {
        bytes += chunk.length;
        if (bytes > 2 * body.length) break;
      }
    });
    expect(bytes).toBeGreaterThan(2 * body.length);
  }
  expect((await worker.ledger()).violations).toEqual([]);
});

test('a request of 16 MB and 100,000 seeds fits in one isolate, together with its crawl', async () => {
  const site = await serve({ '*': page('Leaf') });
  const length = Math.floor((LIMITS.requestBytes - 100) / LIMITS.seeds) - 3;
  const urls = Array.from({ length: LIMITS.seeds }, (_, index) => `${site.url}/${index}/`.padEnd(length, 'x'));
  // One letter beyond Latin-1 makes V8 keep the whole text in two bytes a character.
  urls[0] = `${site.url}/ő`;
  await withinMargin('the request', async () => {
    const { id, counts } = await worker.api.post('/crawls', { urls, maxPages: 1 });
    expect(await worker.api.ended(id), JSON.stringify(counts)).toMatchObject({ state: 'done', pages: 1 });
  });
  expect((await worker.ledger()).violations).toEqual([]);
});

test('a lease that is lost leaves none of its half-read bodies in memory', async () => {
  const half = randomBytes(LIMITS.bodyBytes / 2);
  const { promise: isSent, resolve } = Promise.withResolvers<void>();
  const site = await serve({
    '/': ({ nth }, response) =>
      nth > 1
        ? page('Small')
        : void response.writeHead(200, { 'content-type': 'text/html' }).write(half, () => resolve()),
  });
  const { api } = worker;
  await api.crawl({ url: (await serve({ '/': page('Warm') })).url });
  const idleBytes = () => worker.peakHeapBytes(async () => {});
  const before = await idleBytes();
  const id = await api.start({ url: site.url, maxBytes: LIMITS.bodyBytes });
  await isSent;
  await until('the body to be read', async () => (await idleBytes()) > before + half.length * 0.8);
  for (const member of (await api.get('/groups/default')).current_runner)
    await api.post(`/groups/default/members/${member}/stop`);
  expect(await api.ended(id)).toMatchObject({ state: 'done', pages: 1 });
  await expect.poll(idleBytes, { timeout: 20_000 }).toBeLessThan(before + half.length / 2);
});
