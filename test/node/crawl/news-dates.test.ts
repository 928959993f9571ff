// Lists date their links more or less exactly. The newest articles must come first all the same.
import { expect, test } from 'vitest';
import { isBefore } from '../../../src/protocol/since.ts';
import { START } from '../../simulation/fakes/time.ts';
import { runCrawl, SITE } from '../../support/fake-crawl.ts';
import { DAY, HOUR } from '../../support/fake-schedule.ts';
import { prose, sitemap, upTo } from '../../support/fake-sites.ts';

const YESTERDAY = START - (START % DAY) - DAY;
/** Post 1 is the newest. All are of one day. */
const timeOf = (n) => new Date(YESTERDAY + (20 - n) * HOUR).toISOString();
const dayOf = (n) => timeOf(n).slice(0, 10);
const exact = (n) => `<span class="posted-on">Posted <time datetime="${timeOf(n)}">${dayOf(n)}</time></span>`;
const byDay = (n) => `<span class="date">${dayOf(n)}</span>`;
const recentOnly = { mode: 'news', since: '7d', concurrency: 1 };
const FEED = '<link rel="alternate" type="application/rss+xml" href="/feed.xml">';

function blog({ dateline = (_n) => '', hasFeed = true, folder = '' }) {
  const pathOf = (n) => `${folder}/the-ferry-is-back-again-${n}/`;
  const teaser = (n) =>
    `<article><h2><a href="${pathOf(n)}">The ferry is back again, ${n}</a></h2>${dateline(n)}</article>`;
  const item = (n) => `<item><link>${SITE}${pathOf(n)}</link><pubDate>${timeOf(n)}</pubDate></item>`;
  const pages = {
    '/': `${hasFeed ? FEED : ''}${[1, 2, 3].map(teaser).join('')}<a rel="next" href="/page/2/">Older posts</a>`,
    '/page/2/': [4, 5, 6].map(teaser).join(''),
    '/feed.xml': {
      headers: { 'content-type': 'application/rss+xml' },
      body: `<rss><channel>${[1, 2, 3].map(item).join('')}</channel></rss>`,
    },
    '/sitemap.xml': sitemap(
      upTo(6)
        .reverse()
        .map((n) => SITE + pathOf(n)),
    ),
    ...Object.fromEntries(
      upTo(6).map((n) => [pathOf(n), `<article><h1>Ferry ${n}</h1>${prose(`ferry ${n}`, 5)}</article>`]),
    ),
  };
  return ({ path }) => pages[path];
}

const folder = `/${dayOf(1).replaceAll('-', '/')}`;

test.for([
  ['teasers show a day and state a time', { dateline: exact }],
  ['teasers show only a day', { dateline: byDay }],
  ['teasers show only a day, and there is no feed', { dateline: byDay, hasFeed: false }],
  ['only addresses have the day', { folder }],
  ['addresses have the day, and there is no feed', { folder, dateline: exact, hasFeed: false }],
])('maxPages takes the newest where %s', async ([, parts]) => {
  const crawl = await runCrawl({ mode: 'news', maxPages: 4 }, blog(parts));
  expect(crawl.paths.map((path) => path.at(-2))).toEqual(['1', '2', '3', '4']);
});

test.for([
  ['See older posts', '/?before=9000', 6],
  ['Oudere artikelen', '/blog/older-2.html', 6],
  ['More news', '/news/?start=3', 6],
  ['More on ferries', '/tag/ferries/', 3],
])('a link named "%s" to %s gives %i recent articles', async ([label, href, count]) => {
  const site = blog({ dateline: exact, hasFeed: false });
  const own = { '/': site({ path: '/' }).replace(/<a rel="next".*/, `<a href="${href}">${label}</a>`) };
  own[href] = site({ path: '/page/2/' });
  const answer = ({ path }) => own[path] ?? (path.includes('ferry-is') ? site({ path }) : undefined);
  const crawl = await runCrawl({ mode: 'news', since: '7d' }, answer);
  expect(crawl.log.filter(({ path }) => path.includes('ferry-is'))).toHaveLength(count);
});

test('a bare date is not too old while its day still runs in the west', () => {
  const isOld = (hour, sinceAt = YESTERDAY + (hour - 3) * HOUR) =>
    isBefore(YESTERDAY, sinceAt, YESTERDAY + hour * HOUR);
  expect([isOld(29), isOld(37), isOld(29, YESTERDAY + DAY)]).toEqual([false, true, true]);
});

test('a teaser’s date that is too old in both of its readings spares the request, and misplaces no other', async () => {
  const year = new Date(START).getUTCFullYear();
  const days = [`01/02/${year + 1}`, `01/12/${year + 1}`, '03/04/2019'];
  const site = blog({ dateline: (n) => `<span class="date">${days[n - 1] ?? days[2]}</span>`, hasFeed: false });
  const answer = (hit) => (hit.path === '/sitemap.xml' ? undefined : site(hit));
  const { log } = await runCrawl(recentOnly, answer);
  expect(log.flatMap(({ path }) => /again-(\d)/.exec(path)?.[1] ?? [])).toEqual(['1', '2']);
});

const storyOf = (time) => `<meta property="article:published_time" content="${time}"><h1>Pier</h1>${prose(time, 5)}`;

test('an old favourite in a sidebar does not end a dated list', async () => {
  const site = blog({ dateline: exact, hasFeed: false });
  const own = {
    '/': `${site({ path: '/' })}<aside><a href="/our-best-loved-pier-story">Our best loved story of the pier</a></aside>`,
    '/our-best-loved-pier-story': storyOf('2015-01-01T10:00:00Z'),
  };
  const crawl = await runCrawl({ ...recentOnly, sitemaps: false }, (hit) => own[hit.path] ?? site(hit));
  expect(crawl.paths).toHaveLength(6);
});

test('a feed’s date wins over that of an event beside the headline', async () => {
  const site = blog({ dateline: () => '<span class="date">2019-05-01</span>' });
  const crawl = await runCrawl({ ...recentOnly, sitemaps: false }, site);
  expect(crawl.paths).toHaveLength(3);
});

test.for([
  ['/elections/2019/what-became-of-them', 1],
  ['/2019/what-became-of-them', 0],
  ['/blog/2019/what-became-of-them', 0],
  ['/de/2019/what-became-of-them', 0],
])('a sitemap’s recent entry %s is requested %i times', async ([path, count]) => {
  const body = `<urlset><url><loc>${SITE}${path}</loc><lastmod>${timeOf(1)}</lastmod></url></urlset>`;
  const pages = { '/sitemap.xml': { body, headers: { 'content-type': 'text/xml' } }, [path]: storyOf(timeOf(1)) };
  const crawl = await runCrawl({ ...recentOnly, url: `${SITE}/sitemap.xml` }, (hit) => pages[hit.path]);
  expect(crawl.hits(path)).toHaveLength(count);
});

test('a feed’s entry without a date does not overrule an old teaser', async () => {
  const site = blog({ dateline: () => '<span class="date">2019-05-01</span>' });
  const feed = site({ path: '/feed.xml' });
  const undated = { ...feed, body: feed.body.replace(/<pubDate>.*?<\/pubDate>/g, '') };
  const answer = (hit) => (hit.path === '/feed.xml' ? undated : site(hit));
  expect((await runCrawl({ ...recentOnly, sitemaps: false }, answer)).paths).toEqual([]);
});
