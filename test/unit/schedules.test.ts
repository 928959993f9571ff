import * as fc from 'fast-check';
import { parseFeed } from 'htmlparser2';
import { describe, expect, test } from 'vitest';
import { parseReason } from '../../src/protocol/reasons.ts';
import type { TaskResult } from '../../src/protocol/url-history.ts';
import { atomFeed } from '../../src/schedules/atom.ts';
import { cronProblem, nextTick, runDurationMs, timezoneProblem } from '../../src/schedules/cron.ts';
import {
  bestCarried,
  isGone,
  isWorthWriting,
  MAX_CARRIED,
  MAX_CARRIED_BYTES,
} from '../../src/schedules/history/history-rules.ts';
import { addressesIn, merged, patchedTemplate, runOptions } from '../../src/schedules/plan.ts';
import { afterResult, mainFailure, UNTRIED } from '../../src/schedules/sources/health.ts';
import { afterTick, cronStateFrom, pausedCronState } from '../../src/schedules/ticks.ts';

const SEED = { seed: 1 };
const MINUTE = 60_000;
const NOON = Date.parse('2030-01-01T12:00:00Z');
const quarterly = { cron: '*/15 * * * *', timezone: 'UTC' };

describe('cron', () => {
  test.for([
    ['* * * * * *', /no field for seconds/],
    ['2030-01-01T00:00:00', /five fields/],
    ['61 * * * *', /minute: 61/],
    ['0 0 30 2 *', /never comes/],
    ['', /five fields/],
  ])('refuses "%s"', ([cron, problem]) => expect(cronProblem(cron)).toMatch(problem));

  test('reads the expression in its time zone, through a change of the clocks', () => {
    expect([cronProblem('@daily'), timezoneProblem('Europe/Berlin')]).toEqual([null, null]);
    const timing = { cron: '0 6 * * *', timezone: 'Europe/Berlin' };
    const before = nextTick(timing, Date.parse('2030-03-30T00:00:00Z'));
    expect([before, nextTick(timing, before)]).toEqual(
      ['2030-03-30T05:00:00Z', '2030-03-31T04:00:00Z'].map(Date.parse),
    );
  });

  test('gives a run the time until the next tick, and a fair time when it is started by hand', () => {
    expect(runDurationMs(quarterly, NOON, false)).toBe(15 * MINUTE);
    expect(runDurationMs(quarterly, NOON - 1000, false)).toBe(30_000);
    expect(runDurationMs(quarterly, NOON - 1000, true)).toBe(7.5 * MINUTE);
    expect(runDurationMs(quarterly, NOON + MINUTE, true)).toBe(14 * MINUTE);
  });
});

describe('ticks', () => {
  test('call for one run in each interval that they reach, however they repeat, lag or go missing', async () => {
    const ticks = fc.array(fc.record({ gap: fc.nat(40), lag: fc.nat(20) }), { maxLength: 30 });
    const check = fc.property(ticks, (steps) => {
      let [pulse, now] = [cronStateFrom(quarterly, NOON), NOON];
      for (const { gap, lag } of steps) {
        const isNewInterval = Math.floor((now + gap * MINUTE) / (15 * MINUTE)) > Math.floor(now / (15 * MINUTE));
        now += gap * MINUTE;
        pulse = afterTick({ ...pulse, isOwed: false }, quarterly, { at: now - lag * MINUTE, now });
        expect(pulse.isOwed).toBe(isNewInterval);
        expect(pulse.nextAt).toBeGreaterThan(now);
      }
    });
    await fc.assert(check, SEED);
  });

  test('recover from one that lay far ahead, and pass a paused schedule by', () => {
    const ahead = afterTick(cronStateFrom(quarterly, NOON), quarterly, { at: 2 * NOON, now: NOON });
    expect(afterTick(ahead, quarterly, { at: NOON + MINUTE, now: NOON + MINUTE }).nextAt).toBe(NOON + 15 * MINUTE);
    expect(afterTick(pausedCronState(NOON), quarterly, { at: 2 * NOON, now: 2 * NOON })).toEqual(pausedCronState(NOON));
  });
});

describe('a patch', () => {
  const hook = { type: 'webhook', url: 'https://example.com/hook', secret: 's' };
  const job = {
    crawl: { mode: 'news', exporters: [hook] },
    seeds: [{ url: 'https://example.com/', headers: { a: 'b' } }],
  };

  test('changes only what it names, and a repeat changes nothing more', async () => {
    const value = fc.oneof(fc.nat(), fc.dictionary(fc.constantFrom('x', 'y'), fc.nat(), { noNullPrototype: true }));
    const name = fc.constantFrom('a', 'b', 'c');
    const check = fc.property(fc.dictionary(name, value), fc.dictionary(name, fc.option(value)), (stored, patch) => {
      const result = merged(stored, patch);
      for (const key of ['a', 'b', 'c']) if (!(key in patch)) expect(result[key]).toEqual(stored[key]);
      expect(Object.values(result)).not.toContain(null);
      expect(merged(result, patch)).toEqual(result);
    });
    await fc.assert(check, SEED);
  });

  test("keeps a webhook's secret for its own URL alone", () => {
    const exporters = (url: string) =>
      patchedTemplate(job, { crawl: { exporters: [{ type: 'webhook', url }] } }).crawl.exporters;
    expect(exporters(hook.url)).toEqual([hook]);
    expect(exporters('https://example.com/[hidden]')).toEqual([hook]);
    expect(exporters('https://example.org/hook')).toEqual([{ type: 'webhook', url: 'https://example.org/hook' }]);
    expect(() => exporters('https://example.org/[hidden]')).toThrow(/stored secret/);
  });

  test('keeps the settings of a seed that stays, and shows the guard every address', () => {
    const crawl = { urls: ['example.com', { url: 'example.org' }], exporters: [hook] };
    expect(patchedTemplate(job, { crawl }).seeds).toEqual([...job.seeds, { url: 'https://example.org/' }]);
    expect(addressesIn(crawl)).toEqual(['https://example.com/', 'https://example.org/', hook.url]);
  });

  test("leaves the user's limits above the schedule's", () => {
    expect(runOptions(job, 5)).toMatchObject({ since: '48h', maxDurationMs: 5 });
    expect(runOptions(patchedTemplate(job, { crawl: { since: '7d', maxDurationMs: 9 } }), 5)).toMatchObject({
      since: '7d',
      maxDurationMs: 9,
    });
  });
});

describe('learning', () => {
  test('writes a memo that differs, and one that only lasts longer when the old one is half spent', () => {
    const kept = { kind: 'list', etag: 'a', expiresAt: 100 } as const;
    expect(isWorthWriting(kept, { expiresAt: 110, lastModified: undefined, etag: 'a', kind: 'list' }, 10)).toBe(false);
    expect(isWorthWriting(kept, { ...kept, expiresAt: 160 }, 60)).toBe(true);
    expect(isWorthWriting(kept, { ...kept, etag: 'b' }, 10)).toBe(true);
    expect(isWorthWriting(kept, { kind: 'list', etag: 'a' }, 10)).toBe(true);
    expect(isWorthWriting({ kind: 'other' }, { kind: 'other' }, 10)).toBe(false);
  });

  test('carries the best tasks, within one row', () => {
    const tasks = (count: number, length: number) =>
      Array.from({ length: count }, (_, index) => ({
        url: 'x'.repeat(length),
        rank: -index,
        priority: Number(index === 0),
      }));
    const many = bestCarried(tasks(MAX_CARRIED + 10, 1));
    expect([many.length, many[0].priority, many[1].rank]).toEqual([MAX_CARRIED, 1, -MAX_CARRIED - 9]);
    expect(JSON.stringify(bestCarried(tasks(1000, 4000))).length).toBeLessThanOrEqual(MAX_CARRIED_BYTES + 1);
  });

  test.for([
    [{ end: 'missing', reason: parseReason('http: 404') }, true, true],
    [undefined, true, false],
    [{ end: 'read', reason: parseReason('redirect: stored as x') }, true, false],
    [{ end: 'failed', reason: parseReason('http: 500') }, false, false],
    [{ end: 'skipped', reason: parseReason('robots: x') }, false, false],
    [{ end: 'unchanged', reason: parseReason('unchanged: x') }, false, false],
  ])('judges whether %j is gone', ([lesson, ifTrusted, otherwise]) => {
    expect([isGone(lesson, true), isGone(lesson, false)]).toEqual([ifTrusted, otherwise]);
  });
});

describe('health', () => {
  const lesson = (more: object) =>
    ({ url: 'u', type: 'page', isSeed: false, end: 'failed', reason: null, ...more }) as TaskResult;
  const read = lesson({ isSeed: true, end: 'read' });

  test('stays the same while the seed works, and keeps its last success when it stops', () => {
    const well = afterResult(UNTRIED, read, 1, null);
    expect(afterResult(well, read, 2, 100)).toEqual(well);
    const down = lesson({ isSeed: true, reason: parseReason('timeout: x') });
    expect(afterResult(afterResult(well, down, 3, 200), down, 4, 300)).toMatchObject({ isWell: false, wellAt: 200 });
  });

  test('names the most common failure of the last run, in whatever order they come', async () => {
    const lessons = [
      read,
      ...['timeout: x', 'http: 403 x', 'http: 403 y'].map((reason) => lesson({ reason: parseReason(reason) })),
    ];
    const check = fc.property(fc.shuffledSubarray(lessons, { minLength: 4 }), (order) => {
      const health = order.reduce((before, one) => afterResult(before, one, 1, null), UNTRIED);
      expect([health.isWell, health.trouble.hidesPages, mainFailure(health, 2)]).toEqual([true, false, null]);
      expect(mainFailure(health, 1)).toMatchObject({ code: 'http-403', count: 2 });
    });
    await fc.assert(check, SEED);
  });

  test('doubts what lies behind a list that failed', () => {
    expect(
      afterResult(UNTRIED, lesson({ type: 'list', reason: parseReason('http: 500') }), 1, null).trouble.hidesPages,
    ).toBe(true);
  });
});

test('whatever a page says stays text in the feed', async () => {
  const piece = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('</title>', '<script>', ']]>', '&', '"', '\0', '\ud800'),
  );
  const at = new Date(NOON).toISOString();
  const check = fc.property(fc.array(piece), (pieces) => {
    const text = `a${pieces.join('')}`;
    const article = { title: text, author: text, language: text, text, publishedAt: null };
    const change = { id: '1', url: 'https://example.com/?a=1&b="', change: 'new', at, page: { article } };
    const xml = atomFeed(
      { id: 'a', name: text, url: change.url, seeds: 1, createdAt: at },
      [change, change],
      change.url,
    );
    expect(xml.isWellFormed() && !xml.includes('\0')).toBe(true);
    expect(xml).not.toMatch(/&(?!amp;|lt;|gt;|quot;)|<script|]]>/);
    expect(/<content type="html">(.*)<\/content>/s.exec(xml)[1]).not.toContain('&lt;script');
    expect(parseFeed(xml).items).toMatchObject([{ link: change.url }]);
  });
  await fc.assert(check, SEED);
});
