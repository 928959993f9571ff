import { createHash, randomUUID } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, inject, test } from 'vitest';
import { Api, type Outcome, parseLines, pathOf } from '../support/api.ts';
import { page, type Site, serve } from '../support/site.ts';
import { readWarc } from '../support/warc.ts';

const api = new Api(inject('serverUrl'));

describe.concurrent('reading a crawl', () => {
  const bodies = {
    '/': Buffer.from(page('Home', '/zipped', '/latin', '/formula', '/quoted', '/gone')),
    '/zipped': Buffer.from(page('Zipped ✓')),
    '/latin': Buffer.from(page('Café'), 'latin1'),
    '/formula': Buffer.from(page('=1+1')),
    '/quoted': Buffer.from(page('One, "two"')),
  };
  let site: Site;
  let crawl: Outcome;

  beforeAll(async () => {
    site = await serve({
      ...Object.fromEntries(Object.entries(bodies).map(([path, body]) => [path, { body }])),
      '/zipped': { body: gzipSync(bodies['/zipped']), headers: { 'content-encoding': 'gzip' } },
      '/latin': { body: bodies['/latin'], headers: { 'content-type': 'text/html; charset=iso-8859-1' } },
    });
    crawl = await api.crawl({ url: site.url });
  });

  test('a page record describes the decompressed body', () => {
    expect(crawl.records.find(({ url }) => url.endsWith('/zipped'))).toMatchObject({
      requestedUrl: `${site.url}/zipped`,
      status: 200,
      contentType: expect.stringContaining('text/html'),
      depth: 1,
      parent: `${site.url}/`,
      fetchedAt: expect.stringMatching(/^\d{4}-.+Z$/),
      bytes: bodies['/zipped'].length,
      hash: createHash('sha256').update(bodies['/zipped']).digest('hex'),
      title: 'Zipped ✓',
    });
  });

  test.for(['pages', 'tasks'])('%s come in slices that add up to the whole', async (list) => {
    const path = `/crawls/${crawl.id}/${list}`;
    expect(await api.get(`${path}?limit=2`)).toMatchObject({ items: { length: 2 }, next: expect.any(String) });
    expect(await api.list(path, { limit: '2' })).toEqual(list === 'pages' ? crawl.records : crawl.tasks);
  });

  test('crawls come in slices too', async () => {
    const later = [await api.crawl({ url: site.url, maxDepth: 0 }), await api.crawl({ url: site.url, maxDepth: 0 })];
    const ids = (await api.list<Outcome>('/crawls', { limit: '2' })).map(({ id }) => id);
    expect(ids).toEqual(expect.arrayContaining([crawl, ...later].map(({ id }) => id)));
    expect(new Set(ids).size).toBe(ids.length);
  });

  test("a page's body comes back byte for byte, and cannot run scripts in the API's origin", async () => {
    expect(crawl.records).toHaveLength(5);
    for (const { id, url } of crawl.records) {
      const response = await api.ok('GET', `/crawls/${crawl.id}/pages/${id}/body`);
      expect(Buffer.from(await response.arrayBuffer())).toEqual(bodies[pathOf(url)]);
      const { headers } = response;
      expect(`${headers.get('content-security-policy')} ${headers.get('content-type')}`).toMatch(/sandbox|text\/plain/);
    }
  });

  test('JSONL holds the records, with the decoded HTML on request', async () => {
    const lines = parseLines(await api.text(`/crawls/${crawl.id}/export.jsonl`));
    expect(new Set(lines)).toEqual(new Set(crawl.records));
    const full = parseLines(await api.text(`/crawls/${crawl.id}/export.jsonl?include=html`));
    expect(full.find(({ url }) => url.endsWith('/latin')).html).toBe(page('Café'));
  });

  test('CSV has a row a page, with quotes escaped and formulas defused', async () => {
    const [header, ...rows] = (await api.text(`/crawls/${crawl.id}/export.csv`)).trim().split(/\r?\n/);
    expect(header.split(',')).toEqual(expect.arrayContaining(Object.keys(crawl.records[0])));
    expect(rows).toHaveLength(5);
    expect(rows.join('\n')).toContain('"One, ""two"""');
    expect(rows.join('\n')).toContain("'=1+1");
  });

  test('WARC holds every body', async () => {
    const archived = await readWarc(await api.ok('GET', `/crawls/${crawl.id}/export.warc.gz`));
    expect(archived.map(({ status }) => status)).toEqual([200, 200, 200, 200, 200]);
    expect(Object.fromEntries(archived.map(({ url, body }) => [pathOf(url), body]))).toEqual(bodies);
  });

  test.for([
    ['tasks?state=sleepy', 400, 'state'],
    ['pages?limit=1001', 400, 'limit'],
    ['pages?cursor=%27%20nonsense', 400, 'cursor'],
    ['export.jsonl?include=everything', 400, 'include'],
    ['pages/12345/body', 404, 'page'],
  ] as const)('%s answers %i', async ([route, status, named]) => {
    const response = await api.request('GET', `/crawls/${crawl.id}/${route}`);
    expect([response.status, (await response.json()).error.message]).toEqual([status, expect.stringContaining(named)]);
  });
});

describe.concurrent('starting a crawl', () => {
  test('requests with one Idempotency-Key make one crawl', async () => {
    const site = await serve({ '/': page('Home') });
    const start = async (key: string) => (await api.post('/crawls', { url: site.url }, { 'idempotency-key': key })).id;
    const key = randomUUID();
    const [id, ...repeats] = await Promise.all([start(key), start(key), start(key)]);
    await api.ended(id);
    expect([...repeats, await start(key)]).toEqual([id, id, id]);
    expect(site.hits('/')).toHaveLength(1);
    expect(await start(randomUUID())).not.toBe(id);
  });

  test.for([
    [{ url: undefined }, 'url'],
    [{ url: 'ftp://127.0.0.1/' }, 'url'],
    [{ urls: [] }, 'urls'],
    [{ maxPage: 5 }, 'maxPage'],
    [{ maxPages: '5' }, 'maxPages'],
    [{ concurrency: 0 }, 'concurrency'],
    [{ timeoutMs: 120_001 }, 'timeoutMs'],
    [{ scope: 'galaxy' }, 'scope'],
    [{ headers: { 'x-a': 'one\r\nx-b: two' } }, 'headers'],
    [{ userAgent: 'one\ntwo' }, 'userAgent'],
  ] as const)('%j is refused, naming %s', async ([options, named]) => {
    const site = await serve();
    const response = await api.request('POST', '/crawls', { url: site.url, ...options });
    expect(response.status).toBe(400);
    expect(await response.json()).toEqual({
      error: { code: expect.any(String), message: expect.stringContaining(named) },
    });
    expect(site.log).toEqual([]);
  });

  test('a body that is not JSON is refused', async () => {
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(`${api.url}/api/crawls`, { method: 'POST', headers, body: '{"url":' });
    expect([response.status, (await response.json()).error.message]).toEqual([400, expect.stringContaining('JSON')]);
  });
});

test.concurrent.for([
  ['GET', '/crawls/unknown'],
  ['GET', '/crawls/unknown/tasks'],
  ['GET', '/crawls/unknown/export.warc.gz'],
  ['POST', '/crawls/unknown/pause'],
  ['DELETE', '/crawls/unknown'],
  ['GET', '/nothing-here'],
])('%s %s answers 404 as JSON', async ([method, path]) => {
  const response = await api.request(method, path);
  expect(response.status).toBe(404);
  expect(await response.json()).toEqual({ error: { code: expect.any(String), message: expect.any(String) } });
});

test('the OpenAPI document describes the routes and the options', async () => {
  const document = await api.get<{ openapi: string; paths: object }>('/openapi.json');
  expect(document.openapi).toMatch(/^3\./);
  const routes = ['', '/tasks', '/pages', '/pause', '/resume', '/cancel'].map((route) => `/api/crawls/{id}${route}`);
  expect(Object.keys(document.paths)).toEqual(expect.arrayContaining(['/api/health', '/api/crawls', ...routes]));
  for (const word of ['maxPagesPerHost', 'requestedUrl', 'warc.gz']) expect(JSON.stringify(document)).toContain(word);
});
