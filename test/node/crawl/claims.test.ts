import { expect, test } from 'vitest';
import { SESSION } from '../../../src/protocol/abilities.ts';
import { A, startCrawl, TestCrawl, WHO } from '../../support/test-crawl.ts';

const pagesOf = (origin, length) => Array.from({ length }, (_, n) => `${origin}/${n}`);
const hosts = (length) => Array.from({ length }, (_, n) => `https://h${n}.example`);
const tasksOf = (lease) => lease?.slices.flatMap(({ tasks }) => tasks.map(({ url }) => url)) ?? [];
const slotsOf = (leases) => leases.flatMap((lease) => lease?.slices ?? []).reduce((sum, { slots }) => sum + slots, 0);
const claimAll = (crawl, length) => Promise.all(Array.from({ length }, () => crawl.claim()));

test('claims that wait together share one request for permits, and get different tasks', async () => {
  const crawl = startCrawl({ urls: hosts(40).flatMap((origin) => pagesOf(origin, 50)) });
  crawl.engine.dispatcher.noteGroupSize({ epoch: 2, runners: 32 });
  const { permits } = crawl.ports;
  let requests = 0;
  crawl.ports.permits = (name, asks) => {
    if (asks.some(({ want }) => want > 0)) requests++;
    return permits(name, asks);
  };
  const leases = await claimAll(crawl, 12);
  expect(leases).not.toContain(null);
  expect(requests).toBe(1);
  const urls = leases.flatMap(tasksOf);
  expect(new Set(urls).size).toBe(urls.length);
});

test.for([
  ['the concurrency', { concurrency: 8, delayMs: 0 }, (leases) => expect(slotsOf(leases)).toBe(8)],
  ['the delay', { concurrency: 24, delayMs: 100 }, (leases) => expect(leases.filter(Boolean)).toHaveLength(1)],
])('claims that are served together keep to %s of another crawl', async ([, limits, check]) => {
  const crawl = startCrawl({ urls: pagesOf(A, 500), concurrency: 24 });
  await crawl.ports.permits('other', [{ host: 'a.example', held: 0, want: 0, interested: true, ...limits }]);
  check(await claimAll(crawl, 4));
});

test('claims that are served together leave hosts that may hang no more connections than one after another', async () => {
  const [together, inTurn] = [1, 2].map(() => new TestCrawl({ urls: hosts(200) }));
  const leases = [];
  for (let nth = 0; nth < 8; nth++) leases.push(await inTurn.claim());
  await together.engine.dispatcher.settled();
  const widths = (all) => all.reduce((sum, lease) => sum + (lease?.width ?? 0), 0);
  expect(widths(leases)).toBeLessThan(30);
  expect(widths(await claimAll(together, 8))).toBeLessThanOrEqual(widths(leases));
});

test('two copies of a claim get the same lease, and a failed request for permits fails all who shared it', async () => {
  const crawl = startCrawl({ urls: pagesOf(A, 500), concurrency: 24 });
  const copies = await Promise.all([1, 2].map(() => crawl.engine.claim(WHO, { id: 'same', width: 6 })));
  expect(copies[0].id).toBe(copies[1].id);
  expect(crawl.view.counts.working).toBe(tasksOf(copies[0]).length);
  crawl.ports.permits = () => Promise.reject(new Error('down'));
  const results = await Promise.allSettled([crawl.claim(), crawl.claim()]);
  expect(results.map(({ status }) => status)).toEqual(['rejected', 'rejected']);
});

test('one restart of a runner blames no page, and a second has the tasks fetched alone', async () => {
  const crawl = startCrawl({ urls: pagesOf(A, 20), concurrency: 6 });
  const sizes = [];
  for (const incarnation of [1, 2, 3])
    sizes.push(tasksOf(await crawl.engine.claim({ ...WHO, incarnation }, { id: `${incarnation}`, width: 6 })).length);
  expect(sizes).toEqual([20, 20, 1]);
});

test('a password that was refused is not sent again by a claim that comes before the crawl has ended', async () => {
  const crawl = startCrawl({ url: `${A}/`, login: { url: `${A}/login`, fields: { user: 'keeper', pass: 'wrong' } } });
  const claim = (id) => ({ id, width: 6, abilities: [SESSION] });
  const lease = await crawl.engine.claim(WHO, claim('first'));
  expect(lease.login.isDue).toBe(true);
  const slices = [{ origin: A, unfinished: [], login: { kind: 'failed', detail: 'refused', isTransient: false } }];
  const report = { lease: lease.id, packBytes: 0, outcomes: [], found: [], slices, next: claim('next') };
  expect((await crawl.engine.complete(WHO, report)).next).toBeNull();
});
