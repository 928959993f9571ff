import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../../src/platform/limits.ts';
import { DAY, HOOK, HOUR, MINUTE } from '../../support/fake-schedule.ts';
import { fakeManual, fakePaper } from '../../support/fake-sites.ts';

const WEEK = 7 * DAY;

test("a month of quarter-hourly runs with a week's retention ends no larger than two weeks did", async () => {
  const { paper, schedule } = fakePaper({}, { keepArticlesMs: WEEK, keepChangesMs: WEEK });
  paper.listed = 10;
  const memory = () => schedule.disk.all("SELECT sum(pgsize) AS bytes FROM dbstat WHERE name = 'urls'")[0].bytes;
  const days = async (count: number) => {
    let delivered = 0;
    for (let run = 0; run < count * 96; run++) {
      if (run % 12 === 0) paper.publish();
      delivered += (await schedule.run()).pages;
    }
    expect(delivered).toBe(count * 8);
    const [{ rows }] = schedule.disk.all('SELECT count(*) AS rows FROM changes');
    const things = { rows, runs: schedule.crawls.size, packs: schedule.packs.size, pages: schedule.view.pages };
    return { things, bytes: schedule.bytes - memory() };
  };
  const first = { ...paper.publish() };
  await schedule.run();
  const fortnight = await days(14);
  const month = await days(17);
  expect(fortnight.things).toMatchObject({ rows: 56, pages: 56 });
  expect(month.things).toEqual(fortnight.things);
  // The numbers in the stories and the runs' names have gained a digit.
  expect(month.bytes).toBeLessThanOrEqual(fortnight.bytes * 1.002);

  schedule.engine.patch({ crawl: { since: '90d' } }, false);
  paper.publish(first);
  paper.publish({ ...first, path: `${first.path}?again` });
  expect(await schedule.runs(1)).toEqual([]);
}, 400_000);

describe('retention', () => {
  test('of the log leaves the current copies, and cursors go on rising', async () => {
    const { site, schedule } = fakeManual(4, {}, { keepChangesMs: HOUR });
    await schedule.runs(6);
    const { log } = schedule.store;
    expect(log.list({ after: 0, limit: 10 })).toMatchObject({ rows: [], expired: 5 });
    expect(log.copiesAfter(0).items).toHaveLength(5);
    site.routes['/1'] = { status: 404 };
    site.more[2] = '<p>More.</p>';
    expect(await schedule.runs(1)).toEqual(['changed /2', 'gone /1']);
    expect(log.list({ after: 5, limit: 10 })).toMatchObject({ rows: [{ seq: 6 }, { seq: 7 }], expired: 0 });
    await schedule.run();
    expect(schedule.disk.all('SELECT seq FROM changes')).toHaveLength(5);
  });

  test('of articles spares those that a webhook has not had, and says so', async () => {
    const { paper, schedule } = fakePaper({ exporters: [{ ...HOOK, giveUpAfterMs: 0 }] }, { keepArticlesMs: HOUR });
    const { path } = paper.publish();
    schedule.hookStatus = 500;
    await schedule.runs(20);
    expect(schedule.crawls.size).toBeLessThan(8);
    expect(schedule.view).toMatchObject({ pages: 1, warnings: [expect.stringMatching(/exporter/)] });
    schedule.hookStatus = 204;
    await schedule.runs(3);
    expect([schedule.delivered, schedule.view.pages, schedule.view.warnings]).toEqual([[path], 0, []]);
  });

  test('of articles does not wait for a webhook that has been removed', async () => {
    const { paper, schedule } = fakePaper({ exporters: [HOOK] }, { keepArticlesMs: HOUR });
    paper.publish();
    schedule.hookStatus = 410;
    await schedule.run();
    schedule.engine.patch({ crawl: { exporters: [HOOK, { ...HOOK, url: 'https://other.example/' }] } }, false);
    await schedule.runs(6);
    schedule.engine.patch({ crawl: { exporters: [HOOK] } }, false);
    await schedule.runs(6);
    expect(schedule.view.pages).toBe(1);
    schedule.engine.patch({ crawl: { exporters: null } }, false);
    await schedule.runs(6);
    expect(schedule.view).toMatchObject({ pages: 0, warnings: [] });
  });

  test('of articles does not wait for a webhook that was replaced in two steps', async () => {
    const { paper, schedule } = fakePaper({ exporters: [HOOK] }, { keepArticlesMs: HOUR });
    const other = { ...HOOK, url: 'https://other.example/' };
    paper.publish();
    schedule.hookStatus = 410;
    await schedule.run();
    schedule.engine.patch({ crawl: { exporters: [HOOK, other] } }, false);
    paper.publish();
    await schedule.run();
    schedule.engine.patch({ crawl: { exporters: [other] } }, false);
    await schedule.runs(6);
    // The second article is still owed to the new webhook.
    expect(schedule.view.pages).toBe(1);
  });

  test('of articles is refused in site mode', () => {
    const { schedule } = fakeManual(1);
    expect(() => schedule.engine.patch({ keepArticlesMs: DAY }, false)).toThrow(/^keepArticlesMs: /);
  });
});

describe('a run that found nothing', () => {
  test('leaves almost nothing, and is still shown as it was', async () => {
    const { site, schedule } = fakeManual(40);
    await schedule.run();
    const { lines: _, ...idle } = await schedule.run();
    await schedule.runs(2);
    const before = schedule.bytes;
    await schedule.runs(10);
    expect((schedule.bytes - before) / 10).toBeLessThan(9000);
    expect(schedule.runView(idle.id)).toEqual({ ...idle, warnings: [expect.stringMatching(/found nothing/)] });
    site.more[1] = '<p>More.</p>';
    expect(await schedule.runs(1)).toEqual(['changed /1']);
  });

  test('stays whole if the first release stored it', async () => {
    const { schedule } = fakeManual(1);
    await schedule.runs(2);
    delete schedule.store.status.compactsFrom;
    await schedule.runs(2);
    expect([...schedule.crawls.values()].map(({ engine }) => Boolean(engine))).toEqual([true, true, false, true]);
  });

  test('stays whole if the user asks for that', async () => {
    const { schedule } = fakeManual(1, {}, { compactRuns: false });
    await schedule.runs(5);
    expect([...schedule.crawls.values()].map(({ engine }) => Boolean(engine))).toEqual(Array(5).fill(true));
  });
});

test('the schedule warns long before it is full, and stops in time to be trimmed', async () => {
  const { paper, schedule } = fakePaper();
  paper.publish();
  await schedule.run();
  expect(schedule.view.warnings).toEqual([]);
  schedule.disk.bytes = () => 0.5 * LIMITS.scheduleBytes;
  expect(schedule.view.warnings).toEqual([expect.stringMatching(/50% .*keepChangesMs/)]);
  schedule.disk.bytes = () => LIMITS.scheduleBytes;
  await schedule.tick();
  expect(schedule.view).toMatchObject({ running: null, problem: expect.stringMatching(/is full/) });
  schedule.engine.patch({ keepArticlesMs: 0, keepChangesMs: 0 }, false);
  await schedule.advance();
  expect(schedule.view.pages).toBe(0);
  delete schedule.disk.bytes;
  await schedule.run();
  expect(schedule.view.problem).toBeNull();
});

describe('a dead webhook', () => {
  const exporters = [{ ...HOOK, giveUpAfterMs: DAY }];

  test('delays no run, and gets every article once it is back', async () => {
    const { paper, schedule } = fakePaper({ exporters }, { cron: '* * * * *' });
    schedule.hookStatus = 500;
    const paths = [];
    for (let minute = 1; minute <= 4; minute++) {
      paths.push(paper.publish().path);
      await schedule.tick();
      expect(schedule.view.running).toBe(`run-${minute}`);
    }
    await schedule.wait(MINUTE / 2);
    schedule.hookStatus = 204;
    await schedule.wait(MINUTE);
    expect(schedule.delivered.sort()).toEqual(paths);
    expect(schedule.view.lastRun).toMatchObject({ id: 'run-4', state: 'done' });
  });

  test('delays no run that became due while the last one was crawling', async () => {
    const { paper, schedule } = fakePaper({ exporters, maxDurationMs: HOUR, delayMs: 40_000 }, { cron: '* * * * *' });
    schedule.hookStatus = 500;
    paper.publish();
    await schedule.tick();
    await schedule.tick();
    await schedule.until(() => schedule.runView('run-1').state === 'exporting');
    await schedule.wait(1000);
    expect(schedule.view.running).toBe('run-2');
  });

  test('hides no page that is gone', async () => {
    const { site, schedule } = fakeManual(4, { exporters: [{ ...HOOK, giveUpAfterMs: 0 }] });
    await schedule.run();
    schedule.hookStatus = 500;
    site.numbers = [1, 2, 3];
    expect(await schedule.runs(1)).toEqual(['changed /', 'gone /4']);
  });
});

test("a paused run is the schedule's problem for as long as it is paused", async () => {
  const { schedule } = fakeManual(2);
  await schedule.tick();
  const { engine } = schedule.crawls.get('run-1');
  engine.command('pause');
  await schedule.tick();
  expect(schedule.view.problem).toMatch(/run-1 is paused/);
  engine.command('resume');
  await schedule.advance();
  expect(schedule.view.problem).toBeNull();
});
