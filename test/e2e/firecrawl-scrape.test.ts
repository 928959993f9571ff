import type { ScrapeOptions } from '@mendable/firecrawl-js';
import { describe, expect, inject, test } from 'vitest';
import { client, GUIDE, pathsOf, sitemap, talkOnlyTo } from '../support/firecrawl.ts';
import { page, redirect, serve, text } from '../support/site.ts';

const server = inject('serverUrl');
const firecrawl = client(server);
talkOnlyTo(() => server);

describe.concurrent('scrape', () => {
  test.for([
    ['<meta property="article:content_tier" content="locked"><h1>Pier</h1><p>The board met.</p>', 'for subscribers'],
    ['<title>Pier</title><main></main>', 'no text'],
  ])('warns of what %s lacks', async ([html, warning]) => {
    const site = await serve({ '/': html });
    expect((await firecrawl.scrape(site.url)).warning).toContain(warning);
  });

  test('gives the main content as Markdown, and fetches nothing else', async () => {
    const site = await serve({ '/old': redirect('/guide/'), '/guide/': GUIDE });
    const { metadata, ...formats } = await firecrawl.scrape(`${site.url}/old`, { headers: { 'x-team': 'a' } });
    expect(formats).toEqual({
      markdown: `# Knots\n\nStart with the [bowline](${site.url}/guide/bowline).\n\nBuy rope\n\n![A knot](${site.url}/knot.png)`,
    });
    expect(metadata).toMatchObject({
      sourceURL: `${site.url}/old`,
      url: `${site.url}/guide/`,
      statusCode: 200,
      contentType: 'text/html',
      title: 'Knots',
      description: 'How to tie them',
      ogTitle: 'All knots',
      language: 'en',
      favicon: `${site.url}/icon.png`,
    });
    expect(site.log.map(({ path }) => path)).toEqual(['/robots.txt', '/old', '/guide/']);
    expect(site.hits('/old')[0]?.headers['x-team']).toBe('a');
  });

  test('gives each format that is asked for', async () => {
    const site = await serve({ '/': GUIDE });
    const selectors = [{ selector: 'main a', attribute: 'data-level' }];
    const document = await firecrawl.scrape(site.url, {
      formats: ['html', { type: 'rawHtml' }, 'links', 'images', { type: 'attributes', selectors }],
    });
    expect(document).toMatchObject({
      rawHtml: GUIDE,
      links: [`${site.url}/shop`, `${site.url}/bowline`],
      images: [`${site.url}/knot.png`],
      attributes: [{ ...selectors[0], values: ['1'] }],
      metadata: { sourceURL: site.url },
    });
    expect(document.html).toContain(`<a href="${site.url}/bowline"`);
    expect(document.html).not.toMatch(/track|Imprint/);
    expect(document.markdown).toBeUndefined();
  });

  test.for<[ScrapeOptions, RegExp]>([
    [{ onlyMainContent: false }, /^Rope shop.*Shop.*# Knots.*Imprint$/s],
    [{ includeTags: ['h1', 'footer'] }, /^# Knots\n\nImprint$/],
    [{ includeTags: ['main'], excludeTags: ['.lead', 'img'] }, /^# Knots\n\nBuy rope$/],
  ])('keeps what %j leaves', async ([options, expected]) => {
    const site = await serve({ '/': GUIDE });
    expect((await firecrawl.scrape(site.url, options)).markdown).toMatch(expected);
  });

  test('answers for a 404, a noindex page, JSON and a sitemap', async () => {
    const list = sitemap(['http://127.0.0.1/']);
    const site = await serve({
      '/quiet': '<meta name="robots" content="noindex"><p>Quiet',
      '/data': { body: '{"a":1}', headers: { 'content-type': 'application/json' } },
      '/sitemap.xml': list,
    });
    const [missing, quiet, data, xml] = await Promise.all(
      ['/missing', '/quiet', '/data', '/sitemap.xml'].map((path) => firecrawl.scrape(site.url + path)),
    );
    expect(missing).toEqual({
      warning: expect.stringContaining('404'),
      metadata: { sourceURL: `${site.url}/missing`, statusCode: 404, error: 'Not Found' },
    });
    expect(quiet?.markdown).toBe('Quiet');
    expect(data?.markdown).toBe('```json\n{"a":1}\n```');
    expect(xml?.markdown).toContain(list.body);
  });

  test.for([
    ['/private', 403, 'BLOCKED_BY_ROBOTS', /robots\.txt/],
    ['/archive', 500, 'SCRAPE_UNSUPPORTED_FILE_ERROR', /application\/zip is not supported/],
    ['/loop', 500, 'SCRAPE_SITE_ERROR', /redirects/],
    ['/slow', 408, 'SCRAPE_TIMEOUT', /1000 ms/],
  ] as const)('fails for %s with %i', async ([path, status, code, message]) => {
    const site = await serve({
      '/robots.txt': text('User-agent: *\nDisallow: /private'),
      '/archive': { body: 'PK\x03\x04', headers: { 'content-type': 'application/zip' } },
      '/loop': redirect('/loop'),
      '/slow': () => new Promise(() => {}),
    });
    const scraping = firecrawl.scrape(site.url + path, path === '/slow' ? { timeout: 1000 } : {});
    await expect(scraping).rejects.toMatchObject({ status, code, message: expect.stringMatching(message) });
    expect(site.hits('/private')).toEqual([]);
    await site.close();
  });

  test('gives each of many scrapes of one host its own page, politely', async () => {
    const site = await serve(({ path }) => (path === '/robots.txt' ? undefined : `<p>Page ${path.slice(1)}`));
    const numbers = Array.from({ length: 12 }, (_, index) => index);
    const documents = await Promise.all(numbers.map((n) => firecrawl.scrape(`${site.url}/${n}`, { timeout: 120_000 })));
    expect(documents.map(({ markdown }) => markdown)).toEqual(numbers.map((n) => `Page ${n}`));
    expect(site.peak).toBeLessThanOrEqual(4);
  });

  test('makes no crawl', async () => {
    const site = await serve({ '/': GUIDE });
    const [id] = String((await firecrawl.scrape(site.url)).metadata?.scrapeId).split('-');
    expect(id).toMatch(/^[0-9a-f]{20}$/);
    expect((await fetch(`${server}/api/crawls/${id}`)).status).toBe(404);
  });
});

describe.concurrent('what Skein cannot do', () => {
  test.for<[ScrapeOptions, string]>([
    [{ formats: [{ type: 'screenshot', viewport: { width: 9, height: 9 } }] }, 'viewport is not supported'],
    [{ formats: [{ type: 'json', prompt: 'prices' }] }, '"json" is not supported: it needs a language model'],
    [{ formats: ['markdown', { type: 'changeTracking', modes: ['git-diff'] }] }, '"changeTracking" is not supported'],
    [{ actions: [{ type: 'executeJavascript', script: '1' }] }, 'actions[0].type: not supported'],
    [{ waitFor: 60_001 }, 'waitFor: '],
    [{ proxy: 'stealth' }, 'proxy: not supported'],
    [{ location: { country: 'DE' } }, 'location: not supported'],
    [{ removeBase64Images: false }, 'removeBase64Images: not supported'],
    [{ includeTags: ['p >'] }, 'includeTags[0]: "p >" is not a CSS selector'],
  ])('%j is refused by name in a scrape, a batch and a crawl', async ([options, message]) => {
    const site = await serve();
    const refusal = { status: 400, code: 'BAD_REQUEST', message: expect.stringContaining(message) };
    await expect(firecrawl.scrape(site.url, options)).rejects.toMatchObject(refusal);
    await expect(firecrawl.startBatchScrape([site.url], { options })).rejects.toMatchObject(refusal);
    await expect(firecrawl.startCrawl(site.url, { scrapeOptions: options })).rejects.toMatchObject(refusal);
    expect(site.log).toEqual([]);
  });

  test("Firecrawl's defaults pass, and an unknown option is named in a warning", async () => {
    const site = await serve({ '/': GUIDE });
    const defaults = { waitFor: 0, mobile: false, actions: [], proxy: 'auto', parsers: ['pdf'], maxAge: 172_800_000 };
    const more = { skipTlsVerification: true, removeBase64Images: true, blockAds: true, storeInCache: true };
    expect((await firecrawl.scrape(site.url, { ...defaults, ...more })).warning).toBeUndefined();
    expect((await firecrawl.scrape(site.url, { sparkle: 1 } as ScrapeOptions)).warning).toContain('sparkle');
  });

  test.for([[null], [false], [0], [''], [[]], [{}]])('%j turns an option off', async ([off]) => {
    const site = await serve({ '/': GUIDE });
    const body = JSON.stringify({ urls: [site.url], waitFor: off, mobile: off, actions: off, webhook: off });
    const headers = { 'content-type': 'application/json' };
    const answer = await fetch(`${server}/v2/batch/scrape`, { method: 'POST', headers, body });
    expect(await answer.json()).toMatchObject({ success: true });
  });

  test("other routes and broken JSON get Firecrawl's error", async () => {
    await expect(firecrawl.search('knots')).rejects.toMatchObject({
      status: 404,
      message: expect.stringContaining('/v2/search'),
    });
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(`${server}/v2/scrape`, { method: 'POST', headers, body: '{' });
    expect(await response.json()).toMatchObject({ success: false, code: 'BAD_REQUEST_INVALID_JSON' });
  });
});

describe.concurrent('batch scrape', () => {
  test('fetches just the given URLs, and accounts for each', async ({ expect }) => {
    const site = await serve({
      '/robots.txt': text('User-agent: *\nDisallow: /private'),
      '/': page('Home', '/linked'),
      '/b': page('B', '/linked'),
    });
    const urls = [site.url, `${site.url}/b`, `${site.url}/missing`, `${site.url}/private`, 'not a url'];
    const { id, invalidURLs } = await firecrawl.startBatchScrape(urls, { options: { formats: ['links'] } });
    expect(invalidURLs).toEqual(['not a url']);
    const status = () => firecrawl.getBatchScrapeStatus(id);
    await expect.poll(status, { timeout: 60_000 }).toMatchObject({ status: 'completed', completed: 2, total: 2 });
    const { data } = await status();
    expect(data.map(({ metadata }) => metadata?.sourceURL).sort()).toEqual(urls.slice(0, 2));
    expect(data[0]?.links).toEqual([`${site.url}/linked`]);
    expect(await firecrawl.getBatchScrapeErrors(id)).toMatchObject({
      errors: [{ url: urls[2], error: 'http: 404 Not Found' }],
      robotsBlocked: [urls[3]],
    });
    const read = async (path: string) => (await (await fetch(server + path)).json()) as { items: { id: string }[] };
    expect((await read(`/api/crawls/${id}/tasks`)).items).toHaveLength(4);
    expect((await read('/api/crawls?limit=100')).items.map((crawl) => crawl.id)).not.toContain(id);
    await expect(firecrawl.getCrawlStatus(id)).rejects.toMatchObject({ status: 404 });
  });

  test('waits for its end, and repeats under one idempotency key', async () => {
    const site = await serve({ '/': GUIDE });
    const options = { idempotencyKey: site.url, pollInterval: 1 };
    const first = await firecrawl.batchScrape([site.url], options);
    expect(pathsOf(first.data)).toEqual(['/']);
    expect(await firecrawl.batchScrape([site.url], options)).toEqual(first);
    expect(site.hits('/')).toHaveLength(1);
    const other = firecrawl.startBatchScrape([site.url], { ...options, options: { formats: ['html'] } });
    await expect(other).rejects.toMatchObject({ status: 409 });
  });

  test('is cancelled, and refuses a bad URL if told to', async () => {
    const site = await serve({ '/': () => new Promise(() => {}) });
    const { id } = await firecrawl.startBatchScrape([site.url]);
    expect(await firecrawl.cancelBatchScrape(id)).toBe(true);
    expect((await firecrawl.getBatchScrapeStatus(id)).status).toBe('cancelled');
    await expect(firecrawl.startBatchScrape([site.url, 'nope'], { ignoreInvalidURLs: false })).rejects.toThrow(
      'urls[1]: "nope" is not a valid URL',
    );
    await site.close();
  });
});
