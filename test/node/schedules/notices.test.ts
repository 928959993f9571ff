// Notices in no known wording and half-made pages, which stand in for the real ones.
import { expect, test } from 'vitest';
import { runCrawl, SITE } from '../../support/fake-crawl.ts';
import { BACK_SOON, fakeManual, fakePaper, PHP_ERROR, prose, upTo } from '../../support/fake-sites.ts';

const undated = (title: string, text: string) =>
  `<!doctype html><title>${title} | The Harbour Post</title><meta property="og:type" content="article">
  <main><h1>${title}</h1><p>${text}</p></main>`;

const NOTICE = undated(
  'Not offered in your country',
  `Rules on the protection of data keep us from showing our pages to readers in your part of the world. We are looking
  for a way to offer you all of our services, and we hope to have one before long. Our office is glad to answer any
  question about a subscription that you have already paid for.`,
);

function feedOf({ stories }) {
  const items = stories.map(({ title, path }) => `<item><title>${title}</title><link>${SITE}${path}</link></item>`);
  return { body: `<rss><channel>${items.join('')}</channel></rss>`, headers: { 'content-type': 'text/xml' } };
}

test.for(['/', '/feed'])('articles that %s lists are delivered once the notice has gone', async (seed) => {
  const { paper, schedule } = fakePaper({ urls: [SITE + seed] });
  const paths = paper.publishMany(3).map(({ path }) => path);
  const lists = { '/feed': feedOf(paper) };
  paper.routes = { ...lists, ...Object.fromEntries(paths.map((path) => [path, NOTICE])) };
  expect(await schedule.runs(2)).toEqual([]);
  expect(schedule.sources[0]).toMatchObject({ state: 'failing', reason: expect.stringContaining('headline') });
  paper.routes = lists;
  expect(await schedule.runs(1)).toEqual(paths.map((path) => `new ${path}`));
});

test('a notice that stays is stored in the end, and its source stays failing', async () => {
  const { paper, schedule } = fakePaper();
  const lines = [];
  for (let run = 0; run < 8; run++) {
    paper.routes[paper.publish().path] = NOTICE;
    lines.push(...(await schedule.run()).lines);
  }
  expect(lines).toEqual(['new /news/ferry-1-returns-to-the-harbour']);
  expect(schedule.sources[0].state).toBe('failing');
});

const BRIEF = 'Boats will stay at the quay until the storm has passed, and tickets keep their worth. '.repeat(3);

test.for([
  ['a notice', 'Storm closes the northern crossing', '/news/2026/1234567', NOTICE, 'unrelated'],
  [
    'its headline',
    'Storm closes the northern crossing',
    '/news/2026/1234567',
    undated('Crossings closed by storms', BRIEF),
  ],
  [
    'its address',
    'What travellers need to know today',
    '/news/storm-closes-the-crossing',
    undated('Crossing closed', BRIEF),
  ],
  ['Japanese', '台風で北航路のフェリーが欠航に', '/news/2026/1234567', undated('北航路のフェリー欠航、台風で', BRIEF)],
  ['a notice in Japanese', '台風で北航路のフェリーが欠航に', '/news/2026/1234567', NOTICE, 'unrelated'],
  [
    'a long text',
    'What travellers need to know today',
    '/news/2026/1234567',
    undated('Crossing closed', BRIEF.repeat(4)),
  ],
])('a single crawl judges a short page by its link: %s', async ([, headline, path, page, code]) => {
  const front = `<title>The Harbour Post</title><h2><a href="${path}">${headline}</a></h2>`;
  const crawl = await runCrawl({ mode: 'news' }, (hit) => ({ '/': front, [path]: page })[hit.path]);
  expect(crawl.page(path).note?.split(':')[0]).toBe(code);
});

test('an article that says noindex for one run is delivered by the next', async () => {
  const { paper, schedule } = fakePaper();
  const story = paper.publish();
  const { text } = story;
  story.text = `<meta name="robots" content="noindex">${text}`;
  expect(await schedule.runs(1)).toEqual([]);
  story.text = text;
  expect(await schedule.runs(1)).toEqual([`new ${story.path}`]);
});

const DECLARED = '<meta property="og:type" content="article">';

/** What a schedule delivers while a new article answers with `answer`, and in the run after that. */
async function withFirstAnswer(answer) {
  const { paper, schedule } = fakePaper();
  const story = paper.publish();
  const start = `<title>${story.title}</title><meta property="article:published_time" content="${new Date(story.at).toISOString()}">`;
  paper.routes[story.path] = answer({ ...story, start: `${start}<article><h1>${story.title}</h1>` });
  const first = await schedule.runs(1);
  paper.routes = {};
  return [first.length, (await schedule.runs(1)).length];
}

test.for([
  ['breaks off with an error', ({ start }) => start + prose('the ferry', 2) + PHP_ERROR],
  ['has only its headline', ({ start }) => `${start}</article>`],
  ['is refused with 406', () => ({ status: 406 })],
  ['is refused with 451', () => ({ status: 451 })],
  ['redirects to itself', ({ path }) => ({ status: 302, headers: { location: path } })],
])('an article that %s at first is delivered by the next run', async ([, answer]) => {
  expect(await withFirstAnswer(answer)).toEqual([0, 1]);
});

test.for([
  ['an error after its content', ({ start }) => `${start}${prose('it')}</article><footer>${PHP_ERROR}`],
  ['an error in its sidebar', ({ start }) => `${start}${prose('it')}</article><div id="sidebar">${PHP_ERROR}`],
  ['only a player', ({ start }) => `${DECLARED}${start}<div class="player"></div></article>`],
])('an article with %s is delivered at once', async ([, answer]) => {
  expect(await withFirstAnswer(answer)).toEqual([1, 0]);
});

test('a single crawl says that a page breaks off', async () => {
  const crawl = await runCrawl({}, () => `<title>Knots</title><main>${prose('knots')}${PHP_ERROR}`);
  expect(crawl.page('/').note).toBe('cut-short: the page breaks off with an error of its server');
});

test.for([
  [BACK_SOON, 'maintenance'],
  [
    '<h1>Before you go on</h1><p>We and our partners use cookies on your device.</p><button>Accept all</button>',
    'consent',
  ],
  ['<title>Page not found</title><h1>Page not found</h1><p>There is nothing here.</p>', 'empty'],
  [`<title>Maintenance</title><h1>Maintenance</h1>${prose('the upkeep of ropes', 6)}`, undefined],
])('a single crawl in site mode says where its content is a notice (%#)', async ([page, code]) => {
  expect((await runCrawl({ extract: true }, () => page)).page('/').note?.split(':')[0]).toBe(code);
});

const someLinks = upTo(6).map((n) => `<li><a href="/${n}">Knot ${n}</a></li>`);

test.for([
  ['/2', `<title>Knot 2 | Knots</title><main><h1>Knot 2</h1>${prose('knot 2', 2)}${PHP_ERROR}`],
  ['/', `<title>All knots | Knots</title><main><h1>All knots</h1>${prose('it')}<ul>${someLinks.join('')}${PHP_ERROR}`],
  ['/3', '<title>Knot 3 | Knots</title><nav><a href="/">Home</a></nav><main><h1>Knot 3</h1></main>'],
])('a half-made page at %s changes nothing until a later run agrees', async ([path, page]) => {
  const { site, schedule } = fakeManual(10);
  await schedule.run();
  for (const routes of [{ [path]: page }, {}, { [path]: page }]) {
    site.routes = routes;
    expect(await schedule.runs(1)).toEqual([]);
  }
  expect(await schedule.runs(1)).toContain(`changed ${path}`);
});

const TITLES = ['Storm closes the northern crossing', 'Council approves library budget'];
const heading = (href: string, label: string) => `<h2><a href="${href}">${label}</a></h2>`;

test.for([
  ['a label that each teaser has', (href) => `<p><a href="${href}">Read the full story</a></p>`],
  ['a linked kicker', (href, title) => heading(href, `Tonight's warning ${href.at(-1)}`) + heading(href, title)],
  ['a later link in a heading', (href, title) => heading(href, title) + heading(href, 'Continue reading')],
  ['a long kicker', (href, title) => heading(href, `Exclusive analysis for subscribers, from our newsroom: ${title}`)],
  ['a card', (href, title) => `<a href="${href}"><div>Local government and politics</div><h2>${title}</h2></a>`],
  ['other words, if it has a date', (href) => heading(href, `What everyone should know ${href.at(-1)}`), '3 May 2031'],
])('a short article is delivered at once under %s', async ([, teaser, date = '']) => {
  const { paper, schedule } = fakePaper();
  const paths = TITLES.map((_, index) => `/news/2031/123456${index}`);
  paper.routes['/'] = `<title>Post</title>${TITLES.map((title, index) => teaser(paths[index], title)).join('')}`;
  for (const [index, path] of paths.entries())
    paper.routes[path] = undated(TITLES[index], `${date}<p>${index} ${BRIEF}`);
  expect(await schedule.runs(1)).toEqual(paths.map((path) => `new ${path}`));
});

test('one page that stays unrelated does not make its source failing', async () => {
  const { paper, schedule } = fakePaper();
  paper.publishMany(3);
  await schedule.run();
  paper.routes[paper.publish().path] = NOTICE;
  await schedule.runs(6);
  expect(schedule.sources[0].state).toBe('healthy');
});

test('a page that always ends with an error has its changes reported at once', async () => {
  const { site, schedule } = fakeManual(4);
  const endingInError = (subject) => `<title>Knot 1</title><h1>Knot 1</h1>${prose(subject)}${PHP_ERROR}`;
  site.routes['/1'] = endingInError('rope');
  await schedule.run();
  site.routes['/1'] = endingInError('twine');
  expect(await schedule.runs(1)).toEqual(['changed /1']);
});

test('a notice is not stored because the article was refused in the four runs before', async () => {
  const { paper, schedule } = fakePaper();
  const { path } = paper.publish();
  paper.routes[path] = { status: 403 };
  await schedule.runs(4);
  paper.routes[path] = NOTICE;
  expect(await schedule.runs(1)).toEqual([]);
  paper.routes = {};
  expect(await schedule.runs(2)).toEqual([`new ${path}`]);
});
