import { describe, expect, test } from 'vitest';
import { moved, SITE } from '../../support/fake-crawl.ts';
import { DAY, HOOK } from '../../support/fake-schedule.ts';
import { BACK_SOON, fakeManual, ODD_NOTICE, PHP_ERROR, prose, SHELL, sitemap, upTo } from '../../support/fake-sites.ts';

const withoutHashes = (report) =>
  JSON.parse(JSON.stringify(report, (key, value) => (key === 'contentHash' ? undefined : value)));

describe('a change', () => {
  test('is none where only the menu or the footer differs', async () => {
    const { site, schedule } = fakeManual(20, { exporters: [HOOK] });
    await schedule.run();
    site.menu.push('/about');
    site.routes['/about'] = site.page('About', prose('us'));
    site.footer = 'The rope works, since 1870';
    site.more[7] = '<p>Pull the end tight.</p>';
    const { lines, changes } = await schedule.run();
    expect(lines).toEqual(['changed /7', 'new /about']);
    expect(changes).toMatchObject({ unchanged: 20, gone: 0 });
    expect(schedule.delivered.slice(21).sort()).toEqual(['/7', '/about']);
  });

  test('is none where only the age of a post differs, unless a sentence states it', async () => {
    const { site, schedule } = fakeManual(7);
    const run = (n) => {
      site.more = {
        1: `<p>By Mara, ${n} hours ago</p>`,
        2: `<p>vor ${n} Tagen</p>`,
        3: `<p>It sank ${n} years ago.</p>`,
        4: `<p>“It sank ${n} years ago.”</p>`,
        5: `<h2>Il y a ${n} journalistes</h2>${prose('them')}`,
        6: `<p>Updated ${n}h ago</p>`,
        7: `<p>Updated ${n === 2 ? 'just now' : '5 minutes ago'}</p>`,
      };
      return schedule.run();
    };
    await run(2);
    expect((await run(3)).lines).toEqual(['changed /3', 'changed /4', 'changed /5']);
  });

  test.for([
    [
      '<table><tr><th>A<th>B<tr><td>11<td>5</table>',
      '<table><tr><th>A<th>B<tr><td>1<td>15</table>',
      '- 11\t5\n+ 1\t15',
    ],
    ['<table><tr><th>A<th>B<tr><td>x<td></table>', '<table><tr><th>A<th>B<tr><td><td>x</table>', '- x\n+ \tx'],
    ['<pre>if a:\n  b()\nc()</pre>', '<pre>if a:\n  b()\n  c()</pre>', '- c()\n+   c()'],
    [
      '<ul><li><input type="checkbox" disabled> Tar the rope</ul>',
      '<ul><li><input type="checkbox" disabled checked> Tar the rope</ul>',
      '- ☐ Tar the rope\n+ ☒ Tar the rope',
    ],
  ])('is one where the same words are set out differently: %j', async ([before, after, text]) => {
    const { site, schedule } = fakeManual(2);
    site.more[1] = before + prose('the rest');
    await schedule.run();
    site.more[1] = after + prose('the rest');
    expect((await schedule.run()).lines).toEqual(['changed /1']);
    expect(schedule.store.latestChanges(1)[0].diff.text).toBe(text);
  });

  test.for(['Connection failed: Too many connections', `<title>Knot 9</title><h1>Knot 9</h1>${PHP_ERROR}`])(
    'is none where one page fails for a run with the status 200: %j',
    async (answer) => {
      const { site, schedule } = fakeManual(9, { concurrency: 1 });
      site.more[9] = '<p>See <a href="/hitch">the hitch</a>.</p>';
      site.routes['/hitch'] = site.page('Hitch', prose('the hitch'));
      await schedule.run();
      site.routes['/9'] = answer;
      const { lines, changes } = await schedule.run();
      delete site.routes['/9'];
      expect([lines, changes.unconfirmed, await schedule.runs(2)]).toEqual([[], 1, []]);
    },
  );

  test('is none where a page with no text has a hash that another version made', async () => {
    const { site, schedule } = fakeManual(2);
    site.routes['/2'] = '<title>Knots</title><table><tr><td><img src="/a.png"><td><img src="/b.png"></table>';
    await schedule.run();
    schedule.disk.run("UPDATE urls SET memo = json_set(memo, '$.textHash', 'other')");
    expect(await schedule.runs(3)).toEqual([]);
  });

  test('comes with the difference in the text, which outlasts the old copy', async () => {
    const { site, schedule } = fakeManual(2, {}, { keepRunsMs: 0 });
    for (const more of ['', '<p>Pull the end.</p>', '<p>Pull the end tight.</p><p>Then cut it.</p>']) {
      site.more[1] = more;
      await schedule.run();
    }
    site.more[2] = upTo(900)
      .map((n) => `<p>Turn ${n} goes round the post.</p>`)
      .join('');
    await schedule.runs(2);
    expect(schedule.store.latestChanges(3).map(({ diff }) => diff)).toEqual([
      { text: expect.stringMatching(/^\+ Turn 1 goes/), added: 900, removed: 0, isCut: true },
      { text: '- Pull the end.\n+ Pull the end tight.\n+ Then cut it.', added: 2, removed: 1, isCut: false },
      { text: '+ Pull the end.', added: 1, removed: 0, isCut: false },
    ]);
  });

  test.for([
    ['the release stored the history', (schedule) => forget(schedule, "json_remove(memo, '$.contentHash')")],
    ['another extractor made its hashes', (schedule) => forget(schedule, "json_set(memo, '$.contentHash', 'x')")],
    ['a released member fetches the pages', (schedule) => Object.assign(schedule, { rewrite: withoutHashes })],
  ])('is still real where %s', async ([, upgrade]) => {
    const { site, schedule } = fakeManual(5);
    await schedule.run();
    upgrade(schedule);
    expect(await schedule.runs(1)).toEqual([]);
    site.footer = 'Another footer';
    site.more[2] = '<p>Pull the end tight.</p>';
    expect(await schedule.runs(2)).toEqual(['changed /2']);
  });
  const forget = (schedule, memo) => schedule.disk.run(`UPDATE urls SET memo = ${memo}`);

  test('is in what `extract` and `select` name, and new options alone make none', async () => {
    const { site, schedule } = fakeManual(2);
    site.more[1] = '<p class="clock">It is noon at the harbour.</p>';
    await schedule.run();
    schedule.engine.patch({ crawl: { extract: { remove: '.clock' } } }, false);
    site.more[1] = '<p class="clock">It is one at the harbour.</p>';
    expect(await schedule.runs(1)).toEqual([]);
    schedule.engine.patch({ crawl: { select: { footer: 'footer' } } }, false);
    expect(await schedule.runs(1)).toEqual([]);
    site.footer = 'Another footer';
    expect(await schedule.runs(1)).toEqual(['changed /', 'changed /1', 'changed /2']);
  });

  test('in the menu leaves conditional requests working, with the links of the new menu', async () => {
    const { site, schedule } = fakeManual(3);
    site.hasEtags = true;
    site.menu.push('/old');
    Object.assign(site.routes, { '/old': `<h1>Old</h1>${prose('old')}`, '/new': `<h1>New</h1>${prose('new')}` });
    await schedule.run();
    site.menu = ['/', '/new'];
    expect(await schedule.runs(1)).toEqual(['gone /old', 'new /new']);
    site.routes['/1'] = { status: 304 };
    expect(await schedule.runs(2)).toEqual([]);
    const etag = (await import('node:crypto')).hash('sha1', site.page('Knot 2', prose('knot 2')));
    expect(schedule.hits('/2')[0].headers['if-none-match']).toBe(`"${etag}"`);
  });
});

describe('pages that only one list or page leads to', () => {
  const ORPHANS = ['/a', '/b'];
  const map = sitemap(ORPHANS.map((path) => SITE + path));

  async function manualWith(routes, crawl = {}) {
    const { site, schedule } = fakeManual(6, crawl);
    site.routes = { ...routes, '/a': site.page('A', prose('a')), '/b': site.page('B', prose('b')) };
    site.more[1] = '/hub' in routes ? '<p>See <a href="/hub">the others</a>.</p>' : '';
    schedule.robots = () => `Sitemap: ${SITE}/map.xml`;
    expect((await schedule.run()).lines).toEqual(expect.arrayContaining(['new /a', 'new /b']));
    return { site, schedule };
  }

  test.for([
    ['answers 404', { status: 404 }],
    ['is a notice', ODD_NOTICE],
    ['is empty', ''],
    ['breaks off', { ...map, body: `${map.body.split('</url>')[0]}</url>${PHP_ERROR}` }],
    ['redirects to the front page', { status: 302, headers: { location: '/' } }],
    ['is not named, since robots.txt answers 404', map],
  ])('are not gone while their sitemap %s for one run', async ([, answer]) => {
    const { site, schedule } = await manualWith({ '/map.xml': map }, { sitemaps: true });
    const { robots } = schedule;
    for (const _ of ['first outage', 'second outage']) {
      site.routes['/map.xml'] = answer;
      if (answer === map) schedule.robots = () => undefined;
      expect(await schedule.runs(1)).toEqual([]);
      site.routes['/map.xml'] = map;
      schedule.robots = robots;
      expect(await schedule.runs(1)).toEqual([]);
    }
  });

  test('are gone once a second run has found no sitemap', async () => {
    const { site, schedule } = await manualWith({ '/map.xml': map }, { sitemaps: true });
    site.routes['/map.xml'] = { status: 404 };
    expect((await schedule.run()).changes).toMatchObject({ gone: 0, unconfirmed: 2 });
    expect(await schedule.runs(1)).toEqual(['gone /a', 'gone /b']);
  });

  test.for([
    ['a message in plain text', { body: 'Too many connections', headers: { 'content-type': 'text/plain' } }],
    ['a redirect to a status page', { status: 302, headers: { location: 'https://status.example/' } }],
  ])('are not gone while that page answers with %s', async ([, answer]) => {
    const { site, schedule } = await manualWith({ '/hub': '<title>Hub</title><a href="/a">A</a> <a href="/b">B</a>' });
    site.routes['/hub'] = answer;
    expect(await schedule.runs(2)).toEqual([]);
  });

  test('are not gone when they drop off a feed', async () => {
    const feedOf = (...paths) => ({
      body: `<rss><channel>${paths.map((path) => `<item><link>${SITE}${path}</link></item>`).join('')}</channel></rss>`,
      headers: { 'content-type': 'text/xml' },
    });
    const crawl = { urls: [`${SITE}/feed`], follow: 'lists' };
    const { site, schedule } = await manualWith({ '/feed': feedOf('/2', '/b', '/a') }, crawl);
    site.routes['/feed'] = feedOf('/1', '/2', '/b');
    expect(await schedule.runs(2)).toEqual(['new /1']);
    site.routes['/b'] = { status: 301, headers: { location: '/1' } };
    expect(await schedule.runs(1)).toEqual(['gone /b']);
  });
});

describe('a site that suddenly loses most of its pages', () => {
  const bySitemap = { urls: [`${SITE}/map.xml`], follow: 'lists' };
  const map = { '/map.xml': sitemap(upTo(32).map((n) => `${SITE}/${n}`)) };
  const noticeUnderTitle = (n) => [`/${n}`, `<title>Knot ${n}</title><h1>Knot ${n}</h1><p>The otters have it.</p>`];
  const outages = [
    ['a notice on its front page', {}, { '/': BACK_SOON }],
    ['an unknown notice on every page', {}, { '*': ODD_NOTICE }],
    ['a redirect to a notice', {}, { '*': moved('/wait'), '/wait': ODD_NOTICE }],
    ['a shell', {}, { '*': SHELL }],
    ['an empty answer', {}, { '*': '' }],
    ['a 404 on every page', {}, { '*': { status: 404 } }],
    ['a notice on the pages of its sitemap', bySitemap, { '*': ODD_NOTICE }],
    ['that notice, one page at a time', { ...bySitemap, delayMs: 4000 }, { '*': ODD_NOTICE }],
    ['a 404 on the pages of its sitemap', bySitemap, { '*': { status: 404 } }],
    ['a notice in place of its sitemap', bySitemap, { '/map.xml': ODD_NOTICE }],
    ['a notice under the title of each page', {}, Object.fromEntries(upTo(32).map(noticeUnderTitle))],
    ['an empty sitemap', bySitemap, { '/map.xml': sitemap([]) }],
    ['a 404 on each of many seeds', { urls: upTo(32).map((n) => `${SITE}/${n}`) }, { '*': { status: 404 } }],
  ];

  test.for(outages)('has no changes when it comes back from %s', async ([, crawl, routes]) => {
    const { site, schedule } = fakeManual(32, { ...crawl, exporters: [HOOK] });
    site.routes = map;
    const { pages } = await schedule.run();
    for (const _ of ['first outage', 'second outage']) {
      site.routes = { ...map, ...routes };
      const { lines, changes } = await schedule.run();
      expect(lines).toEqual([]);
      expect(changes.unconfirmed).toBeGreaterThan(0);
      expect(schedule.sources[0].state).toBe('failing');
      site.routes = map;
      expect(await schedule.runs(1)).toEqual([]);
      expect(schedule.sources[0].state).toBe('healthy');
    }
    expect([schedule.view.pages, schedule.delivered.length]).toEqual([pages, pages]);
  });

  test('has lost them once the next run agrees', async () => {
    const { site, schedule } = fakeManual(32);
    await schedule.run();
    site.numbers = [1, 2];
    expect(await schedule.runs(1)).toEqual([]);
    expect((await schedule.run()).changes).toMatchObject({ changed: 1, gone: 30 });
    expect(schedule.sources[0].state).toBe('healthy');
  });

  test('is waited for up to a week while it says that it will be back', async () => {
    const { site, schedule } = fakeManual(32, {}, { cron: '@daily' });
    await schedule.run();
    site.routes['*'] = BACK_SOON;
    expect(await schedule.runs(6)).toEqual([]);
    await schedule.wait(DAY / 2);
    expect(await schedule.runs(3)).toHaveLength(33);
    expect(schedule.sources[0]).toMatchObject({ state: 'failing', reason: expect.stringMatching(/^maintenance/) });
  });

  test('is waited for while its notice asks not to be indexed', async () => {
    const { site, schedule } = fakeManual(4);
    await schedule.run();
    site.routes['*'] = `<meta name="robots" content="noindex,nofollow">${BACK_SOON}`;
    expect(await schedule.runs(3)).toEqual([]);
    expect(schedule.sources[0]).toMatchObject({ state: 'failing', reason: expect.stringMatching(/^maintenance/) });
    site.routes = {};
    expect(await schedule.runs(1)).toEqual([]);
  });

  test('loses a page after a week of such a notice, and is healthy with one where it never had a page', async () => {
    const { site, schedule } = fakeManual(4, {}, { cron: '@daily' });
    const notice = `<meta name="robots" content="noindex">${BACK_SOON}`;
    site.routes['/1'] = notice;
    await schedule.run();
    site.routes['/2'] = notice;
    expect(await schedule.runs(6)).toEqual([]);
    expect([schedule.hits('/1').length, schedule.hits('/2').length, schedule.sources[0].state]).toEqual([
      1,
      1,
      'healthy',
    ]);
    expect(await schedule.runs(3)).toEqual(['gone /2']);
  });

  test('has lost them after two runs although one other page shows a notice', async () => {
    const { site, schedule } = fakeManual(9);
    await schedule.run();
    site.routes = { ...Object.fromEntries(upTo(6).map((n) => [`/${n}`, { status: 410 }])), '/9': BACK_SOON };
    expect(await schedule.runs(2)).toEqual(upTo(6).map((n) => `gone /${n}`));
  });

  test('does not lose a page whose redirects go round in a loop', async () => {
    const { site, schedule } = fakeManual(4);
    await schedule.run();
    site.routes = { '/1': moved('/loop'), '/loop': moved('/1') };
    expect(await schedule.runs(2)).toEqual([]);
  });

  test.for(['', SHELL, { status: 404 }])('takes %j after a notice for a new fault', async (answer) => {
    const { site, schedule } = fakeManual(4);
    await schedule.run();
    site.routes['*'] = BACK_SOON;
    await schedule.run();
    site.routes['*'] = answer;
    expect(await schedule.runs(1)).toEqual([]);
    expect(await schedule.runs(2)).not.toEqual([]);
  });

  test('holds back neither a small loss, nor a page that is rewritten, nor another site', async () => {
    const other = 'https://other.example';
    const { site, schedule } = fakeManual(8, { urls: [SITE, other] });
    await schedule.run();
    site.routes = { '/1': { status: 404 }, '/2': site.page('Withdrawn', '<p>See the next knot.</p>') };
    schedule.robots = ({ url }) => (url.startsWith(other) ? { status: 404 } : undefined);
    const expected = ['changed /2', `changed ${other}/2`, 'gone /1', `gone ${other}/1`];
    expect(await schedule.runs(1)).toEqual(expected);
  });
});

describe('a page that is linked by an address which redirects', () => {
  async function manualWithFolder(crawl = {}) {
    const { site, schedule } = fakeManual(8, crawl);
    const routes = {
      '/1': moved('/1/'),
      '/1/': site.page('Hitch', `${prose('the hitch')}<p>See <a href="/1/more">more</a>.</p>`),
      '/1/more': site.page('More', prose('more')),
    };
    site.routes = routes;
    expect((await schedule.run()).lines).toEqual(expect.arrayContaining(['new /1/', 'new /1/more']));
    return { site, schedule, routes };
  }

  test.for(['/1', '/1/'].flatMap((path) => [{ status: 503 }, BACK_SOON, ''].map((answer) => [path, answer])))(
    'is not gone when %s answers with %j',
    async ([path, answer]) => {
      const { site, schedule, routes } = await manualWithFolder();
      for (const _ of ['first outage', 'second outage']) {
        site.routes = { ...routes, [path]: answer };
        expect(await schedule.runs(1)).toEqual([]);
        site.routes = routes;
        expect(await schedule.runs(1)).toEqual([]);
      }
    },
  );

  test.for(['/1', '/1/'])('is gone when %s answers 404', async (path) => {
    const { site, schedule } = await manualWithFolder();
    site.routes[path] = { status: 404 };
    expect(await schedule.runs(2)).toEqual(['gone /1/', 'gone /1/more']);
  });

  test('is changed when its text is, and gone when the address leads elsewhere', async () => {
    const { site, schedule } = await manualWithFolder();
    site.routes['/1/'] = site.routes['/1/'].replace('the hitch', 'the clove hitch');
    expect(await schedule.runs(2)).toEqual(['changed /1/']);
    Object.assign(site.routes, { '/1': moved('/bend'), '/bend': site.page('Bend', prose('the bend')) });
    expect(await schedule.runs(2)).toEqual(['gone /1/', 'gone /1/more', 'new /bend']);
    expect(schedule.store.latestChanges(3).filter(({ diff }) => diff)).toEqual([]);
  });

  test('is not brought back by a 503 once it is gone', async () => {
    const { site, schedule } = await manualWithFolder();
    site.routes['/1'] = { status: 404 };
    await schedule.run();
    site.routes['/1'] = { status: 503 };
    expect(await schedule.runs(1)).toEqual([]);
  });

  test('is new under that address in the run in which the redirect ends', async () => {
    const { site, schedule } = await manualWithFolder();
    site.routes['/1'] = site.routes['/1/'];
    expect(await schedule.runs(1)).toEqual(['gone /1/', 'new /1']);
  });

  test('is not changed by a notice that a new address leads to', async () => {
    const { site, schedule } = fakeManual(8, { concurrency: 1 });
    await schedule.run();
    site.menu.push('/alias');
    site.routes = { '/alias': moved('/5'), '/5': BACK_SOON };
    expect(await schedule.runs(2)).toEqual([]);
  });

  test('may be a shorter one in each run', async () => {
    const { site, schedule } = fakeManual(0, { urls: [`${SITE}/latest`], follow: 'none' });
    site.routes = { '/latest': moved('/a'), '/a': site.page('A', prose('a', 9)), '/b': site.page('B', prose('b', 1)) };
    await schedule.run();
    site.routes['/latest'] = moved('/b');
    expect(await schedule.runs(1)).toContain('new /b');
  });

  test('leaves no row for a query that is new in each run', async () => {
    const { site, schedule } = fakeManual(2);
    const rows = [];
    for (const nonce of upTo(3)) {
      site.more[1] = `<p><a href="/go?nonce=${nonce}">Next knot</a></p>`;
      site.routes[`/go?nonce=${nonce}`] = moved('/2');
      await schedule.run();
      expect(schedule.hits(`/go?nonce=${nonce}`)).toHaveLength(1);
      rows.push(schedule.disk.all('SELECT 1 FROM urls').length);
    }
    expect(rows).toEqual([3, 3, 3]);
  });

  test.for(['/', '/en/'])('is waited for as a seed while %s shows a notice', async (path) => {
    const { site, schedule } = fakeManual(4);
    const links = upTo(4).map((n) => `<a href="/${n}">Knot ${n}</a>`);
    const routes = { '/': moved('/en/'), '/en/': site.page('All knots', prose('the manual') + links.join(' ')) };
    site.routes = routes;
    await schedule.run();
    site.routes = { ...routes, [path]: BACK_SOON };
    expect(await schedule.runs(3)).toEqual([]);
    expect(schedule.sources[0]).toMatchObject({ state: 'failing', reason: expect.stringMatching(/^maintenance/) });
    site.routes = routes;
    expect(await schedule.runs(1)).toEqual([]);
    expect(schedule.sources[0].state).toBe('healthy');
  });
});
