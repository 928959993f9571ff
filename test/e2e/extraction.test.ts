import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { Api, parseLines, pathOf, until } from '../support/api.ts';
import { redirect, serve, text } from '../support/site.ts';
import { readWarc } from '../support/warc.ts';
import { wranglerDev } from '../support/wrangler-dev.ts';

const BIN = join(import.meta.dirname, '../../bin/skein.js');
const api = new Api(inject('serverUrl'));
const PROSE = 'The ferry company said on Monday that crossings, already slow, would stop until the dredging is done.';

const story = (name, ...hrefs) => `<html lang="en"><title>${name}</title><meta property="og:type" content="article">
  <meta property="article:published_time" content="2026-03-01T08:00:00Z"><nav>${hrefs.map((href) => `<a href="${href}">More</a>`).join('')}</nav>
  <article><h1>${name}</h1>${`<p>${PROSE} ${PROSE}</p>`.repeat(4)}<p class="plug">Buy the book of ${name}.</p></article>`;

function skein(args, cwd = undefined) {
  return new Promise((resolve) => {
    execFile(process.execPath, [BIN, ...args], { cwd }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

async function folder(onTestFinished) {
  const path = await mkdtemp(join(tmpdir(), 'skein-extract-'));
  onTestFinished(() => rm(path, { recursive: true, force: true, maxRetries: 5 }));
  return path;
}

const extracted = (client, id) =>
  until('the extraction to end', async () => {
    const crawl = await client.read(id);
    return crawl.extraction.state === 'done' && crawl;
  });

async function extract(id, orders) {
  expect(await api.status('POST', `/crawls/${id}/extract`, orders)).toBe(202);
  const crawl = await extracted(api, id);
  const records = parseLines(await api.text(`/crawls/${id}/export.jsonl`));
  return { crawl, at: Object.fromEntries(records.map((record) => [pathOf(record.url), record])) };
}

test.concurrent('extraction is corrected for one seed, and added to, with no request to the site', async () => {
  const site = await serve({
    '/a': redirect('/a/'),
    '/a/': story('A', '/one'),
    '/one': story('One', '/deep'),
    '/deep': story('Deep'),
    '/b': story('B', '/two'),
    '/two': story('Two'),
  });
  const { id } = await api.crawl({ urls: [`${site.url}/a`, `${site.url}/b`], extract: { content: '.gone' } });
  const requests = site.log.length;

  const corrected = await extract(id, { urls: [{ url: `${site.url}/a`, extract: { content: '.plug' } }] });
  expect(corrected.crawl.extraction).toMatchObject({ seen: 5, extracted: 3, problems: 0 });
  expect(corrected.crawl.reasons).toMatchObject([{ code: 'extraction', count: 2 }]);
  expect(corrected.at['/a/'].article.text).toBe('Buy the book of A.');
  expect(corrected.at['/deep'].article).toMatchObject({
    text: 'Buy the book of Deep.',
    publishedAt: '2026-03-01T08:00:00.000Z',
  });
  expect([corrected.at['/deep'].note, corrected.at['/two'].note]).toEqual([
    undefined,
    expect.stringContaining('matches nothing'),
  ]);
  expect(corrected.at['/two'].article.text).toContain(PROSE);

  const added = await extract(id, { select: { name: 'h1' } });
  expect(added.at['/deep']).toEqual({ ...corrected.at['/deep'], fields: { name: 'Deep' } });
  expect(added.at['/two'].note).toBe(corrected.at['/two'].note);
  expect(await api.text(`/crawls/${id}/export.csv`)).toMatch(/^.*,fields\.name/);
  expect((await extract(id, {})).at['/deep'].article.text).toContain(PROSE);
  expect((await extract(id, { extract: false })).at['/deep']).not.toHaveProperty('article');
  expect(site.log).toHaveLength(requests);
});

test.concurrent('orders that do not fit are refused, with the cause', async () => {
  const site = await serve({ '/': story('A', '/one'), '/one': story('One') });
  const { id } = await api.crawl({ url: site.url });
  const waiting = await api.start({ urls: [{ url: site.url, availableAt: '2999-01-01T00:00:00Z' }] });
  const refusal = async (crawl, orders) => {
    const response = await api.request('POST', `/crawls/${crawl}/extract`, orders);
    return `${response.status} ${(await response.json()).error.message}`;
  };
  expect(await refusal(id, {})).toMatch(/^400 give extract or select/);
  expect(await refusal(id, { extract: { content: 'a[' } })).toMatch(/^400 extract.content: /);
  expect(await refusal(id, { urls: [{ url: `${site.url}/one`, extract: true }] })).toMatch(/^400 .* is not a seed/);
  expect(await refusal(waiting, { extract: true })).toMatch(/^409 cannot extract anew/);
  expect(await refusal('0'.repeat(20), { extract: true })).toMatch(/^404 /);
  await api.post(`/crawls/${waiting}/cancel`);
});

test.concurrent('a story on several pages is whole when extracted again, and in the WARC export', async () => {
  const prose = (word) =>
    `<p>${word} of the story tells how the harbour board met and agreed to mend the old pier.</p>`.repeat(8);
  const site = await serve({
    '/old-pier-is-mended': `<h1>Pier</h1>${prose('The start')}<a href="?page=2">Next page</a>`,
    '/old-pier-is-mended?page=2': `<h1>Pier</h1>${prose('The end')}<p class="plug">Buy our boats, which are the best in the bay.</p>`,
  });
  const { id } = await api.crawl({ url: `${site.url}/old-pier-is-mended`, mode: 'news', sitemaps: false });
  const { at } = await extract(id, { extract: { remove: '.plug' } });
  expect(at['/old-pier-is-mended'].article.text).toMatch(/^The start.*The end[^B]*$/s);
  expect(await readWarc(await api.request('GET', `/crawls/${id}/export.warc.gz`))).toHaveLength(2);
  await site.close();
});

test.concurrent('an extraction goes on by itself after a SIGKILL', async ({ onTestFinished }) => {
  const paths = Array.from({ length: 300 }, (_, index) => `/p${index}`);
  const site = await serve(({ path }) => (path === '/' ? story('/', ...paths) : story(path)));
  const dataDir = await folder(onTestFinished);
  let server = await wranglerDev(dataDir);
  onTestFinished(() => server.kill());
  const before = new Api(server.url);
  const id = await before.start({ url: site.url, concurrency: 12 });
  await before.ended(id);
  await before.post(`/crawls/${id}/extract`, { extract: { remove: '.plug' }, select: { name: 'h1' } });
  await until('a first step', async () => (await before.read(id)).extraction.seen > 0);
  await server.kill();

  server = await wranglerDev(dataDir);
  const after = new Api(server.url);
  expect((await extracted(after, id)).extraction).toMatchObject({ seen: 301, extracted: 301, problems: 0 });
  const records = await after.list(`/crawls/${id}/pages`);
  expect(records.map(({ fields }) => fields.name)).toEqual(records.map(({ url }) => pathOf(url)));
  expect(records.filter(({ article }) => article.text.includes('Buy'))).toEqual([]);
});

test.concurrent('skein extract corrects a crawl that was kept', async ({ onTestFinished }) => {
  const site = await serve({ '/': story('A') });
  const cwd = await folder(onTestFinished);
  const { stderr } = await skein(['crawl', site.url, '--keep', '--out', 'a.jsonl'], cwd);
  const id = /know it as (\w+)/.exec(stderr)[1];
  await site.close();
  const run = await skein(['extract', id, '--content', '.plug', '--out', 'b.jsonl'], cwd);
  expect(run).toMatchObject({ code: 0, stdout: expect.stringContaining('Extracted 1 of 1 page anew.') });
  expect(JSON.parse(await readFile(join(cwd, 'b.jsonl'), 'utf8')).article.text).toBe('Buy the book of A.');
});

test.concurrent('skein extract works on a server', async () => {
  const site = await serve({ '/': story('A') });
  const { id } = await api.crawl({ url: site.url });
  const run = await skein(['extract', id, '--server', api.url, '--seed', site.url, '--select', '{"name": "h1"}']);
  expect(run.code).toBe(0);
  expect(await api.list(`/crawls/${id}/pages`)).toMatchObject([{ fields: { name: 'A' } }]);
});

test.concurrent('skein inspect shows one page, under robots.txt', async () => {
  const site = await serve({
    '/robots.txt': text('User-agent: *\nDisallow: /private'),
    '/story': story('Ferries \u001b[2Jstop', '/2026/03/02/pier-vote', '/private', 'http://elsewhere.example/'),
  });
  const flags = ['--remove', '.plug', '--select', '{"plug": ".plug"}'];
  const { stdout } = await skein(['inspect', `${site.url}/story`, ...flags]);
  for (const part of [
    'Classed as  article: ',
    '2026-03-01T08:00',
    PROSE,
    'plug: "Buy',
    '/pier-vote',
    'robots.txt: 1',
  ]) {
    expect(stdout).toContain(part);
  }
  expect(stdout).not.toContain('\u001b');
  const { article, links } = JSON.parse((await skein(['inspect', `${site.url}/story`, '--json', ...flags])).stdout);
  expect(article.text).not.toContain('Buy');
  expect(links.map(({ refusal }) => refusal)).toEqual([null, 'robots.txt', 'another host']);

  expect(await skein(['inspect', `${site.url}/private`])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('forbidden by'),
  });
  expect(await skein(['inspect', site.url, '--content', 'a['])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--content: '),
  });
  expect([...new Set(site.log.map(({ path }) => path))]).toEqual(['/robots.txt', '/story']);
});

const PAID = story('Paid').replace('<nav>', '<meta property="article:content_tier" content="locked"><nav>');

test.concurrent('a paywall is noted by every way to the text of a page that was stored without it', async () => {
  const site = await serve({ '/': PAID, '/tides.txt': text('High water is at noon.') });
  const { id, records } = await api.crawl({ urls: [site.url, `${site.url}/tides.txt`] });
  const page = records.find(({ url }) => pathOf(url) === '/');
  expect((await api.get(`/crawls/${id}/pages/${page.id}/content`)).problem).toContain('for subscribers');
  const whole = await api.text(`/crawls/${id}/llms-full.txt`);
  expect(whole).toContain('Note: paywall: ');
  expect(whole).toContain('\nHigh water is at noon.');
  expect(await api.text(`/crawls/${id}/llms.txt`)).toMatch(/^- \[Paid\].* \(Note: paywall: .*\)$/m);
  const found = await skein(['search', id, 'Paid', '--server', inject('serverUrl')]);
  expect(found.stdout).toContain('\n  Note: paywall: ');

  const missed = await extract(id, { extract: { content: '.nope' } });
  expect(missed.at['/'].note).toMatch(/^paywall: .*; extraction: .* matches nothing/);
  expect(missed.crawl.extraction.problems).toBe(1);
  expect((await extract(id, { select: { name: 'h1' } })).at['/'].note).toBe(missed.at['/'].note);
  const { stdout } = await skein(['extract', id, '--server', inject('serverUrl'), '--extract', '--out', '-']);
  expect(parseLines(stdout).flatMap(({ note }) => note ?? [])).toEqual([expect.stringMatching(/^paywall: [^;]*$/)]);
});

test.concurrent('a note on the links hides none on the extraction', async () => {
  const site = await serve({
    '/': `<h1>Index</h1>${Array.from({ length: 50_010 }, (_, n) => `<a href="/${n}">${n}</a>`)}`,
  });
  const { note } = await api.post('/scrape', { url: site.url, extract: { content: '.nope' } });
  expect(note).toMatch(/^cut-short: .*; extraction: .* matches nothing/);
});

test.concurrent('a schedule’s pages are exported to standard output', async () => {
  const site = await serve({ '/': story('A') });
  const { id } = await api.post('/schedules', { cron: '@yearly', crawl: { url: site.url, extract: true } });
  await api.ended((await api.post(`/schedules/${id}/run`, {})).id);
  const { stdout } = await skein(['schedule', 'export', id, '--server', inject('serverUrl'), '--out', '-']);
  expect(parseLines(stdout)).toMatchObject([{ article: { title: 'A' } }]);
});

test.concurrent('a new extraction replaces the problems of its own parts, and keeps the others', async () => {
  const site = await serve({ '/': `${story('A')}<script type="application/ld+json">{</script>` });
  const { id, records } = await api.crawl({ url: site.url, jsonLd: true, extract: { content: '.nope' } });
  expect(records[0].note).toMatch(/^extraction: jsonLd: .*; .* matches nothing/);
  expect((await extract(id, { extract: { content: '.nope' } })).at['/'].note).toBe(records[0].note);
  expect((await extract(id, { jsonLd: false })).at['/'].note).toMatch(/^extraction: extract.content [^;]*$/);
});
