import { describe, expect, inject, type TestContext, test } from 'vitest';
import { Api, type Outcome } from '../support/api.ts';
import {
  HOUR_MS,
  LAYOUT_NAMES,
  type NewsroomOptions,
  type Outlet,
  openNewsroom,
  type Story,
} from '../support/newsroom.ts';
import { type Routes, serve } from '../support/site.ts';

const api = new Api(inject('serverUrl'));
const crawlNews = (options: object) => api.crawl({ mode: 'news', ...options });
const urlsOf = (items: { url: string }[]) => items.map(({ url }) => url).sort();
const DATED_LAYOUTS = LAYOUT_NAMES.filter((name) => name !== 'numeric');

async function newsroom({ onTestFinished }: TestContext, options: NewsroomOptions) {
  const room = await openNewsroom(options);
  onTestFinished(room.close);
  return { room, outlet: room.outlets[0] as Outlet };
}

async function crawlSite({ onTestFinished }: TestContext, routes: Routes, options: object = {}): Promise<Outcome> {
  const site = await serve(routes);
  onTestFinished(site.close);
  return crawlNews({ url: site.url, retries: 0, ...options });
}

const SENTENCE =
  'The harbour council voted on Tuesday to rebuild the northern pier, which storms have closed twice since autumn.';
const story = (title: string, head = '') =>
  `<title>${title}</title>${head}<article><h1>${title}</h1>${[1, 2, 3, 4, 5, 6].map((n) => `<p>${SENTENCE} (${title}, ${n})</p>`).join('')}</article>`;
const list = (...hrefs: string[]) =>
  hrefs.map((href, n) => `<h2><a href="${href}">Headline ${n} about the harbour and its ferries</a></h2>`).join('');
const canonical = (href: string) => `<link rel="canonical" href="${href}">`;
const dated = (time: number) => `<meta property="article:published_time" content="${new Date(time).toISOString()}">`;

describe.concurrent('a news crawl', () => {
  test.for(LAYOUT_NAMES)('stores every article of the %s layout, and nothing else', async (layout, context) => {
    const { room, outlet } = await newsroom(context, { layouts: [layout], stories: 12, oldStories: 3 });
    const crawl = await crawlNews({ url: outlet.url });
    expect(urlsOf(crawl.records)).toEqual(urlsOf(outlet.stories));
    for (const record of crawl.records) {
      const { title, author, publishedAt, paragraphs } = outlet.stories.find(({ url }) => url === record.url) as Story;
      const facts = outlet.isDated
        ? { author, publishedAt: new Date(publishedAt).toISOString() }
        : { author: null, publishedAt: null };
      expect(record).toMatchObject({
        article: { title, ...facts, text: expect.stringContaining(paragraphs[2] as string) },
      });
    }
    expect(crawl.tasks.filter(({ url, type }) => room.kindOf(url) === 'list' && type !== 'list')).toEqual([]);
    expect(room.requests().filter(({ kind }) => kind === 'other')).toEqual([]);
  });

  test('changes a task’s type when the page proves the guess wrong', async (context) => {
    const crawl = await crawlSite(context, {
      '/': `<a href="/brief">Brief</a>${list('/the-harbour-and-its-ferries', '/how-we-use-your-data')}`,
      '/brief': story('Pier vote'),
      '/the-harbour-and-its-ferries': list('/ferry-strike-ends-at-last', '/brief'),
      '/ferry-strike-ends-at-last': story('Ferry strike ends'),
      '/how-we-use-your-data': story('Privacy policy'),
    });
    expect(crawl.paths).toEqual(['/brief', '/ferry-strike-ends-at-last']);
    expect([crawl.task('/brief').type, crawl.task('/the-harbour-and-its-ferries').type]).toEqual(['page', 'list']);
    expect(crawl.task('/how-we-use-your-data')).toMatchObject({
      state: 'skipped',
      reason: expect.stringContaining('not-article'),
    });
  });

  test('finds stories behind a page of bare links, and on further pages of short headlines', async (context) => {
    const short = (n: number) =>
      `<h2><a href="/n/${n}">Pier ${n}</a></h2><a rel="next" href="/sail?page=${n + 1}">Older</a>`;
    const crawl = await crawlSite(context, {
      '/': '<a href="/sport">Sport</a>',
      '/sport': '<h1>Sport</h1><a href="/sail">Sailing</a>',
      '/sail': short(1),
      '/sail?page=2': short(2),
      '/n/1': story('Pier 1'),
      '/n/2': story('Pier 2'),
    });
    expect(crawl.paths).toEqual(['/n/1', '/n/2']);
  });

  test('keeps a bare brief that a list gives a headline, but no error page', async (context) => {
    const brief = (title: string) => `<title>${title}</title><h1>${title}</h1><p>${SENTENCE} ${SENTENCE}</p>`;
    const crawl = await crawlSite(context, {
      '/': `${list('/b/77', '/2026/03/01/withdrawn')}<a href="/hours">Hours</a>`,
      '/b/77': brief('Pier vote'),
      '/hours': brief('Opening hours'),
      '/2026/03/01/withdrawn': brief('Page not found'),
    });
    expect(crawl.paths).toEqual(['/b/77']);
  });

  test('follows the user’s patterns over its own guess', async (context) => {
    const routes = {
      '/': `${list('/digest/all-of-the-week')}<a href="/notice/about">About</a>`,
      '/digest/all-of-the-week': `${story('The week')}<a href="/pier-vote-is-won">More</a>`,
      '/pier-vote-is-won': story('Pier vote'),
      '/notice/about': '<h1>Closed today</h1>',
    };
    expect((await crawlSite(context, routes)).paths).toEqual(['/digest/all-of-the-week']);
    const crawl = await crawlSite(context, routes, { listPatterns: ['/digest/**'], articlePatterns: ['/notice/**'] });
    expect(crawl.paths).toEqual(['/notice/about', '/pier-vote-is-won']);
  });
});

describe.concurrent('under maxPages', () => {
  test.for(LAYOUT_NAMES)(
    'the %s layout gives its latest articles, and its archive is left alone',
    async (layout, context) => {
      const { room, outlet } = await newsroom(context, { layouts: [layout], stories: 20, oldStories: 400 });
      const crawl = await crawlNews({ url: outlet.url, maxPages: 13 });
      expect(urlsOf(crawl.records)).toEqual(urlsOf(outlet.stories.slice(0, 13)));
      expect(room.requests().filter(({ kind }) => kind === 'list').length).toBeLessThanOrEqual(14);
    },
  );

  test('several hosts give the latest of them all', async (context) => {
    const { room } = await newsroom(context, { layouts: DATED_LAYOUTS, stories: 8, oldStories: 100 });
    const crawl = await crawlNews({ urls: room.urls, maxPages: 20 });
    expect(urlsOf(crawl.records)).toEqual(urlsOf(room.stories().slice(0, 20)));
  });

  test('a quiet host does not take the places of a busy one', async (context) => {
    const busy = await newsroom(context, { layouts: ['sections'], stories: 20 });
    const quiet = await newsroom(context, { layouts: ['feed', 'blog'], stories: 0, oldStories: 20 });
    const crawl = await crawlNews({ urls: [...quiet.room.urls, busy.outlet.url], maxPages: 14 });
    expect(urlsOf(crawl.records)).toEqual(urlsOf(busy.outlet.stories.slice(0, 14)));
  });
});

describe.concurrent('since', () => {
  test.for(DATED_LAYOUTS)('leaves the old articles of the %s layout unfetched', async (layout, context) => {
    const { room, outlet } = await newsroom(context, { layouts: [layout], stories: 7, oldStories: 200 });
    const crawl = await crawlNews({ url: outlet.url, since: '48h' });
    const recent = urlsOf(outlet.stories.slice(0, 7));
    expect(urlsOf(crawl.records)).toEqual(recent);
    expect(urlsOf(room.requests().filter(({ kind, url }) => kind === 'article' && !recent.includes(url)))).toEqual([]);
    expect(room.requests().length).toBeLessThan(60);
  });

  test('stops on pages of undated headlines once their articles prove old', async (context) => {
    const routes: Routes = {};
    for (let page = 1; page <= 60; page++) {
      const ids = [0, 1, 2].map((n) => page * 3 + n - 3);
      routes[page === 1 ? '/' : `/page/${page}`] =
        `${list(...ids.map((id) => `/story?id=${id}`))}<a rel="next" href="/page/${page + 1}">Older</a>`;
      for (const id of ids)
        routes[`/story?id=${id}`] = story(`Story ${id}`, dated(Date.now() - (id * 10 + 5) * HOUR_MS));
    }
    const crawl = await crawlSite(context, routes, { since: '48h' });
    expect(crawl.paths).toEqual([0, 1, 2, 3, 4].map((id) => `/story?id=${id}`));
    expect(crawl.task('/story?id=5').reason).toContain('since');
    expect(crawl.tasks.filter(({ type, state }) => type === 'list' && state === 'done').length).toBeLessThanOrEqual(4);
  });

  test('keeps articles whose age is not known', async (context) => {
    const { outlet } = await newsroom(context, { layouts: ['numeric'], stories: 8 });
    expect(urlsOf((await crawlNews({ url: outlet.url, since: '48h' })).records)).toEqual(urlsOf(outlet.stories));
  });
});

describe.concurrent('one article under several addresses', () => {
  const PIER = '/pier-vote-is-won';
  const titlesOf = ({ records }: Outcome) => records.map(({ title }) => title).sort();

  test('is stored under its canonical address, though only its copies are listed', async (context) => {
    const copy = story('Pier vote', canonical(PIER));
    const crawl = await crawlSite(context, {
      '/': list(`${PIER}/amp`, `${PIER}?print=1`, '/s/10001'),
      [PIER]: copy,
      [`${PIER}/amp`]: copy,
      '/s/10001': copy,
    });
    expect(crawl.paths).toEqual([PIER]);
  });

  test.for([
    ['missing', '/gone-for-good-and-all'],
    ['the front page', '/'],
    ['a section', '/world'],
    ['on a host that is out of scope', 'https://staging.invalid/pier-vote-is-won'],
    ['no address', 'http://'],
  ])('is stored once when the canonical link is %s', async ([, href], context) => {
    const copy = story('Pier vote', canonical(href as string));
    const crawl = await crawlSite(context, {
      '/': list(PIER, `${PIER}/amp`, `${PIER}?print=1`),
      '/world': list(PIER),
      [PIER]: copy,
      [`${PIER}/amp`]: copy,
    });
    expect(titlesOf(crawl)).toEqual(['Pier vote']);
  });

  test('is stored once when its AMP copy and print view have no canonical link', async (context) => {
    const copy = story('Pier vote');
    const crawl = await crawlSite(context, {
      '/': list(`${PIER}/amp`, PIER, `${PIER}?print=1`),
      [PIER]: copy,
      [`${PIER}/amp`]: copy,
    });
    expect(titlesOf(crawl)).toEqual(['Pier vote']);
  });

  test('is stored once at a short address, where a like address with another story is no copy', async (context) => {
    const copy = story('Pier vote');
    const routes = {
      '/n/2/amp': copy,
      '/print/n/2': copy,
      '/n/2': copy,
      '/n/3': story('Ferry'),
      '/n/3/amp': story('Amps'),
    };
    const crawl = await crawlSite(context, { '/': list(...Object.keys(routes)), ...routes });
    expect(crawl.paths).toEqual(['/n/2', '/n/3', '/n/3/amp']);
  });

  test('is stored once when two copies name each other', async (context) => {
    const crawl = await crawlSite(context, {
      '/': list(PIER, '/s/10001'),
      [PIER]: story('Pier vote', canonical('/s/10001')),
      '/s/10001': story('Pier vote', canonical(PIER)),
    });
    expect(titlesOf(crawl)).toEqual(['Pier vote']);
  });

  test.for(['/', PIER, '/gone-for-good-and-all', 'https://staging.invalid/story'])(
    'different articles that all name %s are all stored',
    async (href, context) => {
      const titles = {
        [PIER]: 'Pier vote',
        '/ferry-strike-ends-at-last': 'Ferry strike ends',
        '/old-lighthouse-is-sold': 'Lighthouse sold',
      };
      const stories = Object.entries(titles).map(([path, title]) => [path, story(title, canonical(href))]);
      const crawl = await crawlSite(context, { '/': list(...Object.keys(titles)), ...Object.fromEntries(stories) });
      expect(crawl.paths).toEqual(Object.keys(titles).sort());
    },
  );
});
