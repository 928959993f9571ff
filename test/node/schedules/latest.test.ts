import * as fc from 'fast-check';
import { parseFeed } from 'htmlparser2';
import { expect, test } from 'vitest';
import { schedulesTable } from '../../../src/node/cli/schedule/report.ts';
import { atomFeed } from '../../../src/schedules/atom.ts';
import { datesOf } from '../../../src/schedules/history/dating.ts';
import { recentChanges } from '../../../src/schedules/history/recent-changes.ts';
import { SITE } from '../../support/fake-crawl.ts';
import { DAY, HOUR, MINUTE } from '../../support/fake-schedule.ts';
import { fakeManual, fakePaper } from '../../support/fake-sites.ts';

const latest = (schedule, limit) =>
  schedule.store.latestChanges(limit).map(({ record }) => record.url.replace(SITE, ''));
const pathsOf = (stories) => stories.map(({ path }) => path);

test('the latest of 270 articles in one run are the newest, also when an old one is found later', async () => {
  const { paper, schedule } = fakePaper();
  const newest = paper.publishMany(270, 5 * MINUTE).reverse();
  await schedule.run();
  expect(latest(schedule, 200)).toEqual(pathsOf(newest.slice(0, 200)));
  const [fresh] = [paper.publish(), paper.publish({ at: schedule.now - 30 * HOUR })];
  await schedule.run();
  expect(latest(schedule, 3)).toEqual(pathsOf([fresh, ...newest.slice(0, 2)]));
});

test('a date in the future pins nothing to the top', async () => {
  const { paper, schedule } = fakePaper();
  const [older, newer] = paper.publishMany(2);
  const future = paper.publish({ at: schedule.now + 20 * HOUR });
  await schedule.run();
  expect(latest(schedule, 3)).toEqual(pathsOf([newer, future, older]));
  const next = paper.publish();
  await schedule.run();
  expect(latest(schedule, 1)).toEqual([next.path]);
});

test('local times that lie ahead of UTC keep their order, and pin nothing', async () => {
  const { paper, schedule } = fakePaper({ delayMs: 1000 });
  for (const hours of [12, 10, 8, 4, 2, 1]) paper.publish({ at: schedule.now + (9 - hours) * HOUR + 1234 });
  await schedule.run();
  expect(latest(schedule, 6)).toEqual(pathsOf(paper.stories));
  await schedule.wait(MINUTE);
  const next = paper.publish();
  await schedule.run();
  expect(latest(schedule, 1)).toEqual([next.path]);
});

test('a feed reader is not told of a date in the future', () => {
  const at = '2030-01-01T00:00:00.000Z';
  const page = { article: { publishedAt: new Date(Date.parse(at) + 400 * DAY).toISOString() } };
  const change = { id: '1', url: SITE, change: 'new', at, datedAt: at, page };
  const xml = atomFeed({ id: 'a', name: 'a', url: SITE, seeds: 1, createdAt: at }, [change], SITE);
  expect([xml.includes('2031'), parseFeed(xml).items[0].pubDate]).toEqual([false, new Date(at)]);
});

test('a feed reader is told of a page’s note', () => {
  const at = '2030-01-01T00:00:00.000Z';
  const page = { note: 'paywall: only <its> start', article: { text: 'The board met.' } };
  const change = { id: '1', url: SITE, change: 'new', at, datedAt: at, page };
  const xml = atomFeed({ id: 'a', name: 'a', url: SITE, seeds: 1, createdAt: at }, [change], SITE);
  expect(parseFeed(xml).items[0].description).toBe('<p>Note: paywall: only &lt;its&gt; start</p><p>The board met.</p>');
});

test('a list of schedules names the problem of each', () => {
  const one = { id: 'a', name: 'news', cron: '@daily', nextRunAt: null, pages: 0, problem: 'its run is paused' };
  expect(schedulesTable([one, { ...one, id: 'b', problem: null }]).slice(3)).toEqual([
    'Problem of a: its run is paused',
  ]);
});

test('articles with no date keep the order of their list', async () => {
  const { paper, schedule } = fakePaper();
  for (let n = 0; n < 12; n++) paper.publish({ at: null });
  await schedule.run();
  expect(latest(schedule, 12)).toEqual(pathsOf(paper.stories));
});

test.for([
  [0, true],
  [0, false],
  [1, true],
  [1, false],
  [5, true],
  [5, false],
])('so do articles that state only their day (%i days ago, also in the list: %s)', async ([days, isInList]) => {
  const { paper, schedule } = fakePaper({ since: '7d' });
  await schedule.wait(DAY + 2 * HOUR - (schedule.now % DAY));
  const at = schedule.now - (schedule.now % DAY) - days * DAY;
  const day = isInList ? `<p><time>${new Date(at).toISOString().slice(0, 10)}</time></p>` : '';
  for (const count of [40, 1]) {
    for (let n = 0; n < count; n++) paper.publish({ at });
    const teasers = paper.stories.map(({ path, title }) => `<div><h2><a href="${path}">${title}</a></h2>${day}</div>`);
    paper.routes['/'] = `<title>The Harbour Post</title>${teasers.join('')}`;
    await schedule.run();
  }
  expect(latest(schedule, 41)).toEqual(pathsOf(paper.stories));
});

test('an article that states only its day goes by the time that its list shows', () => {
  const day = 20_000 * DAY;
  const at = (hour, publishedAt = day + hour * HOUR) => ({
    fetchedAt: day + 20 * HOUR,
    publishedAt,
    listedAt: day + hour * HOUR,
  });
  expect(datesOf([at(18), at(12), at(6, day)], day + 19 * HOUR)).toEqual([18, 12, 6].map((hour) => day + hour * HOUR));
});

test("a site's latest changes are those seen last", async () => {
  const { site, schedule } = fakeManual(4);
  await schedule.run();
  site.more[2] = '<p>More.</p>';
  await schedule.run();
  expect(latest(schedule, 1)).toEqual(['/2']);
});

test('the latest articles of a long log are those that sorting all of it gives', async () => {
  const ages = fc.array(fc.nat(3 * DAY), { minLength: 1, maxLength: 40 });
  const check = fc.property(ages, fc.nat(2 * MINUTE), fc.integer({ min: 1, max: 700 }), (agesMs, gapMs, limit) => {
    const { store } = fakePaper().schedule;
    const rows = Array.from({ length: 1600 }, (_, index) => {
      const [at, age] = [index * gapMs, agesMs[index % agesMs.length]];
      const row = { id: '1', kind: 'new', at, datedAt: at - age, run: 1, crawl: 'a', source: SITE, record: {} };
      return { ...row, seq: store.log.add(row) };
    });
    rows.sort((a, b) => b.datedAt - a.datedAt || b.seq - a.seq);
    expect(store.latestChanges(limit).map(({ seq }) => seq)).toEqual(rows.slice(0, limit).map(({ seq }) => seq));
  });
  await fc.assert(check, { seed: 1, numRuns: 15 });
});

test('the recent changes, read part by part, are those that filtering the whole log gives', async () => {
  const kinds = ['new', 'changed', 'gone'];
  const rows = Array.from({ length: 4321 }, (_, n) => ({
    seq: 4321 - n,
    kind: kinds[n % 3],
    crawl: `run${Math.floor(n / 1500)}`,
    record: { url: `${SITE}/${n}`, title: n % 2100 === 7 ? 'Über uns' : null },
  }));
  const log = { last: (limit, before) => rows.filter(({ seq }) => seq < before).slice(0, limit) };
  const filters = fc.record(
    { q: fc.constantFrom('über', '/42'), change: fc.constantFrom(...kinds), run: fc.constantFrom('run0', 'run2') },
    { requiredKeys: [] },
  );
  const agrees = (filter, limit) => {
    const found = [];
    for (let cursor: string | null | undefined; cursor !== null; ) {
      const { items, next } = recentChanges(log, { ...filter, limit, cursor });
      expect(items.length).toBeLessThanOrEqual(limit);
      found.push(...items);
      cursor = next;
    }
    const { q = '', change, run } = filter;
    const wanted = rows
      .filter(({ record }) => `${record.url} ${record.title}`.toLowerCase().includes(q))
      .filter(({ kind, crawl }) => (!change || kind === change) && (!run || crawl === run));
    expect(found.map(({ seq }) => seq)).toEqual(wanted.map(({ seq }) => seq));
  };
  await fc.assert(fc.property(filters, fc.constantFrom(37, 100, 1000), agrees), { seed: 1, numRuns: 30 });
});
