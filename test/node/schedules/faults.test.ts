// Faults that follow each other, or that meet a redirect or a change of links.
import { expect, test } from 'vitest';
import { moved, SITE } from '../../support/fake-crawl.ts';
import { DAY } from '../../support/fake-schedule.ts';
import { BACK_SOON, fakeManual, fakePaper, ODD_NOTICE, prose, SHELL, sitemap, upTo } from '../../support/fake-sites.ts';

const NOINDEX_NOTICE = `<meta name="robots" content="noindex">${BACK_SOON}`;

/** After a first run with `base`, the changes of one run for each of `steps`. */
async function changes({ site, schedule }, base, ...steps) {
  site.routes = base;
  await schedule.run();
  const lines = [];
  for (const routes of steps) {
    site.routes = { ...base, ...routes };
    lines.push(...(await schedule.run()).lines);
  }
  return lines;
}

test.for(['feed', 'sitemap'])('a shell is not delivered in place of an article that a %s names', async (kind) => {
  const { paper, schedule } = fakePaper({ urls: [`${SITE}/list.xml`] });
  const { path, title, at } = paper.publish();
  const date = new Date(at);
  const body =
    kind === 'feed'
      ? `<rss><channel><item><title>${title}</title><link>${SITE}${path}</link><pubDate>${date.toUTCString()}</pubDate></item></channel></rss>`
      : `<urlset xmlns:news="http://www.google.com/schemas/sitemap-news/0.9"><url><loc>${SITE}${path}</loc><news:news><news:publication_date>${date.toISOString()}</news:publication_date><news:title>${title}</news:title></news:news></url></urlset>`;
  paper.routes = { '/list.xml': { body, headers: { 'content-type': 'text/xml' } }, [path]: SHELL };
  expect(await schedule.runs(1)).toEqual([]);
  delete paper.routes[path];
  expect(await schedule.runs(1)).toEqual([`new ${path}`]);
});

function withOrphan() {
  const manual = fakeManual(8, { sitemaps: true });
  manual.schedule.robots = () => ({ body: `Sitemap: ${SITE}/sitemap.xml` });
  return [manual, { '/sitemap.xml': sitemap([`${SITE}/orphan`]), '/orphan': manual.site.page('Orphan', prose('it')) }];
}

test('a sitemap that is missing once, after a run in which it failed, loses no page', async () => {
  const steps = [503, 404].map((status) => ({ '/sitemap.xml': { status } }));
  expect(await changes(...withOrphan(), ...steps, {})).toEqual([]);
});

test('a notice with noindex in place of a sitemap is waited out', async () => {
  const notice = { '/sitemap.xml': NOINDEX_NOTICE };
  expect(await changes(...withOrphan(), notice, notice, {})).toEqual([]);
});

test.for(['', SHELL])('a 404 does not confirm a run that found %j', async (answer) => {
  const all = (given) => Object.fromEntries(upTo(8).map((n) => [`/${n}`, given]));
  expect(await changes(fakeManual(8), {}, all(answer), all({ status: 404 }), {})).toEqual([]);
});

function behindQuery() {
  const manual = fakeManual(8);
  manual.site.more[1] = '<p><a href="/go?id=9">Next knot</a></p>';
  return [manual, { '/go?id=9': moved('/nine'), '/nine': manual.site.page('Nine', prose('nine')) }];
}

test.for([{ status: 503 }, NOINDEX_NOTICE])('a page behind a query is not gone when it answers %j', async (answer) => {
  expect(await changes(...behindQuery(), { '/nine': answer }, {})).toEqual([]);
});

test('a page is not gone if it fails in the run in which its link begins to redirect', async () => {
  const manual = fakeManual(8);
  const linking = (href) => manual.site.page('One', `${prose('one')}<p><a href="${href}">Next knot</a></p>`);
  const base = { '/1': linking('/nine'), '/alias': moved('/nine'), '/nine': manual.site.page('Nine', prose('nine')) };
  expect(await changes(manual, base, { '/1': linking('/alias'), '/nine': { status: 503 } })).toEqual([]);
});

test('a doubt behind a query ends when the page is back', async () => {
  expect(await changes(...behindQuery(), { '/nine': '' }, {}, {}, { '/nine': '' }, {})).toEqual([]);
});

test('a seed that always redirects is doubted when it leads to a notice in unknown words', async () => {
  const manual = fakeManual(8);
  const links = upTo(8).map((n) => `<a href="/${n}">Knot ${n}</a>`);
  const base = {
    '/': moved('/en/'),
    '/en/': manual.site.page('All', prose('all') + links.join(' ')),
    '/wait': ODD_NOTICE,
  };
  expect(await changes(manual, base, { '/': { status: 302, headers: { location: '/wait' } } }, {})).toEqual([]);
});

test.for([false, true])('a page that fails keeps the links of its last answer (ETags: %j)', async (hasEtags) => {
  const manual = fakeManual(8);
  const { site, schedule } = manual;
  site.hasEtags = hasEtags;
  const linking = (href) => ({
    '/1': site.page('One', `${prose('one')}<p><a href="${href}">Next knot</a></p>`),
    [href]: site.page('Nine', prose('nine')),
  });
  site.routes = linking('/old');
  await schedule.run();
  expect(await changes(manual, linking('/new'), { '/1': { status: 503 } }, {})).toEqual([]);
});

function withNinth() {
  const manual = fakeManual(8);
  const linking = (...hrefs) => ({
    '/1': manual.site.page(
      'One',
      prose('one') + hrefs.map((href) => `<p><a href="${href}">Next knot</a></p>`).join(''),
    ),
  });
  return { manual, linking, nine: { '/nine': manual.site.page('Nine', prose('nine')) } };
}

test.for([{ status: 503 }, { status: 403 }])('a page is not gone if its new link answers %j once', async (answer) => {
  const { manual, linking, nine } = withNinth();
  const base = { ...linking('/nine'), ...nine, '/alias': moved('/nine') };
  expect(await changes(manual, base, { ...linking('/alias'), '/alias': answer }, linking('/alias'))).toEqual([]);
});

test('an address that always fails does not delay the report of a page that is no longer linked', async () => {
  const { manual, linking, nine } = withNinth();
  const base = { ...linking('/nine', '/staff'), ...nine, '/staff': { status: 403 } };
  expect(await changes(manual, base, linking('/staff'))).toEqual(['changed /1', 'gone /nine']);
});

test('a new address that fails in every run delays that report by one run', async () => {
  const { manual, linking, nine } = withNinth();
  const failing = (href) => ({ ...linking(href), [href]: { status: 403 } });
  expect(await changes(manual, { ...linking('/nine'), ...nine }, failing('/staff-1'))).toEqual([]);
  manual.site.routes = failing('/staff-2');
  expect(await manual.schedule.runs(1)).toEqual(['gone /nine']);
});

function withFeed(plan = {}) {
  const { paper, schedule } = fakePaper({}, plan);
  const [onFront] = paper.publishMany(1);
  const front = `<title>Post</title><link rel="alternate" type="application/rss+xml" href="/feed">
    <h2><a href="${onFront.path}">${onFront.title}</a></h2>`;
  const feed = () => {
    const items = paper.stories.map(({ path }) => `<item><link>${SITE}${path}</link></item>`);
    return { body: `<rss><channel>${items.join('')}</channel></rss>`, headers: { 'content-type': 'text/xml' } };
  };
  const runs = (count, answer = feed()) => {
    paper.routes = { '/': front, '/feed': answer };
    return schedule.runs(count);
  };
  return { paper, schedule, runs };
}

test('a feed that comes empty the first time is read in the next run', async () => {
  const { paper, runs } = withFeed();
  const { path } = paper.publish();
  await runs(1, '');
  expect(await runs(1)).toEqual([`new ${path}`]);
});

test('a feed that was a shell for three runs is read again within about an hour', async () => {
  const { paper, runs } = withFeed();
  await runs(1);
  await runs(3, SHELL);
  const { path } = paper.publish();
  expect(await runs(5)).toEqual([`new ${path}`]);
});

const redirect = (status: number, location: string) => ({ status, headers: { location } });
const MESSAGE = { body: 'no available server', headers: { 'content-type': 'text/plain' } };

test.for([
  ['a login', { '*': redirect(302, '/login'), '/login': '<title>Sign in</title><a href="/forgot">Forgot it?</a>' }],
  ['a folder listing', { '*': '<title>Index of /</title><h1>Index of /</h1><a href="/cgi-bin/">cgi-bin/</a>' }],
  ['a notice with a link', { '*': `${BACK_SOON}<a href="/admin">Staff</a>` }],
])('no page is new while %s stands in for the site', async ([, routes]) => {
  expect(await changes(fakeManual(8), {}, routes, {}, {})).toEqual([]);
});

test('a site that was really replaced has its new pages reported by the run that agrees', async () => {
  const manual = fakeManual(8);
  const routes = {
    '/': manual.site.page('Sails', '<p>We make <a href="/sails">sails</a> now.</p>'),
    '/sails': manual.site.page('Our sails', prose('sails')),
  };
  expect(await changes(manual, {}, routes)).toEqual([]);
  expect(await manual.schedule.runs(1)).toEqual(['changed /', ...upTo(8).map((n) => `gone /${n}`), 'new /sails']);
});

test.for([
  [301, ['gone /1']],
  [302, []],
  [307, []],
])('a page that answers %d with another site', async ([status, lines]) => {
  expect(await changes(fakeManual(8), {}, { '/1': redirect(status, 'https://other.example/') })).toEqual(lines);
});

test.for([MESSAGE, redirect(302, 'https://status.example/'), redirect(301, 'https://status.example/')])(
  'a source whose inner pages all answer %j is failing, and loses none',
  async (answer) => {
    const manual = fakeManual(8);
    expect(await changes(manual, {}, Object.fromEntries(upTo(8).map((n) => [`/${n}`, answer])))).toEqual([]);
    expect(manual.schedule.sources[0].state).toBe('failing');
  },
);

test("a server's message in plain text is not delivered in place of a front page", async () => {
  const { paper, schedule } = fakePaper();
  paper.publishMany(3);
  await schedule.run();
  paper.routes['/'] = MESSAGE;
  expect(await schedule.runs(2)).toEqual([]);
  expect(schedule.sources[0]).toMatchObject({ state: 'failing', reason: expect.stringContaining('text/plain') });
});

test.for([
  [{}, 16],
  [{ since: '48h' }, 7],
])('with %j, %i of the articles from an outage of four days are delivered', async ([crawl, count]) => {
  const { paper, schedule } = fakePaper(crawl, { cron: '0 */6 * * *' });
  paper.publish({ at: schedule.now - 5 * DAY });
  paper.publish();
  await schedule.run();
  paper.routes['*'] = { status: 503 };
  for (const _ of upTo(16)) {
    paper.publish();
    await schedule.run();
  }
  paper.routes = {};
  expect(await schedule.runs(2)).toHaveLength(count);
});

test("a source's outage does not make a source that is added later go further back", async () => {
  const { paper, schedule } = fakePaper({ urls: [`${SITE}/down`] }, { cron: '0 0 * * *' });
  await schedule.runs(6);
  paper.publish({ at: schedule.now - 3 * DAY });
  const { path } = paper.publish();
  schedule.engine.patch({ addUrls: [{ url: `${SITE}/` }] }, false);
  expect(await schedule.runs(1)).toEqual([`new ${path}`]);
});

const CLOSED = '<meta name="robots" content="noindex, nofollow">';

test('a site that says noindex and nofollow everywhere loses its pages only when a later run agrees', async () => {
  const { site, schedule } = fakeManual(6);
  await schedule.run();
  const { page } = site;
  site.page = (title, content) => CLOSED + page(title, content);
  expect([await schedule.runs(1), schedule.sources[0].state]).toEqual([[], 'failing']);
  expect(await schedule.runs(1)).toHaveLength(7);
});

test("a list's next page that is missing once is read by the next run", async () => {
  const { paper, schedule } = fakePaper();
  const [older, newer] = paper.publishMany(2);
  const listOf = ({ path, title }) => `<title>The Harbour Post</title><h2><a href="${path}">${title}</a></h2>`;
  paper.routes = { '/': `${listOf(newer)}<a rel="next" href="/page/2/">Older posts</a>` };
  expect(await schedule.runs(1)).toEqual([`new ${newer.path}`]);
  paper.routes['/page/2/'] = listOf(older);
  expect(await schedule.runs(1)).toEqual([`new ${older.path}`]);
});

test('a page is not gone if only the new link of a doubted page leads to it', async () => {
  const { manual, linking, nine } = withNinth();
  const movedAway = (n) =>
    manual.site.page(`Knot ${n}`, '<p>This page has moved to <a href="/guide">the guide</a>.</p>');
  const guide = manual.site.page('Guide', `${prose('the guide')}<p><a href="/nine">Next knot</a></p>`);
  const merged = { ...linking(), '/2': movedAway(2), '/3': movedAway(3), '/guide': guide };
  const lines = await changes(manual, { ...linking('/nine'), ...nine }, merged, merged);
  expect(lines).toEqual(['changed /1', 'changed /2', 'changed /3', 'new /guide']);
});

test.for([0, 1, 2])('a feed that rests when an outage ends is read at once (%i)', async (more) => {
  const { paper, runs, schedule } = withFeed({ cron: '*/30 * * * *' });
  await runs(1);
  paper.routes = { '*': { status: 403 } };
  const { path } = paper.publish();
  await schedule.runs(100 + more);
  expect(await runs(1)).toEqual([`new ${path}`]);
});

test('a page that has just moved is not gone while its old address fails', async () => {
  const manual = fakeManual(8);
  const away = { '/1': moved('/one'), '/one': manual.site.page('Knot 1', prose('knot 1')) };
  const failing = { ...away, '/1': { status: 403 } };
  expect(await changes(manual, {}, away, failing, failing)).toEqual(['gone /1', 'new /one']);
});

test('a page that refreshes to another site is gone', async () => {
  const refresh = '<meta http-equiv="refresh" content="0;url=https://other.example/">';
  expect(await changes(fakeManual(8), {}, { '/1': refresh })).toEqual(['gone /1']);
});

test('a nofollow link does not end the wait for a page that may have moved', async () => {
  const { manual, linking, nine } = withNinth();
  const base = {
    ...linking('/nine'),
    ...nine,
    '/2': `<meta name="robots" content="nofollow">${linking('/nine')['/1']}`,
  };
  expect(await changes(manual, base, { ...linking('/hub'), '/hub': { status: 500 } })).toEqual([]);
});
