import { expect, test } from 'vitest';
import { times } from '../../support/extraction.ts';
import { runCrawl, SITE } from '../../support/fake-crawl.ts';
import { FakeSchedule } from '../../support/fake-schedule.ts';
import { prose } from '../../support/fake-sites.ts';

const NEWS = { mode: 'news', sitemaps: false };
// Headlines this short are taken for the names of sections.
const FRONT = `<title>Notes</title><link rel="alternate" type="application/rss+xml" href="/feed.xml">
  <a href="/snow.html">Snow</a> <a href="/links.html">Links</a> <a href="/walks/">Walks</a>`;
const headlines = (count) =>
  times(count, (n) => `<h2><a href="/gone/${n - 1}">A headline about the old pier, ${n - 1}</a></h2>`);
const PAGES = {
  '/': FRONT,
  '/snow.html':
    '<title>Snow</title><h1>Snow</h1><p>The first snow of the year fell in the night, and it has stayed.</p>',
  '/links.html': `<title>Links</title><h1>Links</h1><p>These are the pages that I most liked to read this week.</p>${headlines(1)}`,
  '/walks/': `<title>Walks</title><h1>Walks</h1>${headlines(9)}`,
};
const feed = (paths, delayMs = 20) => ({
  headers: { 'content-type': 'application/rss+xml' },
  body: `<rss><channel>${paths.map((path) => `<item><link>${SITE}${path}</link></item>`).join('')}</channel></rss>`,
  delayMs,
});

test.for([
  [20, 20],
  [9000, 20],
  [20, 9000],
])('a brief post is stored if its feed takes %i ms and its page %i ms', async ([feedMs, pageMs]) => {
  const crawl = await runCrawl(NEWS, ({ path }) =>
    path === '/feed.xml' ? feed(Object.keys(PAGES), feedMs) : PAGES[path] && { body: PAGES[path], delayMs: pageMs },
  );
  expect(crawl.paths).toEqual(['/links.html', '/snow.html']);
  expect(Object.keys(PAGES).map((path) => crawl.hits(path).length)).toEqual([1, 2, 2, 2]);
});

test('a post that was taken for a list is delivered once a later run finds it in the feed', async () => {
  let listed = [];
  const schedule = new FakeSchedule(NEWS, ({ path, headers }) => {
    if (path === '/feed.xml') return feed(listed);
    return headers['if-none-match'] ? { status: 304 } : PAGES[path] && { body: PAGES[path], headers: { etag: '"1"' } };
  });
  expect((await schedule.run()).lines).toEqual([]);
  listed = ['/links.html'];
  expect((await schedule.run()).lines).toEqual(['new /links.html']);
  expect((await schedule.run()).lines).toEqual([]);
});

test('a post that was too old is delivered once the feed gives it a later date', async () => {
  let [date, entries] = ['2020-01-01T10:00:00Z', ''];
  const schedule = new FakeSchedule(NEWS, ({ path }) => {
    if (path === '/feed.xml') return { ...feed([]), body: `<rss><channel>${entries}</channel></rss>` };
    if (path === '/') return FRONT + headlines(1);
    return `<meta property="article:published_time" content="${date}"><h1>Pier</h1>${prose('the pier', 5)}`;
  });
  expect(await schedule.runs(2)).toEqual([]);
  date = new Date(schedule.now).toISOString();
  entries = `<item><link>${SITE}/gone/0</link><pubDate>${date}</pubDate></item>`;
  expect((await schedule.run()).lines).toEqual(['new /gone/0']);
});

test.for([
  ['a list', '/walks/', '', 1],
  ['a page that is dated in the future and is not stored', '/noindex', '<pubDate>2099-01-01T10:00:00Z</pubDate>', 3],
])('an entry that is %s is not read again in every run', async ([, listed, date, tries]) => {
  const schedule = new FakeSchedule(NEWS, ({ path, headers }) => {
    if (path === '/feed.xml')
      return { ...feed([]), body: `<rss><channel><item><link>${SITE}${listed}</link>${date}</item></channel></rss>` };
    if (path === '/') return FRONT.replace('/walks/', '/');
    if (path === '/noindex') return `<meta name="robots" content="noindex"><h1>Pier</h1>${prose('the pier', 5)}`;
    return headers['if-none-match'] ? { status: 304 } : PAGES[path] && { body: PAGES[path], headers: { etag: '"1"' } };
  });
  const reads = [];
  for (let run = 0; run < 6; run++) {
    await schedule.run();
    reads.push(schedule.log.filter(({ path, headers }) => path === listed && !headers['if-none-match']).length);
  }
  expect(reads).toEqual(Array(6).fill(0).fill(1, 0, tries));
});
