// Pages of the largest size that are nearly all text. Their characters decide which copy of the text is the largest.
import { randomBytes } from 'node:crypto';
import { parse } from 'csv-parse/sync';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { LIMITS } from '../../src/platform/limits.ts';
import { parseLines, until } from '../support/api.ts';
import { serve } from '../support/site.ts';
import { expectToFit } from './expect-to-fit.ts';
import { ISOLATE_BYTES } from './heap.ts';
import { type Metered, startMetered } from './metered.ts';

let worker: Metered;

beforeEach(async () => {
  worker = await startMetered();
});
afterEach(() => worker?.stop());

const OPTIONS = { extract: true, maxBytes: LIMITS.bodyBytes };
/** Each has "12:00" once. */
const ENTRIES = {
  'markup, at two bytes a character':
    '<dt class="sig"><span class="name">tide</span></dt><dd><p>It’s <a href="#tide"><code>high</code></a> at 12:00.</p></dd>',
  'Latin-1 with quotes': `<p>${'La marée est "haute", et les bateaux sont sortis du port. '.repeat(9)}Il est 12:00.</p>`,
  'three bytes a character in UTF-8': `<p>${'潮が満ちて、船は港を出た。'.repeat(9)}12:00</p>`,
};

async function serveLongPage(entry: string) {
  const count = Math.floor((LIMITS.bodyBytes - 1000) / Buffer.byteLength(entry));
  const page = (lead: string) => `<!doctype html><meta charset="utf-8"><main><p>${lead}</p>${entry.repeat(count)}`;
  return { site: await serve({ '/': page('The tides of May.') }), count, page };
}

const withinIsolate = (what, work) => expectToFit(worker, ISOLATE_BYTES, what, work);

test.for(Object.entries(ENTRIES))('a page gives all its text, and as much Markdown as fits: %s', async ([, entry]) => {
  const { site, count } = await serveLongPage(entry);
  const { api } = worker;
  const { id } = await withinIsolate('the crawl', async () =>
    api.ended(await api.start({ url: site.url, ...OPTIONS })),
  );
  const [jsonl, csv] = await withinIsolate('the exports', async () => [
    await api.text(`/crawls/${id}/export.jsonl`),
    await api.text(`/crawls/${id}/export.csv`),
  ]);
  const [{ article, note }] = parseLines(jsonl);
  expect(article.text.split('12:00').length - 1).toBe(count);
  const length = article.markdown?.length.toLocaleString('en');
  expect(note).toContain(length ? `its Markdown ends after ${length} characters` : 'it has no Markdown');
  expect(parse(csv)[1].includes(article.text)).toBe(true);
  expect((await worker.ledger()).violations).toEqual([]);
});

test('several such pages that state their length are read in turn', async () => {
  const { site, page } = await serveLongPage(ENTRIES['markup, at two bytes a character']);
  const urls = ['May', 'June', 'July'].map((month) => {
    const body = page(month);
    site.routes[`/${month}`] = { body, headers: { 'content-length': String(Buffer.byteLength(body)) } };
    return `${site.url}/${month}`;
  });
  const { api } = worker;
  const crawl = await withinIsolate('the crawl', async () => api.ended(await api.start({ urls, ...OPTIONS })));
  expect(crawl.pages).toBe(3);
});

test('such a page is scraped, and compared with its last copy', async () => {
  const { site, count, page } = await serveLongPage(ENTRIES['markup, at two bytes a character']);
  const { api } = worker;
  const { article } = await withinIsolate('the scrape', () => api.post('/scrape', { url: site.url, ...OPTIONS }));
  expect(article.text.split('12:00').length - 1).toBe(count);

  const { id } = await api.post('/schedules', { cron: '@yearly', crawl: { url: site.url, ...OPTIONS } });
  const run = async () => api.ended((await api.post(`/schedules/${id}/run`, {})).id);
  await run();
  site.routes['/'] = page('The tides of June.');
  expect((await withinIsolate('the comparison', run)).changes).toMatchObject({ changed: 1 });
  const { items } = await api.get(`/schedules/${id}/latest?limit=1`);
  expect(items[0].diff.text).toBe('- The tides of May.\n+ The tides of June.');
});

test('such a page is extracted again', async () => {
  const { site } = await serveLongPage(ENTRIES['markup, at two bytes a character']);
  const { api } = worker;
  const { id } = await api.ended(await api.start({ url: site.url, ...OPTIONS }));
  await withinIsolate('the new extraction', async () => {
    await api.post(`/crawls/${id}/extract`, { extract: { whole: true } });
    await until('the extraction', async () => (await api.read(id)).extraction.state === 'done');
  });
  expect((await api.read(id)).extraction).toMatchObject({ extracted: 1 });
});

test('a list of pages ends before the one whose text would make it too large', async () => {
  const site = await serve({ '*': () => `<main><p>${randomBytes(500_000).toString('base64')}</p></main>` });
  const { id } = await worker.api.ended(
    await worker.api.start({ urls: [`${site.url}/a`, `${site.url}/b`], ...OPTIONS }),
  );
  expect((await worker.api.get(`/crawls/${id}/pages`)).items).toHaveLength(1);
  expect(await worker.api.list(`/crawls/${id}/pages`)).toHaveLength(2);
});
