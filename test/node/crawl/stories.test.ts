import { describe, expect, test } from 'vitest';
import { FakeCrawl, moved, runCrawl, SITE } from '../../support/fake-crawl.ts';

const NEWS = { mode: 'news', sitemaps: false };
const STORY = '/news/the-old-pier-will-be-mended';
const SENTENCE = 'The harbour board met on a wet morning and agreed to mend the old pier before the storms arrive.';
const SUMMARY =
  '<p>The town has waited nine years for this decision, and the ferries have waited with it all along.</p>';
const DATED = '<meta property="article:published_time" content="2026-03-01T08:00:00Z">';
const prose = (name, count = 5) => Array.from({ length: count }, (_, n) => `<p>${name}.${n} ${SENTENCE}</p>`).join('');
const article = (body, head = '') =>
  `<title>Old pier</title>${DATED}${head}<article><h1>Old pier</h1>${body}</article>`;
const front = (...paths) =>
  '<title>Bay Courier</title>' +
  paths.map((path) => `<h2><a href="${path}">A headline about the old pier</a></h2>`).join('');
const part = (n, count = 3, path = STORY) =>
  article(
    `${SUMMARY}${prose(`Part${n}`)}<p>Page ${n} of ${count} ${n > 1 ? `<a href="${path}">1</a>` : ''} ${n < count ? `<a href="?page=${n + 1}">Next</a>` : ''}</p>`,
  );
const numberOf = (path) => Number(/page=(\d+)/.exec(path)?.[1] ?? 1);
const site =
  (change = (_hit) => undefined, count = 3) =>
  (hit) =>
    change(hit) ?? (hit.path === '/' ? front(STORY) : part(numberOf(hit.path), count));
const second = (answer) => site(({ path }) => (numberOf(path) === 2 ? answer : undefined));
const partsOf = (text) => [...new Set(text.match(/Part\d+/g))];

describe('a story on several pages', () => {
  test('is one article, with each page once and every response kept', async () => {
    const crawl = await runCrawl(NEWS, site());
    const { article: found, note, stored } = crawl.page(STORY);
    expect([crawl.paths, note ?? null]).toEqual([[STORY], null]);
    for (const text of [found.text, found.markdown]) {
      expect(partsOf(text)).toEqual(['Part1', 'Part2', 'Part3']);
      expect(text.match(/nine years|Page \d/g)).toEqual(['nine years']);
    }
    expect(stored.later.map(({ url }) => url)).toEqual([2, 3].map((n) => `${SITE}${STORY}?page=${n}`));
    expect(crawl.log.filter(({ path }) => path.startsWith(STORY))).toHaveLength(3);
  });

  test('does not go on into the next issue of a series', async () => {
    const issue = (n) => `${DATED}<h1>Issue ${n}</h1>${prose(`Part${n}`)}<a href="/weekly-notes/${n + 1}">Later</a>`;
    const pages = { '/weekly-notes/41': issue(41), '/weekly-notes/42': issue(42) };
    const crawl = await runCrawl({ ...NEWS, url: `${SITE}/weekly-notes/41` }, ({ path }) => pages[path]);
    const { article: found, note } = crawl.page('/weekly-notes/41');
    expect([partsOf(found.text), note ?? null]).toEqual([['Part41'], null]);
  });

  test.each([
    [{ delayMs: 4000 }, 4000],
    [{ concurrency: 1 }, 150],
  ])('keeps to %j among other stories', async (options, gapMs) => {
    const paths = [1, 2, 3, 4].map((n) => `${STORY}-${n}00`);
    const crawl = await runCrawl({ ...NEWS, ...options }, ({ path }) => ({
      body:
        path === '/'
          ? front(...paths)
          : part(numberOf(path), 4, path.split('?')[0]).replace('nine', path.split('?')[0].slice(-3)),
      delayMs: 150,
    }));
    const starts = crawl.log.slice(1).map(({ ms }) => ms);
    expect(Math.min(...starts.slice(1).map((ms, at) => ms - starts[at]))).toBeGreaterThanOrEqual(gapMs);
    expect(starts).toHaveLength(17);
    expect(paths.map((path) => partsOf(crawl.page(path).article.text).length)).toEqual([4, 4, 4, 4]);
  });

  test.each([
    ['robots', NEWS, () => ({ body: 'User-agent: *\nDisallow: /*?page=' })],
    ['excluded', { ...NEWS, exclude: ['/**page=*'] }, undefined],
  ])('says that the rest is %s, and does not request it', async (code, options, robots) => {
    const crawl = await runCrawl(options, site(), robots);
    expect(crawl.page(STORY).note).toMatch(new RegExp(`^partial: .*page 2 .*${code}: `));
    expect(crawl.hits(`${STORY}?page=2`)).toEqual([]);
  });

  test.each([
    [{ status: 404 }, /http: 404/],
    [moved('https://other.example/login'), /another origin/],
    [moved(STORY), /leads back/],
    [moved('/'), /another page/],
    ['<p>Nothing more.</p>', /page 3 has no link/],
    ['<h1>Your privacy</h1><p>We and our partners use cookies on your device.</p><button>Accept</button>', /consent/],
  ])('says why it ends early at %j', async (answer, why) => {
    const crawl = await runCrawl(NEWS, second(answer));
    const { article: found, note } = crawl.page(STORY);
    expect([partsOf(found.text), note]).toEqual([['Part1'], expect.stringMatching(/^partial: /)]);
    expect(note).toMatch(why);
    expect(crawl.log.every(({ url }) => url.startsWith(SITE))).toBe(true);
  });

  test.each([{ status: 500 }, 'reset', '<h1>Back soon</h1>'])(
    'is not stored while a page answers %j',
    async (answer) => {
      const crawl = await runCrawl(NEWS, second(answer));
      expect([crawl.paths, JSON.stringify(crawl.why(STORY))]).toEqual([
        [],
        expect.stringContaining('on page 2 of the story'),
      ]);
    },
  );

  test('waits out a 429 on a later page, and is then whole', async () => {
    let refusedAt: number;
    const crawl = await runCrawl(
      NEWS,
      site(({ path, ms }) => {
        if (numberOf(path) !== 3 || refusedAt) return undefined;
        refusedAt = ms;
        return { status: 429, headers: { 'retry-after': '20' } };
      }),
    );
    expect(partsOf(crawl.page(STORY).article.text)).toHaveLength(3);
    expect(crawl.log.find(({ ms }) => ms > refusedAt).ms - refusedAt).toBeGreaterThanOrEqual(20_000);
  });

  test('is whole after a restart between its pages', async () => {
    const crawl = new FakeCrawl({ ...NEWS, delayMs: 1000 }, site());
    await crawl.run(() => crawl.hits(`${STORY}?page=2`).length > 0);
    expect(crawl.paths).toEqual([]);
    crawl.restart();
    await crawl.run();
    expect(partsOf(crawl.page(STORY).article.text)).toHaveLength(3);
  });

  test('is stored under its first page when a later one is found', async () => {
    const crawl = await runCrawl({ ...NEWS, url: `${SITE}${STORY}?page=2`, articlePatterns: ['/news/**'] }, site());
    expect([crawl.paths, partsOf(crawl.page(STORY).article.text).length]).toEqual([[STORY], 3]);
  });

  test('ends at a limit, and says so', async () => {
    expect((await runCrawl(NEWS, site(undefined, 90))).page(STORY).note).toMatch(/page 31 .* limit of 30/);
    expect((await runCrawl({ ...NEWS, maxBytes: 2000 }, site())).page(STORY).note).toMatch(/page 3 .*maxBytes/);
  });

  test('is not followed where only its comments have pages', async () => {
    const paged = ({ path }) => `${article(prose('Part1'))}<nav><a href="?page=${numberOf(path) + 1}">Next</a></nav>`;
    const crawl = await runCrawl(NEWS, (hit) => (hit.path === '/' ? front(STORY) : paged(hit)));
    expect([crawl.page(STORY).note ?? null, crawl.hits(`${STORY}?page=3`)]).toEqual([null, []]);
  });
});

describe('a paywall', () => {
  const paid = (more = {}) =>
    `<script type="application/ld+json">${JSON.stringify({ '@type': 'NewsArticle', isAccessibleForFree: 'False', ...more })}</script>`;
  const PART = paid({ hasPart: { isAccessibleForFree: false, cssSelector: '.rest' } });
  test.each([
    ['JSON-LD', true, article(prose('A', 2), paid())],
    ['a meta tag', true, article(prose('A', 2), '<meta property="article:content_tier" content="locked">')],
    ['microdata', true, article(`${prose('A', 2)}<meta itemprop="isAccessibleForFree" content="False">`)],
    [
      'microdata for a free story',
      false,
      article(`${prose('A', 2)}<meta itemprop="isAccessibleForFree" content="true">`),
    ],
    ['a Dutch offer', true, article(`${prose('A', 3)}<div class="paywall"><p>Lees verder met Premium.</p></div>`)],
    ['an empty paid part', true, article(`${prose('A', 2)}<div class="rest"></div>`, PART)],
    ['an offer', true, article(`${prose('A', 3)}<div class="paywall"><p>Subscribe to read on.</p></div>`)],
    [
      'an offer in an aside of the story',
      true,
      article(`${prose('A', 2)}<aside class="post-upgrade-cta"><h2>This post is for subscribers only</h2></aside>`),
    ],
    [
      'an offer in the site’s sidebar',
      false,
      `<main>${article(prose('A', 2))}<aside class="teaser--paywall"><h2>Become a member</h2></aside></main>`,
    ],
    [
      'an offer with a long paragraph',
      true,
      article(
        `${prose('A', 3)}<div class="paywall"><h2>Subscribe</h2><p>Get all of our stories. ${SENTENCE} ${SENTENCE}</p></div>`,
      ),
    ],
    [
      'a paid part that holds the start and an offer',
      true,
      article(`<div class="rest">${prose('A', 8)}<div class="paywall"><p>Subscribe to read on.</p></div></div>`, PART),
    ],
    ['a paid part that is sent', false, article(`${prose('A', 2)}<div class="rest">${prose('B', 8)}</div>`, PART)],
    ['a long paid story', false, article(prose('A', 40), paid())],
    ['a free story', false, article(prose('A', 2), paid({ isAccessibleForFree: true }))],
    ['a story in an element of that name', false, article(`<div class="paywall">${prose('A')}</div>`)],
  ])('is noted for %s: %s', async (_, isNoted, html) => {
    const crawl = await runCrawl(NEWS, ({ path }) => (path === '/' ? front(STORY) : html));
    expect(crawl.page(STORY).note?.split(':')[0]).toBe(isNoted ? 'paywall' : undefined);
  });
});

test.each([
  ['maintenance', `${DATED}<title>Old pier</title><h1>Back soon</h1><p>Sorry, this site is down for maintenance.</p>`],
  ['consent', moved('/consent?to=story')],
])('a %s page is not stored, whatever the feed and the patterns say', async (code, answer) => {
  const pages = {
    '/feed': { body: `<rss><channel><item><link>${STORY}</link></item></channel></rss>` },
    [STORY]: answer,
    '/consent?to=story': '<h1>Before you go on</h1><p>We and our partners use cookies here.</p><button>Accept</button>',
  };
  const crawl = await runCrawl(
    { ...NEWS, url: `${SITE}/feed`, articlePatterns: ['/news/**'] },
    ({ path }) => pages[path],
  );
  expect([crawl.paths, crawl.view.reasons]).toMatchObject([[], [{ state: 'failed', code }]]);
});

describe('lists', () => {
  const entries = {
    'application/feed+json': `{"version":"https://jsonfeed.org/version/1","items":[{"url":"${STORY}","date_published":"2024-03-14T09:00:00Z"}]}`,
    'application/atom+xml': `<feed><entry><link href="${STORY}"/><updated>2024-03-14T09:00:00Z</updated></entry></feed>`,
    'application/rss+xml': `<rss><item><link>${STORY}</link><pubDate>jeu., 14 mars 2024 10:00:00 +0100</pubDate></item></rss>`,
  };
  test.each(Object.entries(entries))('a feed of the type %s dates its story', async (type, body) => {
    const pages = {
      '/': `<link rel="alternate" type="${type}" href="/all.json">`,
      '/all.json': { body, headers: { 'content-type': type } },
      [STORY]: `<h1>Old pier</h1>${prose('A')}`,
    };
    const crawl = await runCrawl(NEWS, ({ path }) => pages[path]);
    expect(crawl.page(STORY).article.publishedAt).toBe('2024-03-14T09:00:00.000Z');
  });

  test('older posts are followed under a tool’s path, page after page', async () => {
    const list = (n) =>
      front(`${STORY}-${n}00`) + (n < 4 ? `<a href="/search?updated-max=${n + 1}">Ältere Posts</a>` : '');
    const crawl = await runCrawl(NEWS, ({ path }) =>
      path.startsWith(STORY) ? article(prose(path)) : list(Number(path.split('=')[1] ?? 1)),
    );
    expect(crawl.paths).toEqual([1, 2, 3, 4].map((n) => `${STORY}-${n}00`));
  });
});

test.each([
  ['once, if it is linked with another query', `${STORY}?from=front`, 'Old pier', 1],
  ['once, if it is in two sections', '/local/the-old-pier-will-be-mended', 'Old pier', 1],
  ['twice, if the headlines differ', '/news/the-new-pier-will-be-built', 'New pier', 2],
])('a crawl stores the same text %s', async (_, other, headline, count) => {
  const crawl = await runCrawl(NEWS, ({ path }) =>
    path === '/'
      ? front(STORY, other)
      : article(prose('Text')).replaceAll('Old pier', path === other ? headline : '$&'),
  );
  expect([crawl.hits(other).length, crawl.paths.length]).toEqual([1, count]);
});
