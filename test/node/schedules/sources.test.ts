import { describe, expect, test } from 'vitest';
import { SITE } from '../../support/fake-crawl.ts';
import { DAY, HOUR } from '../../support/fake-schedule.ts';
import { BACK_SOON, fakeManual, fakePaper, ODD_NOTICE, prose, SHELL, sitemap, upTo } from '../../support/fake-sites.ts';

const stateOf = ({ sources: [{ state, reason, since }] }) => [state, reason?.split(':')[0] ?? null, since];
const HANGS = { delayMs: DAY };

async function workingPaper(...args) {
  const { paper, schedule } = fakePaper(...args);
  paper.publishMany(8);
  expect(stateOf(schedule)).toEqual(['untried', null, null]);
  const { createdAt } = await schedule.run();
  await schedule.run();
  expect(stateOf(schedule)).toEqual(['healthy', null, createdAt]);
  return { paper, schedule };
}

describe('a source is failing', () => {
  test.for([
    ['a shell', SHELL, 'shell'],
    ['an empty answer', '', 'empty'],
    ['a maintenance page', BACK_SOON, 'maintenance'],
    ['a notice in unknown words, with a menu', `<nav><a href="/sport">Sport</a></nav>${ODD_NOTICE}`, 'empty'],
    ['a 403', { status: 403 }, 'http'],
  ])('for as long as its front page is %s', async ([, answer, code]) => {
    const { paper, schedule } = await workingPaper();
    paper.routes['/'] = answer;
    const { createdAt } = await schedule.run();
    await schedule.runs(2);
    expect(stateOf(schedule)).toEqual(['failing', code, createdAt]);
    expect(schedule.sources[0].lastSuccessAt < createdAt).toBe(true);
    paper.routes = {};
    const back = await schedule.run();
    expect(stateOf(schedule)).toEqual(['healthy', null, back.createdAt]);
  });

  test.for([
    ['a shell', SHELL, 'shell'],
    ['an empty answer', '', 'empty'],
  ])('in site mode, also after its front page has been stored as %s', async ([, answer, code]) => {
    const { site, schedule } = fakeManual(4);
    site.hasEtags = true;
    await schedule.run();
    site.routes['/'] = answer;
    const { createdAt } = await schedule.run();
    await schedule.runs(3);
    expect(stateOf(schedule)).toEqual(['failing', code, createdAt]);
  });

  test.for([
    ['forbidden', { status: 403 }, 'http'],
    ['shells', SHELL, 'shell'],
    ['missing', { status: 404 }, 'http'],
    ['redirected to the front page', { status: 302, headers: { location: '/' } }, 'not-article'],
    ['redirected to another host', { status: 302, headers: { location: 'https://login.example/' } }, 'scope'],
    ['messages in plain text', { body: 'Error', headers: { 'content-type': 'text/plain' } }, 'content-type'],
    [
      'without text',
      '<title>Ferries</title><script type="application/ld+json">{"@type":"NewsArticle"}</script>',
      'extraction',
    ],
  ])('from when its new articles are %s until one can be read', async ([, answer, code]) => {
    const { paper, schedule } = await workingPaper();
    for (const { path } of paper.publishMany(3, 1000)) paper.routes[path] = answer;
    const { createdAt } = await schedule.run();
    await schedule.runs(6);
    expect(stateOf(schedule)).toEqual(['failing', code, createdAt]);
    paper.publish();
    const back = await schedule.run();
    await schedule.runs(6);
    expect(stateOf(schedule)).toEqual(['healthy', null, back.createdAt]);
  });

  test('while the only list that names its articles fails', async () => {
    const { paper, schedule } = fakePaper();
    const map = sitemap([SITE + paper.publish().path]);
    paper.routes = { '/': ODD_NOTICE, '/map.xml': map };
    schedule.robots = () => `Sitemap: ${SITE}/map.xml`;
    await schedule.run();
    paper.routes['/map.xml'] = { status: 403 };
    const { createdAt } = await schedule.run();
    await schedule.runs(2);
    expect(stateOf(schedule)).toEqual(['failing', 'http', createdAt]);
    paper.routes['/map.xml'] = map;
    await schedule.runs(5);
    expect(schedule.sources[0].state).toBe('healthy');
  });

  test('once its sitemap is withdrawn, if its unchanged front page names no article', async () => {
    const { paper, schedule } = fakePaper();
    paper.routes = { '/': ODD_NOTICE, '/map.xml': sitemap([SITE + paper.publish().path]) };
    schedule.robots = () => `Sitemap: ${SITE}/map.xml`;
    await schedule.runs(2);
    expect(schedule.sources[0].state).toBe('healthy');
    schedule.robots = () => undefined;
    const { createdAt } = await schedule.run();
    expect(stateOf(schedule)).toEqual(['failing', 'empty', createdAt]);
  });

  test('if a sitemap is dead, and the only other has always been empty', async () => {
    const { paper, schedule } = fakePaper();
    schedule.robots = () => `Sitemap: ${SITE}/news.xml\nSitemap: ${SITE}/video.xml`;
    paper.routes = { '/': ODD_NOTICE, '/news.xml': { status: 404 }, '/video.xml': sitemap([]) };
    const { createdAt } = await schedule.run();
    expect(stateOf(schedule)).toEqual(['failing', 'http', createdAt]);
  });

  test('in site mode, while most of its pages are forbidden', async () => {
    const { site, schedule } = fakeManual(6);
    await schedule.run();
    site.routes = { '/1': { status: 403 }, '/2': { status: 403 } };
    await schedule.run();
    expect(schedule.sources[0]).toMatchObject({ state: 'healthy', failure: { count: 2 } });
    for (const number of upTo(6)) site.routes[`/${number}`] = { status: 403 };
    const { createdAt } = await schedule.run();
    await schedule.run();
    expect(stateOf(schedule)).toEqual(['failing', 'http', createdAt]);
  });

  test.for([
    ['* * * * *', 30_000],
    ['* * * * *', 120_000],
    ['*/15 * * * *', 30_000],
  ])('with a timeout when its host hangs, at "%s" with timeoutMs %i', async ([cron, timeoutMs]) => {
    for (const hangs of ['/robots.txt', '/']) {
      const { paper, schedule } = await workingPaper({ timeoutMs }, { cron });
      if (hangs === '/') paper.routes['/'] = HANGS;
      else schedule.robots = () => HANGS;
      await schedule.run();
      expect(schedule.sources[0]).toMatchObject({ state: 'failing', failure: { code: 'timeout' } });
    }
  });
});

describe('a source stays healthy', () => {
  test('through one dead link, however often that is asked for', async () => {
    const { paper, schedule } = await workingPaper();
    paper.routes[paper.publish().path] = { status: 403 };
    await schedule.runs(8);
    expect(schedule.sources[0].state).toBe('healthy');
  });

  test('with a front page that never names an article, if a sitemap does', async () => {
    const { paper, schedule } = fakePaper();
    paper.routes = { '/': ODD_NOTICE, '/map.xml': sitemap([SITE + paper.publish().path]) };
    await schedule.run();
    expect(schedule.sources[0].state).toBe('failing');
    schedule.robots = () => `Sitemap: ${SITE}/map.xml`;
    await schedule.run();
    expect(schedule.sources[0].state).toBe('healthy');
  });

  test('if its sitemap fails and its front page names the articles', async () => {
    const { paper, schedule } = await workingPaper();
    schedule.robots = () => `Sitemap: ${SITE}/map.xml`;
    paper.routes['/map.xml'] = { status: 403 };
    await schedule.runs(2);
    expect(schedule.sources[0].state).toBe('healthy');
  });

  test('if it is a news sitemap that has nothing recent', async () => {
    const { paper, schedule } = fakePaper({ urls: [`${SITE}/news.xml`] });
    for (const urls of [[SITE + paper.publish().path], []]) {
      paper.routes['/news.xml'] = sitemap(urls);
      await schedule.run();
      expect(schedule.sources[0].state).toBe('healthy');
    }
  });

  test('if its news sitemap has nothing recent, and another sitemap is dead', async () => {
    const { paper, schedule } = fakePaper();
    schedule.robots = () => `Sitemap: ${SITE}/news.xml\nSitemap: ${SITE}/video.xml`;
    paper.routes = { '/': ODD_NOTICE, '/video.xml': { status: 404 } };
    for (const urls of [[SITE + paper.publish().path], [], []]) {
      paper.routes['/news.xml'] = sitemap(urls);
      await schedule.run();
      expect(schedule.sources[0].state).toBe('healthy');
    }
  });

  test.for([
    ['files', { body: '%PDF-1.4', headers: { 'content-type': 'application/pdf' } }],
    ['a partner', { status: 301, headers: { location: 'https://other.example/' } }],
    ["a partner's stories", { status: 302, headers: { location: 'https://other.example/news/the-ferry-is-back' } }],
  ])('if its latest headlines lead to %s', async ([, answer]) => {
    const { paper, schedule } = await workingPaper();
    for (const { path } of paper.publishMany(3, 1000)) paper.routes[path] = answer;
    await schedule.runs(2);
    expect(schedule.sources[0].state).toBe('healthy');
  });

  test('if another seed finds its articles first', async () => {
    const { paper, schedule } = fakePaper({ urls: [SITE, `${SITE}/sport`] }, { cron: '@daily' });
    for (const _ of upTo(17)) {
      const { path, title } = paper.publish({ at: null });
      paper.routes['/sport'] = `<title>Sport</title><h2><a href="${path}">${title}</a></h2>`;
      await schedule.run();
    }
    expect(schedule.sources.map(({ state }) => state)).toEqual(['healthy', 'healthy']);
    await schedule.runs(3);
    expect(schedule.sources.map(({ state }) => state)).toEqual(['quiet', 'quiet']);
  });

  test('when its user cancels a run', async () => {
    const { schedule } = await workingPaper();
    await schedule.tick();
    schedule.crawls.get(schedule.view.running).engine.command('cancel');
    await schedule.until(() => schedule.view.running === null);
    expect(schedule.sources[0]).toMatchObject({ state: 'healthy', failure: null });
  });
});

test('a source is quiet after a silence that is long for it', async () => {
  const [busy, slow] = [HOUR, 3 * DAY].map((gapMs) => {
    const { paper, schedule } = fakePaper({ since: '60d' }, { cron: '0 */6 * * *' });
    return { paper, schedule, last: paper.publishMany(8, gapMs).at(-1) };
  });
  for (const { schedule } of [busy, slow]) await schedule.runs(4);
  expect(stateOf(busy.schedule)).toEqual(['quiet', 'quiet', new Date(busy.last.at).toISOString()]);
  expect(slow.schedule.sources[0].state).toBe('healthy');
  await slow.schedule.runs(16);
  expect(slow.schedule.sources[0].state).toBe('quiet');
  busy.paper.publish();
  const { createdAt } = await busy.schedule.run();
  expect(stateOf(busy.schedule)).toEqual(['healthy', null, createdAt]);
});

describe('a source with no article that is recent enough', () => {
  const xml = (body) => ({ body, headers: { 'content-type': 'text/xml' } });
  const feedOf = ({ path, at }) =>
    xml(
      `<rss><channel><item><link>${SITE}${path}</link><pubDate>${new Date(at).toUTCString()}</pubDate></item></channel></rss>`,
    );

  async function afterFirstRun(days: number, front?: string) {
    const { paper, schedule } = fakePaper({ urls: [front ? SITE : `${SITE}/feed`] });
    const { path, at } = paper.publish({ at: schedule.now - days * DAY - 1000 });
    paper.routes['/feed'] = feedOf({ path, at });
    if (front) paper.routes['/'] = `<link rel="alternate" type="application/rss+xml" href="/feed">${front}`;
    expect((await schedule.run()).lines).toEqual([]);
    return { schedule, since: new Date(at).toISOString() };
  }

  test('is quiet from the start if its feed ended long ago', async () => {
    const { schedule, since } = await afterFirstRun(400);
    expect(stateOf(schedule)).toEqual(['quiet', 'quiet', since]);
  });

  test('is healthy until two weeks after its last article', async () => {
    const { schedule, since } = await afterFirstRun(5);
    expect(schedule.sources[0].state).toBe('healthy');
    await schedule.wait(9 * DAY);
    await schedule.run();
    expect(stateOf(schedule)).toEqual(['quiet', 'quiet', since]);
  });

  test('is healthy if its feed writes 1970 for no date', async () => {
    const { paper, schedule } = fakePaper({ urls: [`${SITE}/feed`] });
    paper.routes['/feed'] = feedOf({ ...paper.publish({ at: schedule.now - 5 * DAY }), at: 0 });
    await schedule.run();
    expect(schedule.sources[0].state).toBe('healthy');
  });

  test('is healthy again once a list that failed shows a later date', async () => {
    const { paper, schedule } = fakePaper();
    const [old, recent] = [400, 5].map((days) => feedOf(paper.publish({ at: schedule.now - days * DAY })));
    const front = ['/old', '/new'].map((path) => `<link rel="alternate" type="application/rss+xml" href="${path}">`);
    Object.assign(paper.routes, { '/': `<title>Post</title>${front.join('')}`, '/old': old, '/new': { status: 503 } });
    await schedule.run();
    paper.routes['/new'] = recent;
    await schedule.run();
    expect(schedule.sources[0].state).toBe('healthy');
  });

  test.for([
    ['the part of its sitemap that is not read changed lately', 5, 400],
    ['its sitemap has an old part, and one with no date that is empty', 400, 0],
  ])('is healthy if %s', async ([, partDays, pageDays]) => {
    const { paper, schedule } = fakePaper({ urls: [`${SITE}/map.xml`] });
    const entry = (tag, path, days) =>
      `<${tag}><loc>${SITE}${path}</loc>${days ? `<lastmod>${new Date(schedule.now - days * DAY).toISOString()}</lastmod>` : ''}</${tag}>`;
    const parts = entry('sitemap', '/posts.xml', partDays) + entry('sitemap', '/pages.xml');
    paper.routes['/map.xml'] = xml(`<sitemapindex>${parts}</sitemapindex>`);
    paper.routes['/pages.xml'] = xml(
      `<urlset>${pageDays ? entry('url', '/news/the-old-lock-is-shut', pageDays) : ''}</urlset>`,
    );
    await schedule.run();
    expect(schedule.sources[0].state).toBe('healthy');
  });

  test('is healthy if another of its lists names an article with no date', async () => {
    const front = '<h2><a href="/news/the-lock-keeper-retires-at-last">The lock keeper retires at last</a></h2>';
    expect((await afterFirstRun(400, front)).schedule.sources[0].state).toBe('healthy');
  });
});

test('a site that answers everything with nothing is failing from its first run, though it names a sitemap', async () => {
  const { paper, schedule } = fakePaper();
  schedule.robots = () => ({ body: `Sitemap: ${SITE}/sitemap.xml` });
  paper.routes['*'] = '';
  await schedule.run();
  expect(schedule.sources[0]).toMatchObject({ state: 'failing', reason: expect.stringContaining('/sitemap.xml') });
});

test('a source is failing once its front page says nofollow', async () => {
  const { paper, schedule } = await workingPaper();
  const { path, title } = paper.publish();
  paper.routes['/'] = `<meta name="robots" content="nofollow"><h2><a href="${path}">${title}</a></h2>`;
  await schedule.runs(2);
  expect(schedule.sources[0]).toMatchObject({ state: 'failing', reason: expect.stringContaining('nofollow') });
});

test('a source is failing once its articles or pages are too large', async () => {
  const { paper, schedule } = await workingPaper({ maxBytes: 3000 });
  for (const n of upTo(2)) paper.publish({ text: prose(`storm ${n}`, 50) });
  await schedule.run();
  expect(stateOf(schedule).slice(0, 2)).toEqual(['failing', 'maxBytes']);
  const manual = fakeManual(4, { maxBytes: 3000 });
  await manual.schedule.run();
  for (const n of upTo(4)) manual.site.more[n] = prose('more', 50);
  await manual.schedule.run();
  expect(stateOf(manual.schedule).slice(0, 2)).toEqual(['failing', 'maxBytes']);
});

test('a link to a download does not make a blog with short link labels failing', async () => {
  const { paper, schedule } = fakePaper();
  paper.publish({ path: '/first' });
  paper.routes['/'] = '<title>Blog</title><p><a href="/first">Post 1</a></p><p><a href="/cv">CV</a></p>';
  paper.routes['/cv'] = { body: '%PDF-1.4', headers: { 'content-type': 'application/pdf' } };
  expect([await schedule.runs(2), schedule.sources[0].state]).toEqual([['new /first'], 'healthy']);
});

test('text files that are no longer accepted do not make their source failing', async () => {
  const { site, schedule } = fakeManual(1, { documents: true });
  for (const n of upTo(4))
    site.routes[`/${n}.txt`] = { body: `Leaflet ${n}`, headers: { 'content-type': 'text/plain' } };
  site.more[1] = upTo(4).map((n) => `<a href="/${n}.txt">Leaflet ${n}</a>`);
  await schedule.run();
  schedule.engine.patch({ crawl: { documents: false } }, false);
  await schedule.run();
  expect(schedule.sources[0].state).toBe('healthy');
});

test('a front page that begins to say nofollow is no loss while a sitemap names the articles', async () => {
  const { paper, schedule } = fakePaper();
  schedule.robots = () => ({ body: `Sitemap: ${SITE}/sitemap.xml` });
  for (const robots of ['all', 'nofollow']) {
    const { path, title } = paper.publish();
    const front = `<meta name="robots" content="${robots}"><h2><a href="${path}">${title}</a></h2>`;
    paper.routes = { '/': front, '/sitemap.xml': sitemap([SITE + path]) };
    expect([await schedule.runs(1), schedule.sources[0].state]).toEqual([[`new ${path}`], 'healthy']);
  }
});

test('large attachments do not make a news source failing', async () => {
  const { paper, schedule } = await workingPaper({ maxBytes: 3000, documents: true });
  for (const n of upTo(2)) {
    const { path } = paper.publish({ path: `/news/report-${n}.pdf` });
    paper.routes[path] = { body: `%PDF-1.4${' '.repeat(4000)}`, headers: { 'content-type': 'application/pdf' } };
  }
  const items = paper.stories.map(({ path }) => `<item><link>${SITE}${path}</link></item>`);
  paper.routes['/'] = {
    body: `<rss><channel>${items.join('')}</channel></rss>`,
    headers: { 'content-type': 'text/xml' },
  };
  expect((await schedule.run()).reasons).toMatchObject([{ code: 'maxBytes', count: 2 }]);
  expect(schedule.sources[0].state).toBe('healthy');
});
