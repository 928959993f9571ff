import { describe, expect, test } from 'vitest';
import { SITE } from '../../support/fake-crawl.ts';
import { DAY, HOOK, HOUR } from '../../support/fake-schedule.ts';
import { BACK_SOON, fakePaper, ODD_NOTICE, PHP_ERROR, prose, SHELL, upTo } from '../../support/fake-sites.ts';

const RENAMED = { path: '/news/the-ferry-is-back-at-long-last', title: 'The ferry is back at long last' };
const aged = (hours) => `${prose('the ferry')}<p>Updated ${hours} hours ago</p>${prose('the tide')}`;

describe('an article is delivered once', () => {
  test.for([
    ['renamed', () => RENAMED],
    ['linked with another query', ({ path }) => ({ path: `${path}?from=front` })],
    ['linked so, and an hour older', ({ path }) => ({ path: `${path}?from=front`, text: aged(3) })],
  ])('when it is %s', async ([, edit]) => {
    const { paper, schedule } = fakePaper({ exporters: [HOOK] });
    const story = paper.publish({ text: aged(2) });
    const { path } = story;
    await schedule.run();
    Object.assign(story, edit(story));
    const { lines, reasons } = await schedule.run();
    expect([lines, schedule.delivered]).toEqual([[], [path]]);
    expect(reasons).toMatchObject([{ code: 'duplicate', example: SITE + story.path }]);
    paper.publish();
    await schedule.run();
    expect(schedule.hits(story.path)).toEqual([]);
  });

  test('when it is short, and only one of its two addresses has the time of day', async () => {
    const { paper, schedule } = fakePaper();
    const midnight = schedule.now - (schedule.now % (24 * HOUR));
    const story = paper.publish({ text: '<p>The ferry is back, and sails again at six from the north quay.</p>' });
    story.at = midnight - HOUR;
    expect(await schedule.runs(1)).toEqual([`new ${story.path}`]);
    paper.publish({ ...story, path: `${story.path}/index.html`, at: midnight });
    expect(await schedule.runs(1)).toEqual([]);
  });

  test('and bulletins for several places, with one headline and time, are all delivered', async () => {
    const { paper, schedule } = fakePaper();
    const same = { title: 'The weather for the coming week', at: schedule.now - HOUR };
    const publish = (place) =>
      paper.publish({ ...same, text: `${prose('the rain', 5)}<p>It will be dry in ${place}.</p>` });
    for (const place of ['Hull', 'York']) {
      const { path } = publish(place);
      expect((await schedule.run()).lines).toEqual([`new ${path}`]);
    }
  });

  test.for([0, 4000])('when one run meets it twice, %i ms apart', async (delayMs) => {
    const { paper, schedule } = fakePaper({ delayMs });
    const story = paper.publish();
    paper.publish({ ...story, path: `${story.path}?from=front` });
    expect((await schedule.run()).lines).toHaveLength(1);
  });

  test('when an older member, which knows of no such comparison, fetches it', async () => {
    const { paper, schedule } = fakePaper();
    const story = paper.publish();
    await schedule.run();
    schedule.rewrite = (report) =>
      JSON.parse(JSON.stringify(report, (key, value) => (key === 'story' ? undefined : value)));
    Object.assign(story, RENAMED);
    const other = paper.publish();
    expect((await schedule.run()).lines).toEqual([`new ${other.path}`]);
  });

  test('when another version of Skein delivered it', async () => {
    const { paper, schedule } = fakePaper();
    const story = paper.publish();
    await schedule.run();
    schedule.disk.run("DELETE FROM urls WHERE memo ->> 'kind' = 'text'");
    schedule.disk.run("UPDATE documents SET json = json_remove(json, '$.indexedBy') WHERE name = 'status'");
    schedule.restart();
    Object.assign(story, RENAMED);
    expect((await schedule.run()).lines).toEqual([]);
  });

  test('and pictures under one headline are told apart by their times', async () => {
    const { paper, schedule } = fakePaper();
    for (const hours of [15, 1])
      paper.publish({ title: 'The photograph of the day', text: '<p>Enjoy it.</p>', at: schedule.now - hours * HOUR });
    expect((await schedule.run()).lines).toHaveLength(2);
  });

  test('for each site that prints it', async () => {
    const { paper, schedule } = fakePaper({ urls: [SITE, 'https://other.example'] });
    paper.publish();
    expect((await schedule.run()).lines).toHaveLength(2);
  });

  test('and stories that show only the same notice of a paywall are all delivered, each once', async () => {
    const { paper, schedule } = fakePaper();
    const text = prose('our subscriptions');
    const stories = [3, 2, 1].map((hours) => paper.publish({ text, at: schedule.now - hours * HOUR }));
    expect((await schedule.run()).lines).toHaveLength(3);
    for (const story of stories) story.path += '?from=front';
    const next = paper.publish({ text });
    expect((await schedule.run()).lines).toEqual([`new ${next.path}`]);
  });

  test('also if such stories state the same time, or none', async () => {
    for (const isDated of [true, false]) {
      const { paper, schedule } = fakePaper();
      const same = { text: prose('our subscriptions'), at: isDated ? schedule.now - HOUR : null };
      const stories = [1, 2, 3].map(() => paper.publish(same));
      expect((await schedule.run()).lines).toHaveLength(3);
      for (const story of stories) story.path += '?from=front';
      const next = paper.publish(same);
      expect((await schedule.run()).lines).toEqual([`new ${next.path}`]);
    }
  });

  test.for([
    ['a short notice and no date', 3, () => null],
    ['a short notice and only their day', 3, (now) => now - (now % DAY)],
    ['a short notice and the time of their edition', 3, (now) => now - (now % DAY) - 2 * HOUR],
    ['a long notice', 12, (now) => now - 1000],
  ])(
    'and of stories that come one to a run with %s, only the second is taken for the first',
    async ([, size, dateOf]) => {
      const { paper, schedule } = fakePaper();
      const counts = [];
      for (const _ of upTo(4)) {
        paper.publish({ text: prose('our subscriptions', size), at: dateOf(schedule.now) });
        counts.push((await schedule.run()).lines.length);
      }
      expect(counts).toEqual([1, 0, 1, 1]);
    },
  );

  test.for([3, 12])('when a story of %i paragraphs is renamed twice', async (size) => {
    const { paper, schedule } = fakePaper();
    const story = paper.publish({ text: prose('the ferry', size) });
    await schedule.run();
    for (const names of [RENAMED, { path: '/news/the-ferry-sails-once-more', title: 'The ferry sails once more' }]) {
      Object.assign(story, names);
      expect((await schedule.run()).lines).toEqual([]);
    }
  });
});

describe('an article whose canonical address is that of an earlier one', () => {
  const CASES = [
    ['a shorter headline', { title: 'Ferry returns to the harbour' }, true],
    ['a longer headline', { title: 'Ferry returns to the harbour after the storm at last' }, true],
    ['the same headline, a day later', { hours: 24 }, true],
    ['the same headline and time', {}, false],
    ['the same headline after a kicker', { title: 'Storm: Ferry returns to the harbour after the storm' }, false],
  ];

  test.for(
    CASES.flatMap((one) => [
      [...one, 'the same'],
      [...one, 'a later'],
    ]),
  )('with %s (%j) is another story: %s, in %s run', async ([, { hours = 0, ...fields }, isOther, run]) => {
    const { paper, schedule } = fakePaper({ delayMs: 1000, concurrency: 1 });
    const first = paper.publish({
      title: 'Ferry returns to the harbour after the storm',
      at: schedule.now - 30 * HOUR,
    });
    const earlier = run === 'a later' ? await schedule.runs(1) : [];
    const text = `<link rel="canonical" href="${first.path}">${prose('the crew')}`;
    const { path } = paper.publish({ title: first.title, at: first.at + hours * HOUR, text, ...fields });
    paper.stories.reverse();
    const paths = isOther ? [first.path, path] : [first.path];
    expect([...earlier, ...(await schedule.runs(1))]).toEqual(paths.map((one) => `new ${one}`));
  });
});

test('a weekly run has the articles of the whole week, unless `since` is given', async () => {
  for (const [crawl, count] of [
    [{}, 6],
    [{ since: '48h' }, 1],
  ]) {
    const { paper, schedule } = fakePaper(crawl, { cron: '0 6 * * 1' });
    await schedule.run();
    for (const _ of upTo(6)) {
      await schedule.wait(DAY - 1000);
      paper.publish();
    }
    expect((await schedule.run()).lines).toHaveLength(count);
  }
});

describe('a new article that cannot be read at first', () => {
  test.for([
    ['404', { status: 404 }],
    ['403', { status: 403 }],
    ['a shell', SHELL],
    ['a notice', BACK_SOON],
    ['nothing', ''],
    ['a bare message', 'Connection failed: Too many connections'],
    ['its heading and a fatal error', `<title>Ferry</title><article><h1>Ferry</h1>${PHP_ERROR}`],
    [
      'a form for its password',
      `<body class="single single-post postid-7"><article><h1>Protected</h1>${prose('the password', 1)}<form class="post-password-form"></form></article>`,
    ],
    ['a redirect to the login page', { status: 302, headers: { location: '/login?redirect_to=news' } }],
    ['a redirect to the front page', { status: 302, headers: { location: '/' } }],
    ['a redirect to a login on another host', { status: 302, headers: { location: 'https://login.example/?next=1' } }],
    ['a redirect to an offer elsewhere', { status: 302, headers: { location: 'https://pay.example/get-it-all-now' } }],
    ['a notice in unknown words', ODD_NOTICE],
    ['"not found" with the status 200', '<title>Page not found</title><h1>Page not found</h1>'],
  ])('is asked for in the next runs after it answered %s', async ([, answer]) => {
    const { paper, schedule } = fakePaper();
    paper.publish();
    await schedule.run();
    const { path } = paper.publish();
    paper.routes[path] = answer;
    paper.routes['/login?redirect_to=news'] =
      '<meta name="robots" content="noindex"><title>Log in</title><p>Your name:</p>';
    expect(await schedule.runs(3)).toEqual([]);
    delete paper.routes[path];
    expect((await schedule.run()).lines).toEqual([`new ${path}`]);
    expect(schedule.view.carried).toBe(0);
  });

  test('does not grow too old while it is asked for', async () => {
    const { paper, schedule } = fakePaper({}, { cron: '@daily' });
    await schedule.run();
    await schedule.wait(DAY - HOUR);
    const { path } = paper.publish();
    paper.routes[path] = { status: 403 };
    expect(await schedule.runs(4)).toEqual([]);
    delete paper.routes[path];
    expect(await schedule.runs(1)).toEqual([`new ${path}`]);
  });

  test('is judged by a `since` that has been widened meanwhile', async () => {
    const { paper, schedule } = fakePaper();
    const { path } = paper.publish({ at: schedule.now - 5 * DAY });
    paper.routes[path] = { status: 403 };
    await schedule.run();
    delete paper.routes[path];
    schedule.engine.patch({ crawl: { since: '7d' } }, false);
    expect(await schedule.runs(1)).toEqual([`new ${path}`]);
  });

  const APOLOGY = `${ODD_NOTICE}${prose('the otters', 2)}<p>Thank you for your patience.</p>`;

  test.for([ODD_NOTICE, APOLOGY])(
    'is not replaced by a notice that its feed makes look like an article',
    async (notice) => {
      const { paper, schedule } = fakePaper({ urls: [`${SITE}/feed`] });
      const [hidden, brief] = paper.publishMany(2, 1000);
      const items = paper.stories.map(
        ({ path, title }) => `<item><title>${title}</title><link>${SITE}${path}</link></item>`,
      );
      paper.routes = {
        '/feed': { body: `<rss><channel>${items.join('')}</channel></rss>`, headers: { 'content-type': 'text/xml' } },
        [hidden.path]: notice,
        [brief.path]: `<title>Post</title><h1>${brief.title}</h1><p>It is back.</p>`,
      };
      expect((await schedule.run()).lines).toEqual([`new ${brief.path}`]);
      delete paper.routes[hidden.path];
      expect((await schedule.run()).lines).toEqual([`new ${hidden.path}`]);
    },
  );

  test.for([
    ['is a message in plain text', { body: 'Database error', headers: { 'content-type': 'text/plain' } }],
    ['is a message in XML', { body: '<Error>Slow down</Error>', headers: { 'content-type': 'application/xml' } }],
    ['redirects to an offer', { status: 302, headers: { location: '/offer' } }],
  ])('is asked for twice more if it %s', async ([, answer]) => {
    const { paper, schedule } = fakePaper();
    const [early, never] = paper.publishMany(2, 1000);
    const offer = `<meta name="robots" content="noindex"><title>Our offer</title>${prose('our offer')}`;
    paper.routes = { [early.path]: answer, [never.path]: answer, '/offer': offer };
    expect(await schedule.runs(2)).toEqual([]);
    delete paper.routes[early.path];
    expect((await schedule.run()).lines).toEqual([`new ${early.path}`]);
    paper.publish();
    await schedule.run();
    expect([schedule.hits(never.path), schedule.view.carried]).toEqual([[], 0]);
  });

  test('is not asked for again if it is a file of another kind', async () => {
    const { paper, schedule } = fakePaper();
    const { path } = paper.publish();
    paper.routes[path] = { body: 'BEGIN:VCALENDAR', headers: { 'content-type': 'text/calendar' } };
    await schedule.runs(2);
    expect([schedule.hits(path), schedule.view.carried]).toEqual([[], 0]);
  });

  test('is asked for twice more if it redirects to an earlier article', async () => {
    const { paper, schedule } = fakePaper();
    const redirect = { status: 302, headers: { location: paper.publish().path } };
    await schedule.run();
    const [early, alias] = paper.publishMany(2, 1000);
    Object.assign(paper.routes, { [early.path]: redirect, [alias.path]: redirect });
    expect(await schedule.runs(2)).toEqual([]);
    delete paper.routes[early.path];
    expect((await schedule.run()).lines).toEqual([`new ${early.path}`]);
    paper.publish();
    await schedule.run();
    expect([schedule.hits(alias.path), schedule.view.carried]).toEqual([[], 0]);
  });

  test('and the front page that it redirects to is read for its links', async () => {
    const { paper, schedule } = fakePaper({ urls: [`${SITE}/start`] });
    const { path } = paper.publish();
    paper.routes['/start'] =
      '<h2><a href="/read-all-the-latest-news">Read all the latest news from the harbour</a></h2>';
    paper.routes['/read-all-the-latest-news'] = { status: 302, headers: { location: '/' } };
    expect((await schedule.run()).lines).toEqual([`new ${path}`]);
  });

  test('is asked for less and less often, and then once a day', async () => {
    const { paper, schedule } = fakePaper({ since: '30d' });
    const [dead, withdrawn] = paper.publishMany(2);
    Object.assign(paper.routes, { [dead.path]: { status: 404 }, [withdrawn.path]: { status: 410 } });
    paper.hasEtags = false;
    const asked = { [dead.path]: [], [withdrawn.path]: [] };
    for (let run = 1; run <= 3 * (DAY / HOUR) * 4; run++) {
      await schedule.run();
      for (const { path } of schedule.log) asked[path]?.push(run);
    }
    expect(asked[dead.path]).toEqual([1, 2, 3, 4, 5, 7, 11, 19, 35, 67, 164, 261]);
    expect(asked[withdrawn.path]).toEqual([1, 98, 195]);
  });
});

describe('a list’s articles', () => {
  const feedOf = (stories, date = '') => ({
    body: `<rss><channel>${stories.map(({ path }) => `<item><link>${SITE}${path}</link>${date}</item>`).join('')}</channel></rss>`,
    headers: { 'content-type': 'text/xml' },
  });
  const headlines = (stories) => stories.map(({ path, title }) => `<h2><a href="${path}">${title}</a></h2>`).join('');

  test.for([{ status: 403 }, { status: 404 }, ''])('come in the run after its feed answered %j', async (answer) => {
    const { paper, schedule } = fakePaper({}, { cron: '*/15 * * * *' });
    const link = '<link rel="alternate" type="application/rss+xml" href="/feed">';
    paper.routes['/'] = `<title>Post</title>${link}${headlines(paper.publishMany(3))}`;
    paper.routes['/feed'] = feedOf(paper.stories);
    await schedule.run();
    paper.routes['/feed'] = answer;
    await schedule.run();
    const { path } = paper.publish();
    paper.routes['/feed'] = feedOf(paper.stories);
    expect((await schedule.run()).lines).toEqual([`new ${path}`]);
  });

  test('are asked for only once an hour after three runs have found no feed', async () => {
    const { paper, schedule } = fakePaper({}, { cron: '*/15 * * * *' });
    const link = '<link rel="alternate" type="application/rss+xml" href="/feed">';
    paper.routes = {
      '/': `<title>Post</title>${link}${headlines(paper.publishMany(3))}`,
      '/feed': feedOf(paper.stories),
    };
    await schedule.run();
    paper.routes['/feed'] = { status: 410 };
    const hits = [];
    for (const _ of upTo(5)) hits.push(await schedule.run().then(() => schedule.hits('/feed').length));
    expect(hits).toEqual([1, 1, 1, 0, 0]);
  });

  test('come in the run after its next page answered 403', async () => {
    const { paper, schedule } = fakePaper({}, { cron: '*/15 * * * *' });
    const [older, newer] = [paper.publishMany(3), paper.publishMany(3, 1000)];
    paper.routes['/'] = `<title>Post</title>${headlines(newer)}<a href="/page/2/">Older posts</a>`;
    paper.routes['/page/2/'] = { status: 403 };
    await schedule.run();
    paper.routes['/page/2/'] = `<title>Post</title>${headlines(older)}`;
    expect((await schedule.run()).lines).toEqual(older.map(({ path }) => `new ${path}`));
  });

  test.for(['00:00:00 +0000', '00:00:00 +0100'])(
    'are not too old where a feed writes 1970 for no date',
    async (time) => {
      const { paper, schedule } = fakePaper({ urls: [`${SITE}/feed`] });
      const story = paper.publish();
      paper.routes['/feed'] = feedOf([story], `<pubDate>Thu, 01 Jan 1970 ${time}</pubDate>`);
      expect((await schedule.run()).lines).toEqual([`new ${story.path}`]);
    },
  );
});
