import { describe, expect, inject, test } from 'vitest';
import { Api } from '../support/api.ts';
import { page, serve } from '../support/site.ts';

const api = new Api(inject('serverUrl'));
const ATOM = '<feed xmlns="http://www.w3.org/2005/Atom">';
const NOINDEX = { 'x-robots-tag': 'noindex' };
const SENTENCE = 'The harbour council voted on Tuesday to rebuild the northern pier, which storms have closed twice.';
const story = (path: string) => `<h1>Story at ${path}</h1>${`<p>${SENTENCE}</p>`.repeat(6)}`;
const numberIn = (path: string) => Number(/-?\d+$/.exec(path)?.[0] ?? 0);
const xml = (body: string) => ({ body, headers: { 'content-type': 'text/xml' } });
const calendar = (path: string) =>
  `<h1>Calendar</h1><a href="/cal?at=${numberIn(path) - 1}">Previous</a> <a href="/cal?at=${numberIn(path) + 1}">Next</a>`;

describe.concurrent('pages that are read and not stored', () => {
  test.for([
    ['a calendar in news mode', 'news', calendar],
    ['a calendar that says noindex', 'site', (path) => ({ body: calendar(path), headers: NOINDEX })],
  ] as const)('%s is cut, with a reason', async ([, mode, endless]) => {
    const site = await serve({
      '/': page('Home', '/cal', '/council-votes-to-rebuild-the-pier'),
      '/cal': ({ path }) => endless(path),
      '/council-votes-to-rebuild-the-pier': story('pier'),
    });
    const crawl = await api.crawl({ url: site.url, mode });
    expect([crawl.state, crawl.paths.at(-1)]).toEqual(['done', '/council-votes-to-rebuild-the-pier']);
    expect(crawl.tasks.map(({ reason }) => reason)).toContainEqual(expect.stringMatching(/^trap: .*nothing to store/));
    expect(site.log.length).toBeLessThan(200);
  });

  test('in news mode, the archives of months to come are not requested', async () => {
    const year = new Date().getUTCFullYear();
    const [past, future] = [`/${year - 1}/06/`, `/${year + 2}/06/`];
    const site = await serve({ '/': page('Home', past, future), '*': page('Archive') });
    const crawl = await api.crawl({ url: site.url, mode: 'news' });
    expect([site.hits(past).length, site.hits(future).length]).toEqual([1, 0]);
    expect(crawl.task(future).reason).toMatch(/has not come/);
  });

  test('sitemaps that name only each other are cut', async () => {
    const site = await serve();
    site.routes['/map.xml'] = ({ path }) =>
      xml(`<sitemapindex><sitemap><loc>${site.url}/map.xml?${numberIn(path) + 1}</loc></sitemap></sitemapindex>`);
    const crawl = await api.crawl({ url: `${site.url}/map.xml` });
    expect(crawl.tasks.filter(({ state }) => state === 'skipped')).toMatchObject([
      { reason: expect.stringMatching(/^trap/) },
    ]);
  });

  test('a feed whose next page is always the same again is cut', async () => {
    const entry = '<entry><link href="/story"/></entry>';
    const site = await serve({
      '/feed': ({ path }) => xml(`${ATOM}<link rel="next" href="/feed?page=${numberIn(path) + 1}"/>${entry}</feed>`),
      '/story': story('pier'),
    });
    expect(await api.crawl({ url: `${site.url}/feed` })).toMatchObject({ state: 'done', paths: ['/story'] });
  });

  const LISTS = 32;
  const next = (path: string, link: (n: number) => string) =>
    numberIn(path) + 1 < LISTS ? link(numberIn(path) + 1) : '';
  const listing = (path: string) =>
    `<h2><a href="/story-about-the-harbour-${numberIn(path)}">Story ${numberIn(path)} about the harbour</a></h2>` +
    next(path, (n) => `<a rel="next" href="/list?page=${n}">Next</a>`);
  const feed = (path: string) =>
    xml(`${ATOM}${next(path, (n) => `<link rel="next" href="/list?page=${n}"/>`)}
      <entry><link href="/story-about-the-harbour-${numberIn(path)}"/></entry></feed>`);
  test.for([
    ['lists in news mode', 'news', listing],
    ['lists that say noindex', 'site', (path) => ({ body: listing(path), headers: NOINDEX })],
    ['feeds in news mode', 'news', feed],
    ['feeds in site mode', 'site', feed],
  ] as const)('a long series of %s is read to its end, one request at a time', async ([, mode, list]) => {
    const site = await serve({
      '/list': ({ path }) => list(path),
      '/robots.txt': { status: 404 },
      '*': ({ path }) => story(path),
    });
    const crawl = await api.crawl({ url: `${site.url}/list`, mode, concurrency: 1, delayMs: 1 });
    expect(crawl.pages).toBe(LISTS);
  });
});
