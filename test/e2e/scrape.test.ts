import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, inject, test } from 'vitest';
import { Client } from '../../src/node/index.ts';
import { start, TODAY } from '../compatibility/support/skein.ts';
import { Api, parseLines, until } from '../support/api.ts';
import { page, redirect, serve, text } from '../support/site.ts';

const api = new Api(inject('serverUrl'));
const client = new Client(api.url);
const cwd = mkdtempSync(join(tmpdir(), 'skein-scrape-'));
afterAll(() => rmSync(cwd, { recursive: true, force: true }));

const PROSE = 'The harbour board met on Monday, and agreed to repair the old pier before the winter storms. ';
const STORY = `<title>Pier repairs</title><nav><a href="/">Home</a></nav>
  <article><h1>Pier repairs</h1><p>${PROSE.repeat(6)}</p><p class="cost">It costs <b>£40,000</b>.</p></article>`;

async function skein(...args: string[]) {
  const command = start(TODAY, args, { cwd });
  return { code: await command.exited, stdout: command.stdout, stderr: command.stderr };
}

describe.concurrent('POST /api/scrape', () => {
  test("gives the record that a crawl gives, and fetches only robots.txt and the page's redirects", async () => {
    const site = await serve({ '/old': redirect('/story'), '/story': STORY });
    const options = { select: { cost: '.cost b' }, headers: { 'x-team': 'harbour' } };
    const scraped = await client.scrape(`${site.url}/old`, options);
    expect(site.log.map(({ path, headers }) => `${path} ${headers['x-team']}`)).toEqual(
      ['/robots.txt', '/old', '/story'].map((path) => `${path} harbour`),
    );
    expect(scraped).toMatchObject({ fields: { cost: '£40,000' }, article: { title: 'Pier repairs' } });
    const [crawled] = (await api.crawl({ url: `${site.url}/old`, follow: 'none', extract: true, ...options })).records;
    expect(scraped).toEqual({ ...crawled, runner: 'scrape', fetchedAt: expect.any(String) });
  });

  test('adds the body and the links, and gives a page that says noindex', async () => {
    const body = `<meta name="robots" content="noindex, nofollow">${STORY}`;
    const site = await serve({ '/story': body });
    const scraped = await client.scrape(`${site.url}/story`, { html: true, links: true, extract: false });
    expect(scraped).toMatchObject({ html: body, links: [`${site.url}/`] });
    expect(scraped.article).toBeUndefined();
  });

  test.for([
    ['/private', 403, 'robots', /forbidden by/],
    ['/to-private', 403, 'robots', /forbidden by/],
    ['/missing', 502, 'http', /404/],
    ['/loop', 502, 'redirect', /loop/],
    ['/picture', 422, 'content-type', /image\/png/],
    ['/large', 422, 'maxBytes', /5000 bytes/],
    ['/slow', 504, 'timeout', /in 1500 ms/],
  ] as const)('answers %s with %i', async ([path, status, code, message]) => {
    const site = await serve({
      '/robots.txt': text('User-agent: *\nDisallow: /private'),
      '/to-private': redirect('/private'),
      '/loop': redirect('/loop'),
      '/picture': { body: 'x', headers: { 'content-type': 'image/png' } },
      '/large': 'x'.repeat(5001),
      '/slow': () => new Promise(() => {}),
    });
    const scraping = client.scrape(site.url + path, { maxBytes: 5000, timeoutMs: path === '/slow' ? 1500 : 60_000 });
    await expect(scraping).rejects.toMatchObject({ status, code, message: expect.stringMatching(message) });
    expect(site.hits('/private')).toEqual([]);
    await site.close();
  });

  test("obeys another site's robots.txt after a redirect, and sends it no header", async () => {
    const other = await serve({ '/robots.txt': text('User-agent: *\nDisallow: /closed'), '/open': STORY });
    const site = await serve(({ path }) => (path === '/robots.txt' ? undefined : redirect(other.url + path)));
    const headers = { authorization: 'Bearer tide-tables' };
    expect((await client.scrape(`${site.url}/open`, { headers })).url).toBe(`${other.url}/open`);
    await expect(client.scrape(`${site.url}/closed`, { headers })).rejects.toMatchObject({ code: 'robots' });
    expect(other.log.map(({ path }) => path)).toEqual(['/robots.txt', '/open', '/robots.txt']);
    expect(other.log.filter((hit) => hit.headers.authorization)).toEqual([]);
  });

  test('keeps a Crawl-delay between scrapes, and does not wait for it after robots.txt', async () => {
    const site = await serve({ '/robots.txt': text('User-agent: *\nCrawl-delay: 100'), '*': STORY });
    await client.scrape(`${site.url}/a`);
    await expect(client.scrape(`${site.url}/b`)).rejects.toThrow(/cannot be asked in time, because of the delay/);
    expect(site.hits('/b')).toEqual([]);
  });

  test('a Retry-After pauses later scrapes', async () => {
    const site = await serve({ '/busy': { status: 429, headers: { 'retry-after': '600' } } });
    await expect(client.scrape(`${site.url}/busy`)).rejects.toThrow('http: 429');
    await expect(client.scrape(`${site.url}/other`)).rejects.toThrow('Retry-After');
    expect(site.log.map(({ path }) => path)).toEqual(['/robots.txt', '/busy']);
  });

  test("waits for a permit while a crawl holds the host's only one", async () => {
    const gate = Promise.withResolvers<string>();
    const site = await serve({ '/held': () => gate.promise, '/story': STORY });
    await api.start({ url: `${site.url}/held`, concurrency: 1 });
    await until('the crawl to hold the permit', () => site.hits('/held').length > 0);
    await expect(client.scrape(`${site.url}/story`, { timeoutMs: 500 })).rejects.toThrow('other crawls');
    const scraping = client.scrape(`${site.url}/story`);
    gate.resolve(page('Held'));
    expect((await scraping).title).toBe('Pier repairs');
    expect(site.peak).toBe(1);
  });
});

describe.concurrent('skein scrape', () => {
  test.for([[[]], [['--server', api.url]]])('prints Markdown, or says why not, with %j', async ([server]) => {
    const site = await serve({ '/story': STORY.replace('<p class="cost">It ', '<pre># sums</pre><p>It \x1b[2J') });
    const { code, stdout, stderr } = await skein('scrape', `${site.url}/story`, ...server);
    expect([code, stderr]).toEqual([0, '']);
    expect(stdout).toMatch(/^# Pier repairs\n\nThe harbour board.*costs \*\*£40,000\*\*\.\n$/s);
    expect(stdout).not.toContain('\x1b');
    expect(await skein('scrape', `${site.url}/missing`, ...server)).toEqual({
      code: 1,
      stdout: '',
      stderr: `skein: cannot read ${site.url}/missing: http: 404 Not Found\n`,
    });
  });

  test('prints a record, fields or links, and writes a file', async () => {
    const site = await serve({ '/story': STORY, '/empty': '<title>Empty</title>' });
    const url = `${site.url}/story`;
    const json = await skein('scrape', url, '--json', '--links', '--header', 'X-Team: harbour');
    expect(parseLines(json.stdout)).toMatchObject([
      { url, links: [`${site.url}/`], article: { title: 'Pier repairs' } },
    ]);
    expect(site.hits('/story')[0].headers['x-team']).toBe('harbour');
    expect((await skein('scrape', url, '--select', '{"cost": ".cost b"}')).stdout).toBe('{"cost":"£40,000"}\n');
    expect((await skein('scrape', url, '--html', '--out', 'story.html')).stdout).toBe('');
    expect(readFileSync(join(cwd, 'story.html'), 'utf8')).toBe(`${STORY}\n`);
    expect(await skein('scrape', `${site.url}/empty`)).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(/no content/),
    });
    expect(await skein('scrape', url, '--max-bytes', '0')).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/--max-bytes: must be/),
    });
  });
});

test.for([
  [['--out', 'default.jsonl'], true],
  [['--out', 'plain.jsonl', '--no-extract'], false],
  [['--out', 'archive.warc.gz'], false],
] as const)('skein crawl %j extracts: %s', { concurrent: true }, async ([flags, extract]) => {
  const site = await serve({ '/': STORY });
  const { stdout } = await skein('crawl', site.url, ...flags, '--json', '--server', api.url);
  expect(JSON.parse(stdout).options.extract).toBe(extract);
  if (flags[1].endsWith('.jsonl')) expect(readFileSync(join(cwd, flags[1]), 'utf8').includes(PROSE)).toBe(extract);
});
